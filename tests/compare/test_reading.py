"""Files as programs and people really write them."""

import io
import shutil
import struct
import subprocess

import numpy as np
import pytest

TABLE = np.array([[1.5, -0.25, 3.0], [4.0, 1250.0, -0.125]])
PLAIN = "1.5,-0.25,3\n4,1250,-0.125\n"
COMPLEX = np.array([[1.5 + 2j, -0.25 - 1j], [3j, 4 - 0.125j]])

TABLES = {
    "csv": PLAIN,
    "crlf and bom": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "no final newline": PLAIN.strip(),
    "blank lines": "\n1.5,-0.25,3\n\n,,\n4,1250,-0.125\n\n",
    "title and header": "Run 7, on 2 nodes\n\nx [m],y1,z\n" + PLAIN,
    "comments": "# 2 3\n% a\n" + PLAIN + "# end\n",
    "decimal commas": "sep=;\na;b;c\n1,5;-0,25;3\n4;1250;-0,125\n",
    "tabs and decimal commas": "1,5\t-0,25\t3\n4\t1250\t-0,125\n",
    "quoted decimal commas": '"1,5","-0,25","3"\n"4","1250","-0,125"\n',
    "trailing commas": "1.5, -0.25, 3,\n4, 1250, -0.125,\n",
    "typeset minus": PLAIN.replace("-", "−"),
    "pandas": ",0,1,2\n0,1.5,-0.25,3.0\n1,4.0,1250.0,-0.125\n",
    "pandas without index": "0,1,2\n1.5,-0.25,3.0\n4.0,1250.0,-0.125\n",
    "r": '"","V1","V2","V3"\n"1",1.5,-0.25,3\n"2",4,1250,-0.125\n',
    "row labels": "name,a,b,c\nfirst,1.5,-0.25,3\nsecond,4,1250,-0.125\n",
    "hexadecimal": "0x1.8p+0 -0x1p-2 0x1.8p+1\n0x1p+2 0x1.388p+10 -0x1p-3\n",
    "numpy print": "[[ 1.50e+00 -2.50e-01\n   3.00e+00]\n [ 4.00e+00  1.25e+03\n  -1.25e-01]]\n",
    "numpy repr": "array([[1.5, -0.25, 3.],\n       [4., 1250., -0.125]],\n      dtype=float32)\n",
    "julia display": "2×3 Matrix{Float32}:\n 1.5  -0.25   3.0\n 4.0  1.25f3  -0.125\n",
    "julia print": "Float32[1.5 -0.25 3.0; 4.0 1250.0 -0.125]",
    "matlab blocks": "A =\n  Columns 1 through 2\n 1.5 -0.25\n 4 1250\n  Column 3\n 3\n -0.125\n",
    "matlab factor": "A =\n 1.0e+03 *\n .001500 -.000250 .003000\n .004000 1.250000 -0.000125\n",
    "fortran": "  0.1500D+01 -.2500D+00  0.3000D+01\n  0.4000+001  0.1250E+04 -0.1250E+00\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_reads_as_the_clean_one(compare, name):
    assert compare(TABLE, TABLES[name])["difference"]["differing"] == 0
    assert compare(TABLE + np.eye(2, 3), TABLES[name])["difference"]["differing"] == 2


@pytest.mark.parametrize(
    "text",
    [
        " (1.5e+00+2.0e+00j)  (-2.5e-01-1.0e+00j)\n (0.0e+00+3.0e+00j)  (4.0e+00-1.25e-01j)\n",
        "[[ 1.5 +2.j    -0.25-1.j   ]\n [ 0.  +3.j     4.  -0.125j]]\n",
        "1.5 + 2.0im\t-0.25 - 1.0im\n0.0 + 3.0im\t4.0 - 0.125im\n",
        "   1.5000 + 2.0000i  -0.2500 - 1.0000i\n   0.0000 + 3.0000i   4.0000 - 0.1250i\n",
        "1.5+2i,-0.25-1i\n3i,4-0.125i\n",
        " (  1.5,  2.0) ( -0.25, -1.0)\n (0.0,3.0) (4.0,-0.125)\n",
    ],
)
def test_complex_text(compare, text):
    answer = compare(COMPLEX, text)
    assert (answer["complex"], answer["difference"]["differing"]) == (True, 0)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0,5\n-0,025\n", [0.5, -0.025]),
        ("value\n1\n0,5\n", [1, 0.5]),
        ("1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("sum = 1.5\n", [1.5]),
        ("NaN -Infinity Inf -nan 5e-324\n", [np.nan, -np.inf, np.inf, np.nan, 5e-324]),
    ],
)
def test_small_files(compare, text, values):
    assert compare(np.array(values, float), text)["difference"]["differing"] == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b,c\n", "not a number"),
        ("1.5,-0.25,3\n4,1250\n", "line 2 has 2 columns, but line 1 has 3: it is cut off"),
        ("1,2\n3,4\n5\n", "it is cut off"),
        ("1.5000 -0.2500 3.0000\n4.0000 1250.0000 -0.12", "cut off"),
        ("[[1.5 -0.25 3.]\n [4. 1250.", "cut off"),
        ("1.5,oops,3\n4,1250,-0.125\n", "line 1, column 2: 'oops'"),
        ("1.5,,3\n4,1250,-0.125\n", "line 1, column 2 is empty"),
        ("NA\n1.5\n", "write nan"),
        (PLAIN + "total,1,2\n", "line 3, column 1: 'total'"),
        ("1,5;-0,25;3\n4;1.250,0;-0,125\n", "thousands separators"),
        ('1.5,-0.25,3\n4,"1,250",-0.125\n', "thousands separators"),
        ("1,738857\n2,138181\n", "may be two integers or have a decimal comma"),
        ("1.5 -0.25 3\n4 ****** -0.125\n", "too wide for its field"),
        ("[1. 2. 3. ... 7. 8. 9.]\n", "left out"),
        ("1.5,4\n-0.25,1250\n3,-0.125\n", "2×3 and"),
    ],
)
def test_bad_text_is_refused_with_its_cause(refusal, text, cause):
    assert cause in refusal(TABLE, text)


def test_the_same_headings_in_another_order_are_refused(compare, refusal):
    assert "different orders" in refusal("x,y\n1.5,2.5\n", "y,x\n2.5,1.5\n")
    assert compare("x,y\n1.5,2.5\n", "u,v\n1.5,2.5\n")["difference"]["differing"] == 0


def test_utf16_is_named(refusal):
    assert "UTF-16" in refusal(TABLE, PLAIN.encode("utf-16"), "--type", "f32")


@pytest.mark.parametrize("dtype", ["<f2", "<f4", ">f4", ">f8", "<i2", ">i8", "<c8", ">c16"])
@pytest.mark.parametrize("shape", [(4, 6), (2, 3, 4)])
def test_npy_in_either_order(compare, dtype, shape):
    values = np.arange(-5, 19).reshape(shape) * (1 + 2j if "c" in dtype else 1.0)
    assert compare(values, np.asfortranarray(values.astype(dtype)))["agreement"] == "identical"


def npy_bytes(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (npy_bytes(TABLE)[:-8], "cut off: it has 40 of its 48 bytes"),
        (npy_bytes(TABLE)[:30], "cut off inside its .npy header"),
        (npy_bytes(TABLE) * 2, "several"),
        (npy_bytes(TABLE.astype(np.longdouble)), "type 'f16'"),
        (npy_bytes(np.zeros(2, "f4,f4")), "records"),
        (npy_bytes(np.zeros(0)), "no elements"),
        (npy_bytes(TABLE.ravel()), "the shapes differ"),
        (npy_bytes(TABLE + 0j), "is complex"),
        (b"PK\3\4\0\0\0\0", ".npz"),
        (TABLE.tobytes(), "--type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_binary_is_refused_with_its_cause(refusal, content, cause):
    assert cause in refusal(TABLE, content)


def test_raw_files_take_a_type_and_an_order(compare, refusal):
    floats = TABLE.astype("f4").tobytes()
    record = struct.pack("<i", 48) + TABLE.tobytes("F") + struct.pack("<i", 48)
    assert compare(TABLE, floats, "--type", "f32")["agreement"] == "identical"
    assert compare(TABLE, record, "--type", "f64", "--order", "column")["agreement"] == "identical"
    assert compare(floats, TABLE.tobytes(), "--type", "f32,f64")["agreement"] == "identical"
    assert compare(floats, floats, "--precision", "f32", "--shape", "2x3")["columns"] == 3
    assert "cut off" in refusal(TABLE, floats[:-1], "--type", "f32")
    assert "cut off" in refusal(TABLE, floats[:-4], "--type", "f32")
    assert "cut off" in refusal(floats, floats[:-4], "--type", "f32")


def test_wrapped_text_takes_a_shape(compare):
    wrapped = "1.5 4 -0.25 1250\n3 -0.125\n"
    assert (
        compare(TABLE, wrapped, "--shape", "2x3", "--order", "column")["agreement"] == "identical"
    )


@pytest.mark.skipif(not shutil.which("gfortran"), reason="needs gfortran")
def test_what_gfortran_prints(compare, tmp_path):
    (tmp_path / "p.f90").write_text(
        "complex :: z(2,3)\nz = reshape([(cmplx(1./i, -1e20/i), i=1,6)], [2,3])\nprint *, z\nend\n"
    )
    subprocess.run(["gfortran", "p.f90", "-o", "p"], cwd=tmp_path, check=True)
    printed = subprocess.check_output([tmp_path / "p"], text=True)
    i = np.arange(1, 7, dtype="f4").reshape(2, 3, order="F")
    expected = 1 / i + 1j * (np.float32(-1e20) / i)
    answer = compare(expected, printed, "--shape", "2x3", "--order", "column")
    assert answer["agreement"] == "identical"
