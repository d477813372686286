"""A run's .npy, HDF5 and netCDF files are compared by their values."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

ROD = (
    (Path(__file__).parents[2] / "examples/saved/rod.c")
    .read_text()
    .replace('printf("step', 'if (0) printf("step')
)
NETCDF = ["-DNETCDF", "-lnetcdf"]

# Only u[1] is a quotient that a reciprocal changes. The file also holds the time at which it was
# written, both in its objects' headers and in an attribute.
STAMPED = """#include <hdf5.h>
#include <time.h>
int main(int argc, char **argv) {
  float u[3] = {argc, (argc + 40) / 41.0f, 2};
  hsize_t size = 3;
  time_t now = time(0);
  hid_t file = H5Fcreate("out.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  hid_t set = H5Dcreate2(file, "u", H5T_NATIVE_FLOAT, H5Screate_simple(1, &size, 0), 0, 0, 0);
  H5Dwrite(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, u);
  hid_t text = H5Tcopy(H5T_C_S1);
  H5Tset_size(text, 25);
  H5Awrite(H5Acreate2(file, "created", text, H5Screate(H5S_SCALAR), 0, 0), text, ctime(&now));
}
"""
HDF5 = ["-I/usr/include/hdf5/serial", "-lhdf5_serial"]
needs_libraries = pytest.mark.skipif(
    not (shutil.which("nc-config") and Path("/usr/include/hdf5/serial").exists()),
    reason="needs libnetcdf-dev and libhdf5-dev",
)


def differences(answer):
    return [
        (one["stream"], one["element"], one["a"], one["b"])
        for one in answer["differences"]["first"]
    ]


@pytest.mark.parametrize(("cells", "named"), [(49, []), (100_003, ["--output-file", "rod.npy"])])
def test_an_npy_file_gets_indices_and_a_tolerance(write, explain, cells, named):
    """With many cells, the values are compared through copies of the files."""
    write(rod_c=ROD)
    answer = explain("rod.c", *named, "--", cells)
    stream, element, a, b = differences(answer)[0]
    assert (answer["verdict"], stream) == ("explained", "rod.npy")
    assert float(a) != float(b) == pytest.approx(int(element.strip("[]")) / 49, rel=1e-14)
    assert explain("rod.c", *named, "--tolerance", "1e-14", "--", cells)["verdict"] == "identical"


@needs_libraries
def test_a_large_netcdf_variable_beyond_the_tolerance_is_found(write, explain):
    write(rod_c=ROD.replace("  save(u", "#ifdef WRONG\n  u[70000] += 1e-6;\n#endif\n  save(u"))
    options = ["--tolerance", "1e-13", "--", 100_003]
    answer = explain("rod.c", *NETCDF, *options, b="gcc -O2 -freciprocal-math -DWRONG")
    assert [one[:2] for one in differences(answer)] == [
        ("rod.nc", "temperature[70000]"),
        ("rod.npy", "[70000]"),
    ]


@needs_libraries
def test_time_stamps_in_an_hdf5_file_hide_nothing(write, explain):
    write(main_c=STAMPED)
    answer = explain("main.c", *HDF5, "--output-file", "out.h5")
    assert answer["verdict"] == "explained"
    assert differences(answer) == [("out.h5", "u[1]", "1.00000000e+00", "9.99999940e-01")]


def test_a_digest_that_rounding_moves_is_not_called_rounding(write, explain):
    write(main_c=ROD.replace("step <= 3", "step <= 0"))
    answer = explain("main.c", "--", 70_000, weighs=True)
    assert answer["significance"]["verdict"] == "unknown"


def test_a_cut_off_file_is_compared_as_bytes(write, explain):
    write(rod_c=ROD.replace("sizeof *u, cells, file", "sizeof *u, cells - 1, file"))
    (first,) = explain("rod.c", "--tolerance", "1e-3")["differences"]["first"]
    assert "it is cut off" in first["a"]


def released_digest(content):
    state = 0xCBF29CE484222325
    for word in [*content, len(content)]:
        state = (state ^ word) * 0x100000001B3 % 2**64
    return f"({len(content)} bytes, digest_{state:016x})"


def test_check_counts_ulps_and_still_takes_a_released_digest(write, fpmatrix, tmp_path):
    write(rod_c=ROD)
    baseline = tmp_path / "fpmatrix-baseline.json"

    def check(*options, status=0):
        fpmatrix("check", "rod.c", *options, status=status, cwd=tmp_path)

    check("--record", "--with", "gcc -O2", "--output-file", "rod.npy")
    write(rod_c=ROD.replace("i / 49.0", "i * (1 / 49.0)"))
    check("--budget", "0.001", status=1)
    check("--ulp", "8")

    write(rod_c=ROD)
    subprocess.run("gcc -O2 rod.c && ./a.out", shell=True, check=True, cwd=tmp_path)
    stored = json.loads(baseline.read_text())
    stored["builds"][0]["outputs"]["rod.npy"] = [
        released_digest((tmp_path / "rod.npy").read_bytes())
    ]
    baseline.write_text(json.dumps(stored))
    check()
    write(rod_c=ROD.replace("i / 49.0", "i / 48.0"))
    check("--budget", "0.001", status=1)
