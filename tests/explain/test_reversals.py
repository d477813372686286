"""Mechanisms that have no instruction of their own, and causes that hide one another."""

import shlex
import subprocess
from pathlib import Path

import pytest
from explain.answers import blame, needs_fma, program

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/mechanisms"
HAS_LIBCXX = not subprocess.run(
    ["clang++", "-stdlib=libc++", "-x", "c++", "-", "-o", "/dev/null"],
    input=b"#include <version>\nint main() {}",
    capture_output=True,
).returncode


@needs_fma
def test_a_macro_and_a_fusion_under_one_flag_are_two_causes(write, explain):
    header = "#ifndef STEP_H\n#define STEP_H\n#if defined __FMA__ && \\\n 1\n#define STEP 3\n"
    header += "#else\n#define STEP 5\n#endif\n#endif\n"
    body = ['printf("%d\\n", STEP);', 'printf("%a\\n", x * (1 / 49.0) - 1);']
    write(main_c='#include "step.h"\n' + program(*body), step_h=header)
    answer = explain("main.c", b="gcc -O2 -mfma")
    assert blame(answer) == {"conditional-source": ["step.h:3"], "fma-contraction": ["main.c:8"]}
    assert answer["verdict"] == "explained"


def test_evaluation_order_in_c_is_told_from_a_second_cause(write, explain):
    top = "double cosh(double); int n; int next(void) { return ++n; }"
    body = [
        'if (argc) printf("%d %d\\n", next(), next());',
        "double angle = 1.7378;",
        'printf("%a\\n", cosh(angle));',
    ]
    write(main_c=program(*body, top=top))
    answer = explain("main.c", a="clang -O2 -fno-builtin", b="gcc -O2")
    assert blame(answer) == {"evaluation-order": ["main.c:6"], "constant-folding": ["main.c:8"]}
    assert "int operand_6_1 = next();" in answer["causes"][0]["fix"]["patch"]
    assert "agreement" not in answer and "fix" not in answer


@needs_fma
@pytest.mark.parametrize("example", sorted(EXAMPLES.iterdir()), ids=lambda path: path.stem)
def test_the_example_on_each_mechanisms_page(write, explain, example):
    lines = example.read_text().splitlines()
    if "libc++" in lines[0] and not HAS_LIBCXX:
        pytest.skip("libc++ is not installed")
    source, _, a, _, b = shlex.split(lines[0].removeprefix("// fpmatrix explain"))
    write({source: example.read_text()})
    answer = explain(source, a=a, b=b)
    marked = [f"{source}:{n}" for n, line in enumerate(lines, 1) if "starts here" in line]
    assert answer["verdict"] == "explained" and blame(answer) == {example.stem: marked}
    assert "fix" in answer or answer["causes"][0]["fix"]["patch"]


def test_a_rounding_mode_set_by_an_instruction_is_not_called_folding(write, explain):
    body = [
        "double a = x, b = argc + 2; _MM_SET_ROUNDING_MODE(_MM_ROUND_DOWN);",
        "double low = a / b; _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);",
        "double high = a / b; _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);",
        'printf("%d\\n", low < high);',
    ]
    write(main_c="#include <xmmintrin.h>\n" + program(*body))
    assert "constant-folding" not in blame(explain("main.c", a="gcc -O0", b="gcc -O1"))


def test_folding_in_fortran_beside_another_cause(write, explain):
    source = """real(8), volatile :: zero = -0d0
real(8) :: rate
rate = 0.9454d0
rate = tanh(rate)
zero = zero + 0d0
print *, rate
print *, zero
end
"""
    write(main_f90=source)
    answer = explain("main.f90", a="gfortran -O2 -fno-signed-zeros", b="gfortran -O0")
    assert blame(answer) == {"constant-folding": ["main.f90:4"], "signed-zero": ["main.f90:5"]}


def test_reassociation_that_needs_unsigned_zeros_is_not_called_signed_zero(write, explain):
    source = """real(8), volatile :: zero = 0, big = 1d9, small = 0.1d0
real(8) :: x, y
x = 0d0 - zero
y = big
y = y + small - y
print *, x
print *, y
end
"""
    write(main_f90=source)
    loose = "gfortran -O2 -fassociative-math -fno-signed-zeros -fno-trapping-math"
    answer = explain("main.f90", a="gfortran -O2", b=loose)
    assert blame(answer) == {"signed-zero": ["main.f90:3"], "reassociation": ["main.f90:5"]}


def test_folding_is_not_given_the_line_of_another_cause(write, explain):
    body = ["double angle = 0.9551, log10(double);", 'printf("%a\\n", log10(angle));']
    write(main_c=program(*body, 'printf("%a\\n", x / 49);'))
    answer = explain("main.c", a="gcc -O2 -freciprocal-math", b="gcc -O0")
    assert blame(answer) == {"constant-folding": ["main.c:7"], "reciprocal": ["main.c:8"]}


def test_a_flag_that_acts_in_one_compiler_alone_is_its_own_cause(write, explain):
    body = ['printf("%a\\n", x / 49);', 'printf("%g\\n", zero * minus + 0.0);']
    write(main_c=program(*body, top="volatile double zero = 0, minus = -3;"))
    answer = explain("main.c", a="clang -O2", b="gcc -O2 -freciprocal-math -fno-signed-zeros")
    assert blame(answer) == {"reciprocal": ["main.c:6"], "signed-zero": ["main.c:7"]}


# With a size that is known only at run time, the optimised code has both the loop and the call.
@pytest.mark.parametrize("size", ["9", "9 + command_argument_count()"])
def test_matmul_inline_against_the_library(write, explain, size):
    source = f"""program p
  real :: a(9,9), b(9,9)
  a = reshape([(1.0 / i, i = 1, 81)], [9, 9]) + command_argument_count()
  b(:{size}, :) = matmul(a(:{size}, :), a)
  print '(9z9)', b
end
"""
    write(main_f90=source)
    answer = explain("main.f90", a="gfortran -O0", b="gfortran -O1")
    if answer["verdict"] == "identical":
        pytest.skip("the library's MATMUL rounds as the inline loop does on this CPU")
    assert blame(answer) == {"math-library": ["main.f90:4"]}
    assert answer["fix"]["flags"] == ["-finline-matmul-limit=0"]


@needs_fma
def test_the_patch_file_mends_either_cause_in_a_latin_1_source(fpmatrix, tmp_path):
    body = ["double r = x * (1 / 49.0) - 1; /* café */", "double q = x / 49;"]
    body.append('printf("%d\\n", r != x * 0 - 0x1p-53 || q != 1);')
    source = tmp_path / "main.c"
    source.write_text(program(*body), encoding="latin-1", newline="\r\n")
    command = ["explain", "main.c", "--a", "gcc -O2", "--b", "gcc -O2 -mfma -freciprocal-math"]
    shown = fpmatrix(*command, "--patch", "fix", cwd=tmp_path, status=1, errors="replace").stdout
    assert "cause[fma-contraction]" in shown and "cause[reciprocal]" in shown
    subprocess.run(["patch", "--binary", "-p1", "-i", "fix"], cwd=tmp_path, check=True)
    assert b"caf\xe9" in source.read_bytes()
    fpmatrix(*command, cwd=tmp_path, status=0)
    assert "not a patch" in fpmatrix(*command, "--patch", "main.c", cwd=tmp_path, status=2).stderr
