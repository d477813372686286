"""Which flags are named, in either direction and between compilers."""

import shutil

import pytest
from explain.answers import blame, needs_fma, program

QUOTIENT = program('printf("%a\\n", x / 49);')
FUSABLE = program("double p = y * x;", 'printf("%a\\n", p - 4.9);', top="volatile double y = .1;")
TINY = program('printf("%a\\n", x * y * y);', top="volatile double y = 1e-160;")


@needs_fma
def test_a_default_that_std_changes_is_named(write, explain):
    write(main_c=FUSABLE)
    answer = explain("main.c", a="gcc -O2 -mfma -std=c11", b="gcc -O2 -mfma")
    assert [cause["flags"] for cause in answer["causes"]] == [["-ffp-contract=fast"]]


def test_a_may_be_the_loose_side(write, explain):
    write(main_c=QUOTIENT)
    answer = explain("main.c", a="clang -O2 -ffast-math", b="clang -O2")
    assert blame(answer) == {"reciprocal": ["main.c:6"]}
    [cause] = answer["causes"]
    assert (cause["side"], cause["confirmed"]) == ("a", True)
    assert cause["flags"] == ["-fno-reciprocal-math"]
    assert cause["fix"]["flags"] == ["-freciprocal-math"]


@needs_fma
def test_two_compilers_are_given_settings_that_make_them_agree(write, explain):
    write(main_c=FUSABLE)
    answer = explain("main.c", a="clang -O2 -mfma", b="gcc -O2 -mfma")
    assert list(blame(answer)) == ["fma-contraction"]
    assert answer["causes"][0]["flags"] == ["-ffp-contract=fast"]
    assert answer["agreement"] == {"a": [], "b": ["-ffp-contract=off"]}


@needs_fma
def test_when_no_flag_of_b_can_reach_a_both_sides_get_flags(write, explain):
    write(main_c=FUSABLE)
    answer = explain("main.c", a="gcc -O2 -mfma", b="gcc -O0")
    assert answer["verdict"] == "explained"
    assert answer["causes"][0]["fix"]["flags"] == []
    assert answer["agreement"] == {"a": ["-ffp-contract=off"], "b": []}


@needs_fma
def test_gcc_fusing_across_statements_where_clang_does_not(write, explain):
    body = ["double product = y * x;", "double left = product - 4.9;", 'printf("%a\\n", left);']
    write(main_c=program(*body, top="volatile double y = 0.1;"))
    answer = explain("main.c", a="gcc -O2 -mfma", b="clang -O2 -mfma")
    [cause] = answer["causes"]
    assert (answer["verdict"], cause["mechanism"]) == ("explained", "fma-contraction")
    assert (cause["side"], cause["fix"]["flags"]) == ("a", ["-ffp-contract=fast"])


def test_what_ofast_links_in_is_fixed_at_the_link_step(write, explain):
    write(main_c=TINY)
    answer = explain("main.c", b="gcc -Ofast")
    assert blame(answer) == {"flush-to-zero": ["main.c:6"]}
    assert answer["causes"][0]["fix"]["flags"] in (["-mno-daz-ftz"], ["-O3"])
    assert "only when linking" in answer["notes"][0]


def test_one_build_is_compared_with_its_strict_self(write, explain):
    write(main_c=QUOTIENT)
    assert blame(explain("main.c", a=None, b="gcc -Ofast")) == {"reciprocal": ["main.c:6"]}


def test_a_macro_that_changes_the_program_is_named_but_not_called_rounding(write, explain):
    write(main_c=program('printf("%d\\n", STEPS);'))
    answer = explain("main.c", a="gcc -O2 -D STEPS=1 -DOTHER", b="gcc -O2 -DSTEPS=2")
    assert answer["verdict"] == "unexplained"
    [cause] = answer["causes"]
    assert (cause["flags"], cause["confirmed"]) == (["-DSTEPS=2"], False)


def test_a_step_compiles_only_the_file_that_it_changes(write, explain):
    parts = {f"p{k}.c": f"double p{k}(double v) {{ return v / {2**k}; }}\n" for k in range(6)}
    parts["p3.c"] = "double p3(double v) { return v / 49; }\n"
    declared = "".join(f"double p{k}(double);" for k in range(6))
    write(parts, main_c=program(*(f'printf("%a\\n", p{k}(x));' for k in range(6)), top=declared))
    answer = explain("main.c", *parts)
    assert blame(answer) == {"reciprocal": ["p3.c:1"]}
    # A change of flags takes all seven files; the pinned line and the patch take one.
    assert answer["compilations"] <= 7 * (answer["builds"] - 2) + 2


@pytest.mark.skipif(not shutil.which("gfortran"), reason="no gfortran")
def test_fortran_modules_are_built_in_the_order_of_their_use(write, explain):
    def module(name, divisor, uses=""):
        head = f"MODULE {name}_m ! units\n{uses}\ncontains\nreal(8) function {name}(v)\n"
        return f"{head}real(8) :: v\n{name} = v / {divisor}\nend function\nend module\n"

    main = "use bins_m\nreal(8), volatile :: x = 49\nprint '(2D26.17)', bins(x), half(x)\nend\n"
    bins = module("bins", "49d0", "use, non_intrinsic :: half_m")
    write(main_f90=main, bins_f90=bins, half_f90=module("half", "3d0 * 0"))
    sources = ["main.f90", "bins.f90", "half.f90"]
    [cause] = explain(*sources, a="gfortran -O2", b="gfortran -Ofast")["causes"]
    assert (cause["mechanism"], cause["confirmed"]) == ("reciprocal", True)
    assert cause["files"] == ["bins.f90"]
    assert [(line["line"], line["confirmed"]) for line in cause["lines"]] == [(6, True)]


RUNNING_MAXIMUM = """\
#include <stdio.h>
double e[4] = {1, 2, 0, 0};
int main(int argc, char** argv) {
  double total = 0, largest = 0, worst = 0;
  for (int k = 0; k < 2 * argc; ++k) {
    double gap = e[2 * k + 1] - e[2 * k];
    total += gap;
    if (largest < gap) largest = gap;
    double relative = gap / e[2 * k];
    if (worst < relative) worst = relative;
  }
  printf("%g %g %g\\n", total, largest, worst);
}
"""


def test_a_line_beside_a_maximum_is_not_confirmed_for_its_nan(write, explain):
    write(main_c=RUNNING_MAXIMUM)
    answer = explain("main.c", a="gcc -O2", b="gcc -O2 -ffinite-math-only -fno-signed-zeros")
    [cause] = answer["causes"]
    assert cause["mechanism"] == "finite-math" and cause["confirmed"]
    assert {line["line"] for line in cause["lines"] if line["confirmed"]} <= {10}
