import os
from pathlib import Path

import pytest
from explain.answers import blame, needs_fma, program

OLD_CPU = "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4"
SINES = """#include <math.h>
#include <stdio.h>
__attribute__((noinline)) double wave(double x) {
  return sin(x); // here
}
int main(void) {
  for (int i = 0; i < 20000; ++i) printf("%a %a\\n", wave(i * 0.001), sqrt(i) * tanh(i));
}
"""


@needs_fma
def test_glibc_chooses_its_code_at_run_time(write, explain, marked):
    write(main_c=SINES)
    answer = explain("main.c", a=f"UNUSED=1 {OLD_CPU} gcc -O2", b="UNUSED=2 gcc -O2")
    assert (answer["verdict"], blame(answer)) == ("explained", {"math-library": marked()})
    [cause] = answer["causes"]
    assert cause["environment"] == {"GLIBC_TUNABLES": None}
    assert answer["fix"]["environment"] == dict([OLD_CPU.split("=", 1)])
    [call] = cause["calls"]
    assert call["function"] == "sin"
    assert call["a"] != call["b"]
    assert call["correctly_rounded"] in (call["a"], call["b"])


def test_a_second_libm_is_named_with_the_call_that_is_wrong(write, shell, explain, marked):
    write(
        main_c=program(
            'printf("%a\\n", cos(x / 7));',
            'printf("%a\\n", exp(x / 49)); // here',
            top="double exp(double), cos(double);",
        ),
        other_c="double exp(double x) { return 2.718281828459046; }",
    )
    shell("gcc -shared -fPIC -fno-builtin other.c -o other.so")
    answer = explain("main.c", a="LD_PRELOAD=./other.so gcc -O2", b="gcc -O2")
    assert blame(answer) == {"math-library": marked()}
    [call] = answer["causes"][0]["calls"]
    assert (call["arguments"], call["a"]) == (["1"], "2.718281828459046")
    assert call["b"] == call["correctly_rounded"] == "2.718281828459045"


@needs_fma
def test_a_vector_routine_is_shown_with_a_call(write, explain):
    body = "for (int i = 0; i < 256; ++i) y[i] = exp(y[i]);"
    write(
        main_c="#include <math.h>\n"
        + program(
            "static double y[256];",
            "for (int i = 0; i < 256; ++i) y[i] = i + x;",
            body,
            'for (int i = 0; i < 256; ++i) printf("%a\\n", y[i]);',
        )
    )
    answer = explain("main.c", a="gcc -O2", b="gcc -O3 -ffast-math -mavx2")
    [call] = answer["causes"][0]["calls"]
    assert (call["function"], call["line"], call["a"]) == ("exp", 9, call["correctly_rounded"])


def test_flags_are_searched_when_the_variables_play_no_part(write, explain):
    write(main_c=program('printf("%a\\n", x / 49);'))
    answer = explain(
        "main.c", a="OMP_NUM_THREADS=1 gcc -O2", b="OMP_NUM_THREADS=2 gcc -O2 -freciprocal-math"
    )
    assert (answer["verdict"], blame(answer)) == ("explained", {"reciprocal": ["main.c:6"]})
    assert answer["fix"] == {"flags": ["-fno-reciprocal-math"]}


def test_a_flag_and_a_variable_are_two_causes_with_one_fix(write, explain):
    write(main_c=program('printf("%a\\n%s\\n", x / 49, getenv("SCALE"));'))
    answer = explain("main.c", a="SCALE=1 gcc -O2", b="SCALE=2 gcc -O2 -freciprocal-math")
    assert answer["verdict"] == "unexplained"
    assert [(x["mechanism"], x.get("environment")) for x in answer["causes"]] == [
        ("reciprocal", None),
        ("unexplained", {"SCALE": "2"}),
    ]
    assert answer["fix"] == {"flags": ["-fno-reciprocal-math"], "environment": {"SCALE": "1"}}


def test_a_variable_reaches_the_compiler(write, explain):
    write(
        {
            "main.c": '#include "k.h"\n' + program('printf("%g\\n", K);'),
            "one/k.h": "#define K 1.5",
            "two/k.h": "#define K 2.5",
        }
    )
    answer = explain("main.c", a="CPATH=one gcc", b="CPATH=two gcc")
    assert (
        answer["differences"]["first"][0] | {"a": "1.5", "b": "2.5"}
        == answer["differences"]["first"][0]
    )
    assert answer["fix"]["environment"] == {"CPATH": "one"}


def test_a_variable_reaches_a_project_s_build(write, explain):
    write(main_c=program('printf("%a\\n", x / 49);'), Makefile="main: main.c\n")
    answer = explain("--build", "make", a="CFLAGS=-O2", b="CFLAGS='-O2 -freciprocal-math'")
    assert (answer["verdict"], blame(answer)) == ("explained", {"reciprocal": ["main.c:6"]})


def test_a_variable_that_builds_other_sources_is_refused(write, fpmatrix, tmp_path):
    write(a_c=program(), b_c=program(), Makefile="main:\n\t$(CC) $(WHICH).c -o main\n")
    sides = ["--a", "WHICH=a", "--b", "WHICH=b"]
    assert (
        "--run-a" in fpmatrix("explain", "--build", "make", *sides, cwd=tmp_path, status=2).stderr
    )


def test_values_stay_text_and_other_variables_are_not_stored(write, fpmatrix, tmp_path):
    write(main_c=program('puts(getenv("NOTE"));'))
    value = "$(touch made) <b>`touch made`"
    sides = ["--a", f"NOTE='{value}' gcc", "--b", "NOTE=plain gcc"]
    secret = {**os.environ, "TOKEN": "not-to-be-stored"}
    said = fpmatrix("explain", "main.c", *sides, "-o", "out", cwd=tmp_path, env=secret, status=1)
    assert f"A  {value}" in said.stdout
    assert f"give B NOTE='{value}'" in said.stdout
    assert not list(tmp_path.rglob("made"))
    page = (tmp_path / "out/explain.html").read_text()
    assert "NOTE=" in page
    assert "<b>`" not in page
    stored = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert not [file for file in stored if b"not-to-be-stored" in file.read_bytes()]


@needs_fma
@pytest.mark.skipif(not list(Path("/usr/lib").glob("*/libopenblas.so.0")), reason="no OpenBLAS")
def test_the_kernel_that_openblas_chooses(write, explain):
    write(
        main_c=program(
            "static double u[999], v[999];",
            "for (int i = 0; i < 999; ++i) u[i] = 1 / (i + x), v[i] = i % 7 - 3.1;",
            'printf("%a\\n%d\\n", cblas_ddot(999, u, 1, v, 1), cblas_idamax(999, u, 1));',
            top="double cblas_ddot(int, double*, int, double*, int);"
            "int cblas_idamax(int, double*, int);",
        )
    )
    sides = {"a": "OPENBLAS_CORETYPE=Nehalem gcc", "b": "OPENBLAS_CORETYPE=Haswell gcc"}
    answer = explain("main.c", "-l:libopenblas.so.0", **sides)
    [cause] = answer["causes"]
    assert (answer["verdict"], cause["mechanism"]) == ("explained", "math-library")
    assert [function["name"] for function in cause["functions"]] == ["cblas_ddot"]


def test_a_maths_library_that_is_far_off_is_not_rounding(write, shell, explain):
    write(
        main_c="#include <math.h>\n"
        + program(
            "double sum = 0;",
            "for (int i = 1; i < 1000000; ++i) sum += exp(-i * 1e-6 * argc);",
            'printf("%.17g\\n", sum);',
        ),
        bad_c="#include <math.h>\ndouble exp(double x) { return (expm1(x) + 1) * (1 + 1e-11); }",
    )
    shell("gcc -shared -fPIC bad.c -lm -o bad.so")
    answer = explain("main.c", b="LD_PRELOAD=./bad.so gcc -O2", weighs=True)
    assert answer["significance"]["verdict"] == "beyond-rounding"
