import sys

import pytest
from explain.answers import blame, needs_fma, program

MODULE = """#include <Python.h>
static PyObject* area(PyObject* self, PyObject* side) {
  const double x = PyFloat_AsDouble(side);
  return PyFloat_FromDouble(x * x - 0.010000000000000002); // here
}
static PyMethodDef methods[] = {{"area", area, METH_O}, {NULL}};
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "shape", NULL, -1, methods};
PyMODINIT_FUNC PyInit_shape(void) { return PyModule_Create(&module); }
"""


@needs_fma
def test_a_python_module_whose_test_fails(write, explain, marked):
    write(
        {
            "shape.c": MODULE,
            "setup.py": "from setuptools import Extension, setup\n"
            "setup(py_modules=[], ext_modules=[Extension('shape', ['shape.c'])])",
            "test_shape.py": "import shape\ndef test_area(): assert shape.area(0.1) == 0",
        }
    )
    answer = explain(
        *["--build", f"{sys.executable} setup.py build_ext --inplace"],
        *["--run", f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest -q"],
        b="gcc -O2 -mfma",
    )
    assert (answer["verdict"], blame(answer)) == ("explained", {"fma-contraction": marked()})
    assert answer["unstable"]["count"] == 0


HOST = "#include <dlfcn.h>\n" + program(
    'double (*scale)(double) = dlsym(dlopen("plugins/scale.so", RTLD_NOW), "scale");',
    'printf("%a\\n", scale(x) * 1e-300 * (x * 1e-12));',
)


def test_a_plugin_that_is_built_in_a_folder_that_goes(write, explain, marked):
    write(main_c=HOST, scale_c="double scale(double x) { return x / 49 == 1; } // here")
    build = (
        "$CC main.c -o app && mkdir -p work plugins && cd work && "
        "$CC -shared -fPIC ../scale.c -o scale.so && cp scale.so ../plugins && cd .. && rm -r work"
    )
    answer = explain("--build", build, "--run", "./app")
    assert (answer["verdict"], blame(answer)) == ("explained", {"reciprocal": marked()})


def test_a_plugin_that_turns_flush_to_zero_on_is_named(write, explain):
    write(main_c=HOST, scale_c="double scale(double x) { return x; }")
    build = (
        "$CC main.c -o app && mkdir plugins && $CC -ffast-math -shared scale.c -o plugins/scale.so"
    )
    answer = explain("--build", build, "--run", "./app", a=None, b=None)
    [cause] = answer["causes"]
    assert (cause["mechanism"], cause["binaries"]) == ("flush-to-zero", ["plugins/scale.so"])


def test_a_study_rebuilds_plugins(write, fpmatrix, tmp_path):
    write(main_c=HOST, scale_c="double scale(double x) { return x / 49 == 1; }")
    build = "$CC main.c -o app && mkdir -p plugins && $CC -shared scale.c -o plugins/scale.so"
    project = ["--build", build, "--run", "./app"]
    variants = ["--variant", "gcc,opt=O2", "--variant", "gcc,opt=O2,reciprocal-math=on"]
    said = fpmatrix("study", *project, *variants, "--no-report", "-o", "out", cwd=tmp_path)
    assert "reciprocal" in said.stdout.split("\n", 1)[1]


@pytest.mark.parametrize(
    ("output", "run", "message"),
    [("scale.so", [], "give --run"), ("$TMPDIR/scale.so", ["--run", "true"], "--target site")],
)
def test_libraries_that_no_run_can_load(write, fpmatrix, tmp_path, output, run, message):
    write(scale_c="int scale;")
    build = ["--build", f"$CC -shared scale.c -o {output}"]
    assert message in fpmatrix("explain", *build, *run, status=2, cwd=tmp_path).stderr


PART = "double part(double x) { return x / 49 == 1; } // here"
CALLER = "#include <dlfcn.h>\n" + program(
    'double (*part)(double) = dlsym(dlopen(argv[1], RTLD_NOW), "part");',
    'printf("%a\\n", part(x));',
)
LIBRARY = "$CC -shared -fPIC part.c -o"


@pytest.mark.parametrize(
    ("library", "run"),
    [
        (f"{LIBRARY} part.so", "./app {folder}/part.so"),
        (f"{LIBRARY} part.so", "cd {folder} && ./app ./part.so"),
        (f"{LIBRARY} part.tmp && mv part.tmp part.so", "./app ./part.so"),
        (f"{LIBRARY} part.so && cp part.so other.so", "./app ./other.so"),
    ],
)
def test_a_plugin_is_rebuilt_by_any_path(write, shell, explain, marked, tmp_path, library, run):
    write(main_c=CALLER, part_c=PART)
    build = f"$CC main.c -o app && {library}"
    shell(build.replace("$CC", "gcc"))
    answer = explain("--build", build, "--run", run.format(folder=tmp_path))
    assert blame(answer) == {"reciprocal": marked()}


def test_an_installed_program_is_rebuilt_with_its_library(write, explain, marked):
    write(main_c=program('printf("%a\\n", part(x));', top="double part(double);"), part_c=PART)
    build = (
        f"{LIBRARY} libpart.so && $CC main.c -L. -lpart -o app && "
        "install -Dt inst/bin app && install -Dt inst/lib libpart.so"
    )
    answer = explain("--build", build, "--run", "LD_LIBRARY_PATH=inst/lib inst/bin/app")
    assert blame(answer) == {"reciprocal": marked()}


def test_an_old_copy_of_a_plugin_is_refused(write, shell, fpmatrix, tmp_path):
    write(main_c=CALLER, part_c=PART, run_sh=f"./app {tmp_path}/part.so")
    build = f"$CC main.c -o app && {LIBRARY} part.so"
    shell(build.replace("$CC", "gcc"))
    sides = ["--a", "gcc -O2", "--b", "gcc -O2 -freciprocal-math"]
    result = fpmatrix(
        "explain", "--build", build, "--run", "sh run.sh", *sides, status=2, cwd=tmp_path
    )
    assert "part.so, which is a copy that no flag reaches" in result.stderr
