"""Whatever the doubles of a table leave out is compared too."""

import bz2
import gzip
import io
import lzma
import pickle
import struct
import tarfile

import numpy as np
import pytest

ROWS = "1.5 2.5\n3.5 4.5\n"


def listed(answer, group):
    return [(one["place"], *one["texts"]) for one in answer["text"][group]["first"]]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("9007199254740993", "9007199254740992"),
        ("-18446744073709551615", "-18446744073709551614"),
        ("100000000000000000000000", "99999999999999991611392"),
        ("0.10000000000000000001", "0.10000000000000000002"),
        ("0.10000000000000000", "0.10000000000000001"),
        ("0.1", "0.10000000000000000001"),
        ("1e-400", "2e-400"),
        ("0", "1e-400"),
        ("0x1.00000000000000002p+0", "0x1p+0"),
    ],
)
def test_digits_past_a_double_differ(compare, a, b):
    answer = compare(f"5\n{a}\n", f"5\n{b}\n")
    assert (answer["agreement"], answer["difference"]["differing"]) == ("different", 1)
    assert answer["difference"]["worst"]["row"] == 1
    assert listed(answer, "differing") == [("[1]", a, b)]


@pytest.mark.parametrize(
    ("a", "b", "agreement"),
    [
        ("9007199254740993", "9.007199254740993000E+15", "identical"),
        ("0.1", "0.100000000000000000000", "identical"),
        ("0.1", "1.000000000000000056e-01", "identical"),
        ("0x1.00000000000000002p+0", "0x8.0000000000000001p-3", "identical"),
        ("0.33333333333333333334", "0.333333333333333333342", "same-digits"),
        ("0.1", "0.100000001", "different"),
    ],
)
def test_spellings_of_long_numbers(compare, a, b, agreement):
    assert compare(a, b)["agreement"] == compare(b, a)["agreement"] == agreement


def test_large_integers_in_binary_files(compare, refusal):
    a = np.array([[1, 2], [-(2**63), 2**53 + 1]])
    b = np.asfortranarray(a - [[0, 0], [0, 1]])
    expected = [("[1, 1]", str(2**53 + 1), str(2**53))]
    assert compare(a, np.asfortranarray(a))["agreement"] == "identical"
    assert listed(compare(a, b), "differing") == expected
    assert listed(compare(a, b.astype(float)), "differing") == expected
    assert listed(compare(a, b.tobytes(), "--type", "i64"), "differing") == expected
    assert compare(np.array([2**64 - 1], "u8"), str(2**64 - 1))["agreement"] == "identical"
    assert "--precision takes" in refusal(a, a, "--precision", "i64")


def test_raw_integers_that_read_as_nans_are_reported(compare):
    answer = compare(struct.pack("<i", -1), struct.pack("<i", -2), "--type", "f32")
    assert listed(answer, "ignored") == [("[0]", "0xffffffff", "0xfffffffe")]


@pytest.mark.parametrize(
    ("form", "a", "b", "place"),
    [
        ("{}\n" + ROWS, "energy = 1.2345678901", "energy = 9.9999999999", "line 1"),
        ("{}\n" + ROWS, "converged", "diverged", "line 1"),
        ("{}\n" + ROWS, "x y", "x z", "line 1"),
        ("{}\n" + ROWS, "commit id 00e1", "commit id 00e7", "line 1"),
        ("{}\n" + ROWS, "# 2024-03-01 took 0:01:02", "# 2024-03-02 took 0:01:03", "line 1"),
        (ROWS + "{}\n", "# sum 12", "# sum 13", "line 3"),
        ("n,v\nx,1.5\n{},2.5\n", "a", "b", "line 3"),
        (",v\n0,1.5\n{},2.5\n", "1", "2", "line 3"),
        ("{} [1.5 2.5]\n", "step 1:", "step 2:", "line 1"),
        ("[1.5 2.5] {}\n", "3.5", "4.5", "line 1"),
        ("{}\n" + ROWS, "Columns 1 through 2 of 7", "Columns 1 through 2 of 8", "line 1"),
    ],
)
def test_text_around_the_table_differs(compare, form, a, b, place):
    answer = compare(form.format(a), form.format(b))
    assert (answer["agreement"], answer["difference"]["differing"]) == ("different", 0)
    assert listed(answer, "differing") == [(place, a, b)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("x,y\n1.5,2.5\n", '\ufeff\r\n"x";"y"\r\n1,50;2,50\r\n'),
        ("# x y\n" + ROWS, "x\ty\n" + ROWS),
        ("energy = 1.50E+00\n" + ROWS, "energy=1.5\n" + ROWS),
        (",v\n0.5,1.5\n", ";v\n0,50;1,5\n"),
        ("array([1.5, 2.5], dtype=float32)", "tensor([1.5, 2.5])"),
    ],
)
def test_presentation_is_no_difference(compare, a, b):
    answer = compare(a, b)
    assert (answer["agreement"], "text" in answer) == ("identical", False)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Run of 2024-03-01T10:11:12Z", "Run of 2025-12-31T23:59:59Z"),
        ("Exported 01.03.2024 10:11", "Exported 31.12.2025 23:59"),
        ("# Created Fri Mar  1 10:11:12 2024 UTC", "# Created Wed Dec 31 23:59:59 2025 UTC"),
        ("RESULTS", "Results"),
        ("Run 7, on 2 nodes", None),
        (None, "# tolerance = 1e-6"),
    ],
)
def test_dates_capitals_and_lone_titles_are_only_reported(compare, a, b):
    answer = compare(*(f"{title or ''}\nx y\n{ROWS}" for title in (a, b)))
    assert answer["agreement"] == "identical"
    assert listed(answer, "ignored") == [("line 1", a, b)]


def test_a_value_that_one_text_lacks_differs(compare):
    titled = "energy = 1.25\n" + ROWS
    assert listed(compare(titled, ROWS), "differing") == [("line 1", "energy = 1.25", None)]
    assert compare(titled, np.loadtxt(io.StringIO(ROWS)))["agreement"] == "identical"


def test_the_terminal_shows_the_place_and_both_texts(fpmatrix, save):
    first, second, bare = (save(title + ROWS) for title in ("e = 1.5\n", "e = 2.5\n", ""))
    assert (
        'line 1: "e = 1.5" against "e = 2.5"' in fpmatrix("compare", first, second, status=1).stdout
    )
    text = fpmatrix("compare", save("x y\n" + ROWS), bare).stdout
    assert "identical, but for" in text
    assert 'line 1: only A has "x y"' in text


def test_microsofts_infinities_and_nans(compare, refusal):
    text = "1.#INF 2.5\n-1.#IND00 -1.#INF00e+000\n1.#QNAN0 1.#SNAN\n"
    values = np.array([[np.inf, 2.5], [np.nan, -np.inf], [np.nan, np.nan]])
    assert compare(values, text)["agreement"] == "identical"
    assert compare("-1.#IND 2.5\n", "1.#INF 2.5\n")["difference"]["classes"]["nan"] == 1
    assert "cut short" in refusal("1.#J 2.5\n", "1.#R 2.5\n")


def test_nested_brackets_give_the_shape(compare, refusal):
    values = np.arange(24).reshape(2, 3, 4)
    assert compare(values, str(values))["agreement"] == "identical"
    assert "the shapes differ" in refusal(str(values), str(values.reshape(3, 2, 4)))


def test_matlabs_headings_must_match_their_blocks(refusal):
    text = "Columns 1 through 2\n1.5 2.5\nColumn 4\n3.5\n"
    assert "has columns 3 to 3, but its heading says 4 to 4" in refusal(text, text)


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def write_tar(file):
    with tarfile.open(fileobj=file, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))


CONTAINERS = {
    "CDF-1": b"CDF\1" + struct.pack(">3i", 0, 10, 1),
    "CDF-2": b"CDF\2" + struct.pack(">3i", 7, 10, 1),
    "CDF-5": b"CDF\5" + struct.pack(">qiq", 7, 10, 1),
    "netCDF-4": b"\x89HDF\r\n\x1a\n" + bytes(8),
    "HDF5": bytes(512) + b"\x89HDF\r\n\x1a\n",
    "MAT-file": b"MATLAB 5.0 MAT-file".ljust(128),
    "FITS": (b"SIMPLE  =" + b"T".rjust(21)).ljust(2880),
    "Parquet": b"PAR1" + bytes(8) + b"PAR1",
    ".npz": written(lambda file: np.savez(file, [1.5])),
    "tar": written(write_tar),
    "gunzip": gzip.compress(ROWS.encode()),
    "bunzip2": bz2.compress(ROWS.encode()),
    "unxz": lzma.compress(ROWS.encode()),
    "pickle": pickle.dumps([1.5, 2.5]),
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_container_is_refused_by_name(refusal, tmp_path, name):
    """The HDF5 and netCDF files here are cut off."""
    (tmp_path / "data").write_bytes(CONTAINERS[name])
    assert name in refusal(tmp_path / "data", tmp_path / "data", "--type", "f32").split("it is")[1]


@pytest.mark.parametrize("start", [b"CDF\1", b"\x1f\x8b\x08\x3f", b"PAR1", b"BZh9", b"GRIB"])
def test_raw_numbers_may_start_like_a_container(compare, start):
    data = start + np.full(7, 0.1, "f4").tobytes()
    assert compare(np.frombuffer(data, "f4"), data, "--type", "f32")["agreement"] == "identical"
