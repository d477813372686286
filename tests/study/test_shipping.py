"""Which flags to ship: `study --time`, failing variants, mixtures, plans and diffs of programs."""

import json
import subprocess

import pytest

from fpmatrix_report.charts import largest_difference

# Speed is not asserted. The programs sleep where a build lacks a macro, which fixes their order.
PAUSE = """\
#include <stdio.h>
#include <unistd.h>
static void pause_unless_loose(void) {
#ifndef __OPTIMIZE__
  usleep(100000);
#endif
#ifndef __FAST_MATH__
  usleep(100000);
#endif
}
"""
HARMLESS = """\
volatile double seven = 7;
int main(void) {
  pause_unless_loose();
  double d = seven;
  for (int i = 1; i < 30; ++i) printf("%a\\n", i * 0.1 * d / 49);
}
"""
OWN_TEST = """\
#include <math.h>
volatile double zero = 0;
int main(void) {
  pause_unless_loose();
  puts("checked");
  return isnan(zero / zero) ? 0 : 3;
}
"""
COMPENSATED = """\
volatile double big = 1e16;
double lost(void) {
  double a = big, b = 1;
  double sum = a + b;
  return b - (sum - a);
}
"""
CALLER = """\
double lost(void);
int main(void) {
  pause_unless_loose();
  printf("%a\\n", lost());
}
"""
MINIMUM = """\
#include <stdio.h>
volatile double zero = 0, one = 1;
__attribute__((noinline)) double larger(double known, double next) {
  return known < next ? next : known;
}
__attribute__((noinline)) double smaller(double known, double next) {
  return next >= known ? known : next;
}
int main(void) {
  printf("%g %g\\n", larger(one, zero / zero), smaller(one, zero / zero));
}
"""
REGROUPED = """\
program main
  real(8), volatile :: a = 1d16, b = 1
  real(8) :: x, y
  x = a
  y = b
  print *, x + y - x
end
"""
O2, FAST = "gcc,opt=O2", "gcc,opt=O2,fast-math=on"


@pytest.fixture
def study(fpmatrix, tmp_path):
    """Studies the given sources, and returns the results and the screen."""

    def run(sources, *options, variants=(O2, FAST)):
        for name, text in sources.items():
            (tmp_path / name).write_text(text)
        named = [word for variant in variants for word in ("--variant", variant)]
        done = fpmatrix("study", *sources, *named, *options, "-o", "out", cwd=tmp_path)
        return json.loads((tmp_path / "out/results.json").read_text()), done.stdout

    return run


def choices(variant):
    return variant.partition(",")[2]


def test_the_fastest_identical_and_harmless_variants_lead(study, tmp_path):
    results, screen = study({"main.c": PAUSE + HARMLESS}, "--time")
    fastest = results["summary"]["fastest"]
    assert choices(fastest["identical"]) == "opt=O2"
    assert choices(fastest["within_rounding"]) == "opt=O2,fast-math=on"
    assert results["summary"]["failing"] == []
    for variant in results["variants"]:
        assert variant["time"]["low"] <= variant["time"]["seconds"] <= variant["time"]["high"]
    same, moved = (largest_difference(x["outputs"]) for x in results["cases"][0]["results"])
    assert same == 0 and 1e-17 < moved < 1e-14
    assert screen.startswith("Fastest with the baseline's bits: gcc")
    assert "-ffast-math" in (tmp_path / "out/report.md").read_text().split("\n## ")[0]
    assert results["findings"][0]["causes"][0]["choices"] != ["opt=O2", "fast-math=on"]


def test_a_variant_that_fails_is_listed_and_never_recommended(study):
    results, screen = study({"main.c": PAUSE + OWN_TEST}, "--time", "--no-report")
    summary = results["summary"]
    assert [choices(variant) for variant in summary["failing"]] == ["opt=O2,fast-math=on"]
    assert choices(summary["fastest"]["within_rounding"]) == "opt=O2"
    assert "The program fails under 1 variant" in screen


def test_the_mixture_builds_with_make_and_gives_the_baselines_bits(study, tmp_path):
    sources = {"main.c": PAUSE + CALLER, "sum.c": COMPENSATED}
    results, screen = study(sources, "--time", "--no-report")
    mixture = results["cases"][0]["mixture"]
    assert mixture["files"] == ["sum.c"] and "The best of both" in screen
    (tmp_path / "Makefile").write_text("main: main.o sum.o\n" + mixture["make"])
    subprocess.run(["make", "-s", "CC=gcc"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "main"], text=True) == "0x1p+0\n"


def test_a_programs_diff_begins_with_the_blamed_line(study, fpmatrix, tmp_path):
    study({"main.c": PAUSE + CALLER, "sum.c": COMPENSATED}, "--no-report")
    shown = fpmatrix("diff", "out", "main", O2, FAST, cwd=tmp_path, status=None).stdout
    assert "subsd" in shown and shown.index("sum.c:") < (shown + "main.c:").index("main.c:")


def test_a_large_program_gets_a_small_plan_that_says_what_it_leaves_out(study):
    padding = "// This comment only makes the program large.\n" * 3000
    source = padding + '#include <stdio.h>\nint main(void) { puts("1"); }\n'
    options = ["--compiler", "gcc", "--no-report"]
    results, screen = study({"main.c": source}, *options, variants=())
    assert results["study"]["matrix"] == "large" and len(results["variants"]) < 20
    assert "Not tried: " in screen and "fpmath=x87" in results["study"]["not_tried"][0]
    pairs = {(x["axes"]["reciprocal-math"], x["axes"]["ftz"]) for x in results["variants"]}
    assert len(pairs) == 4


def test_a_spent_budget_cuts_the_plan_and_says_so(study):
    source = '#include <stdio.h>\nint main(void) { puts("1"); }\n'
    results, screen = study({"main.c": source}, "--budget", "0.001", "--no-report", variants=())
    assert len(results["variants"]) == 2
    assert "which the budget does not cover" in screen


def test_regrouping_in_fortran_is_named_also_where_no_lines_are_sought(study, tmp_path):
    blocks = [{"axes": {"opt": "O2", "associative-math": "on"}}, {"axes": {"fpmath": "x87"}}]
    (tmp_path / "plan.json").write_text(json.dumps({"schema": 1, "blocks": blocks}))
    source = "! This comment only makes the program large.\n" * 3000 + REGROUPED
    options = ["--matrix", "plan.json", "--compiler", "gcc", "--no-report"]
    results, _ = study({"main.f90": source}, *options, variants=())
    named = {name for finding in results["findings"] for name in finding["mechanisms"]}
    assert named == {"excess-precision", "reassociation"}


def test_a_named_variant_that_cannot_build_the_program_is_noted(fpmatrix, tmp_path):
    (tmp_path / "main.f90").write_text("end\n")
    variants = ["--variant", O2, "--variant", "clang,opt=O2"]
    done = fpmatrix("study", "main.f90", *variants, "--no-report", cwd=tmp_path)
    assert "clang,opt=O2 cannot build this program" in done.stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_nan_that_needs_two_flags_is_not_put_down_to_the_sign_of_zero(study, compiler):
    loose = f"{compiler},opt=O2,finite-math=on,no-signed-zeros=on"
    results, _ = study({"main.c": MINIMUM}, "--no-report", variants=[loose])
    assert [finding["mechanisms"] for finding in results["findings"]] == [["finite-math"]]
    assert "finite-math=on" in results["summary"]["mechanisms"][0]["choices"][0]
