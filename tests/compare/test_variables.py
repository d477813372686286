"""HDF5 and netCDF files, as h5py and netCDF4 write them."""

import itertools
import shutil
import subprocess

import h5py
import netCDF4
import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("needs_libraries")
FORMATS = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4"]


@pytest.fixture
def hdf5(tmp_path):
    """Writes a file. A name such as u@units is an attribute, and a function edits the file."""
    numbers = itertools.count()

    def write(contents, **storage):
        path = tmp_path / f"{next(numbers)}.h5"
        with h5py.File(path, "w") as file:
            for name, value in contents.items():
                owner, _, attribute = name.partition("@")
                if callable(value):
                    value(file)
                elif attribute:
                    file[owner or "/"].attrs[attribute] = value
                elif storage:
                    file.create_dataset(name, data=value, **storage)
                else:
                    file[name] = value
        return path

    return write


@pytest.fixture
def netcdf(tmp_path):
    numbers = itertools.count()

    def write(u, form="NETCDF4", axes=("time", "x"), edit=lambda file: None, **storage):
        path = tmp_path / f"{next(numbers)}.nc"
        with netCDF4.Dataset(path, "w", format=form) as file:
            file.title = "a rod"
            file.createDimension("time", None)
            file.createDimension("x", u.shape[1])
            file.createVariable("x", "i4", ["x"])[:] = np.arange(u.shape[1])
            file.createVariable("flag", "i1", ["time"])[:] = np.ones(len(u))
            file.createVariable("u", u.dtype, axes, **storage)[:] = u
            file["u"].units = "K"
            edit(file)
        return path

    return write


def moved(array, index, ulps):
    result = array.copy()
    result.view(f"i{array.itemsize}")[index] += ulps
    return result


def other(part):
    (first,) = part["other"]["first"]
    return (first["kind"], *first["texts"])


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_the_worst_index_is_found_across_chunks(hdf5, parts, random, dtype):
    a = random.uniform(1.1, 1.9, (30, 70, 50)).astype(dtype)
    b = moved(moved(a, (0, 0, 1), 1), (28, 61, 47), -3)
    first = hdf5({"mesh/u": a}, chunks=(30, 9, 7), compression="gzip", shuffle=True)
    part = parts(first, hdf5({"mesh/u": b}, chunks=(4, 70, 11)))["mesh/u"]
    (worst,) = part["worst"]
    assert (part["numbers"], part["differing"]) == (a.size, 2)
    assert (worst["place"], worst["ulps"]) == ("[28, 61, 47]", 3)
    assert list(np.array(worst["values"], dtype)) == [a[28, 61, 47], b[28, 61, 47]]


def test_storage_and_time_stamps_are_no_difference(hdf5, compare):
    u = np.array([1.5, np.nan, -np.inf])
    first = hdf5({"u": u, "name": np.array([b"ab"], "S2")})
    contents = {"name": np.array(["ab"], object), "u": np.array([1.5, -np.nan, -np.inf], ">f8")}
    second = hdf5(contents, compression="gzip", track_times=True)
    assert compare(first, second)["agreement"] == "identical"


def ragged(*rows):
    values = np.empty(len(rows), h5py.vlen_dtype("f8"))
    values[:] = [np.array(row, "f8") for row in rows]
    return values


def enum(**names):
    return np.zeros(1, h5py.enum_dtype(names))


LONG = np.longdouble(1)
UNLIKE = {
    "shape": (np.ones((2, 3)), np.ones((3, 2)), ("shape", "2×3", "3×2")),
    "scalar": (1.0, [1.0], ("shape", "scalar", "1")),
    "empty": (h5py.Empty("f8"), 1.0, ("shape", "0", "scalar")),
    "type": (np.ones(2, "f4"), np.ones(2), ("type", "f32", "f64")),
    "text for a number": ("1", 1, ("type", "string", "i64")),
    "string": ([b"ab", b"cd"], [b"ab", b"ce"], ("value", "cd", "ce")),
    "ragged": (ragged([1], [2, 3]), ragged([1], [2, 3.5]), ("value", "[2, 3]", "[2, 3.5]")),
    "opaque": (np.void(b"\1\2"), np.void(b"\1\3"), ("value", "bytes_0102", "bytes_0103")),
    "enum": (enum(on=0), enum(off=0), ("type", "enum {on=0}", "enum {off=0}")),
    "long double": (LONG, np.nextafter(LONG, 2), ("value", "1", "1.00000000000000000011")),
    "link": (h5py.SoftLink("/a"), h5py.SoftLink("/b"), ("type", "link to /a", "link to /b")),
}


def test_what_is_not_a_float_is_compared_too(hdf5, parts):
    a, b = (hdf5({name: case[side] for name, case in UNLIKE.items()}) for side in (0, 1))
    found = {name: other(part) for name, part in parts(a, b).items()}
    assert found == {name: case[2] for name, case in UNLIKE.items()}
    assert not parts(a, shutil.copy(a, a.with_name("copy.h5")))


def test_special_values_and_integers(hdf5, parts):
    a = {"nan": [1.0, 2.0], "zero": [0.0], "big": np.array([2**64 - 1], "u8"), "on": [True]}
    b = {"nan": [9.0, np.nan], "zero": [-0.0], "big": np.array([2**64 - 2], "u8"), "on": [False]}
    assert [
        (name, part["worst"][0]["values"]) for name, part in parts(hdf5(a), hdf5(b)).items()
    ] == [
        ("nan", ["2", "nan"]),
        ("on", ["1", "0"]),
        ("big", [str(2**64 - 1), str(2**64 - 2)]),
        ("zero", ["0", "-0"]),
    ]


def test_compound_members_are_variables(hdf5, parts):
    a = np.ones(5, [("id", "i4"), ("at", [("v", "f8", (3,))]), ("name", "S4"), ("z", "c8")])
    b = a.copy()
    b["at"]["v"][3, 2] = np.nextafter(1, 2)
    b["name"][1] = "x"
    b["z"][4] += 1j
    found = parts(hdf5({"p": a, "@p": a}), hdf5({"p": b, "@p": b}))
    for owner in ("p", "@p"):
        assert found.pop(f"{owner}.at.v")["worst"][0]["place"] == "[3, 2]"
        assert found.pop(f"{owner}.z.i")["worst"][0]["values"] == ["0", "1"]
        assert other(found.pop(f"{owner}.name")) == ("value", "1", "x")
    assert not found


def test_attributes_and_what_one_side_lacks(hdf5, parts, compare):
    a = hdf5({"u": [1.0], "u@units": "m", "@dt": 0.1, "old/v": [1], "old/v@n": 1})
    b = hdf5({"u": [1.0], "u@units": "km", "@dt": 0.2, "": lambda file: file.create_group("new")})
    found = parts(a, b)
    assert list(found) == ["new", "old", "@dt", "u@units"]
    assert other(found["old"]) == ("presence", "group", None)
    answer = compare(a, b, "--ignore", "@|^(old|new)")
    assert answer["agreement"] == "identical"
    assert {"variable": "@dt", "agreement": "ignored", "differing": 0} in answer["parts"]


def test_references_loops_and_other_files(hdf5, parts, refusal):
    def file_with(target, elsewhere):
        return hdf5(
            {
                "a": [1],
                "b": [1],
                "refer": lambda file: file.attrs.create("to", file[target].ref),
                "loop": lambda file: file.create_group("g").__setitem__("up", file["/"]),
                "far": h5py.ExternalLink(elsewhere.name, "/u"),
            }
        )

    missing = hdf5({"u": [2.0]})
    a, b = file_with("a", hdf5({"u": [1.0]})), file_with("b", missing)
    found = parts(a, b)
    assert list(found) == ["far", "@to"]
    assert other(found["@to"]) == ("value", "/a", "/b")
    missing.unlink()
    assert "far is a link to another file" in refusal(a, b)


def test_a_virtual_dataset_needs_its_sources(hdf5, compare, refusal):
    source = hdf5({"u": np.zeros(3)})
    layout = h5py.VirtualLayout((3,), "f8")
    layout[:] = h5py.VirtualSource(source.name, "u", (3,))
    virtual = hdf5({"": lambda file: file.create_virtual_dataset("u", layout)})
    assert compare(source, virtual)["agreement"] == "identical"
    source.unlink()
    assert "which is missing" in refusal(virtual, virtual)


def test_a_missing_filter_leaves_the_answer_open(hdf5, fpmatrix):
    file = hdf5({"u": np.zeros(1000)}, compression="lzf")
    result = fpmatrix("compare", file, file, status=2)
    assert "not all read" in result.stdout
    assert "u could not be read: required filter 'lzf'" in result.stderr


@pytest.mark.parametrize("form", FORMATS)
def test_netcdf_of_every_format(netcdf, parts, compare, random, form):
    a = random.uniform(1.1, 1.9, (3, 5)).astype("f4")
    first, second = netcdf(a, zlib=True), netcdf(moved(a, (2, 4), 2), form)
    ((name, part),) = parts(first, second).items()
    assert (name, part["worst"][0]["place"], part["worst"][0]["ulps"]) == ("u", "[2, 4]", 2)
    assert compare(first, second, "--tolerance", "1e-6")["agreement"] == "within-tolerance"


@pytest.mark.parametrize("form", FORMATS)
def test_a_cut_off_file_is_refused(netcdf, refusal, form):
    whole, cut = (netcdf(np.zeros((9, 5), "f4"), form) for _ in range(2))
    cut.write_bytes(whole.read_bytes()[:-4])
    assert f"{cut}: it is" in refusal(whole, cut)


@pytest.mark.parametrize("fill", [None, 1.0000001])
def test_a_fill_value_is_not_a_number_that_is_near(netcdf, parts, fill):
    a = np.ma.ones((2, 2))
    b = np.ma.array(a, mask=[[0, 0], [1, 0]])
    part = parts(netcdf(a, fill_value=fill), netcdf(b, fill_value=fill), "--tolerance", "0.1")["u"]
    assert part["notes"] == ["the fill value on one side only: 1"]
    assert part["worst"][0]["place"] == "[1, 0]"


def test_netcdf_dimensions_groups_strings_and_own_types(netcdf, parts):
    def edit(file, number):
        file["u"].units = f"days since 200{number}-01-01"
        group = file.createGroup("g")
        group.createDimension("n", 2 + number)
        group.createVariable("names", str, ["x"])[1] = f"name{number}"
        group.createVariable("letters", "S1", ["x"])[:] = list(f"a{number}")
        pair = group.createCompoundType(np.dtype([("a", "f8"), ("b", "i4")]), "pair")
        group.createVariable("pairs", pair, ["x"])[:] = np.array([(number, 1)] * 2, pair.dtype)

    a = netcdf(np.ones((2, 2)), edit=lambda file: edit(file, 0))
    b = netcdf(np.ones((2, 2)), axes=("x", "time"), edit=lambda file: edit(file, 1))
    found = parts(a, b)
    assert sorted(found) == ["g/(n)", "g/letters", "g/names", "g/pairs.a", "u", "u@units"]
    assert other(found["u"]) == ("type", "f64(time, x)", "f64(x, time)")
    assert other(found["g/letters"]) == ("value", "a0", "a1")


def test_a_build_without_the_libraries_says_what_to_install(fpmatrix_path, hdf5, netcdf, tmp_path):
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(fpmatrix_path, tmp_path / "bin")
    for file, package in [
        (hdf5({}), "libhdf5-dev"),
        (netcdf(np.ones((1, 1)), FORMATS[0]), "libnetcdf-dev"),
    ]:
        result = subprocess.run([alone, "compare", file, file], capture_output=True, text=True)
        assert (result.returncode, package in result.stderr) == (2, True)


def test_options_for_single_arrays_are_refused(hdf5, refusal):
    file = hdf5({"u": [1.0]})
    assert "--threshold is for" in refusal(file, file, "--threshold", "1")
    assert "--plot is for" in refusal(file, file, "--plot", "p.png")
    assert "save one dataset" in refusal(file, np.ones(1))
