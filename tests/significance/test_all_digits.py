"""--all-digits, and tolerances in a baseline."""

import json

import pytest
from explain.answers import blame, needs_fma, program

pytestmark = needs_fma
VALUE = "volatile double t = 4.9 / x; double y = t * 10 - 1 + 0.001;"
PLAIN, FUSED = 0.001, 0.001 + 5.551115123125783e-17
FORTRAN = """real(8), volatile :: t = 0.1d0
real(8) :: y
y = t * 10 - 1
y = y + 0.001d0
write(*, '("F8.2 is", 2f9.5, 1p, e12.3e2, g12.4, i3)') y, y, y, y, 7
end
"""
IOSTREAM = """#include <iomanip>
#include <iostream>
int main() {
  volatile double t = 0.1; double y = t * 10 - 1 + 0.001;
  std::cout << std::setw(8) << y << std::setw(8) << std::fixed << y << " 7\\n";
}
"""
PRINTF = 'char s[40]; snprintf(s, 40, "%g", y); printf("%9.4f%*.*e %s 100%%\\n", y, 9, 1, y, s);'


@pytest.mark.parametrize(
    ("name", "text", "compiler", "count"),
    [
        ("main.c", program(VALUE, PRINTF), "gcc -D_FORTIFY_SOURCE=2", 3),
        ("main.cpp", IOSTREAM, "g++", 2),
        ("main.f90", FORTRAN, "gfortran", 4),
    ],
    ids=["printf", "iostream", "fortran"],
)
def test_the_values_behind_the_formats_are_compared(write, explain, name, text, compiler, count):
    write({name: text})
    answer = explain(name, "--all-digits", a=f"{compiler} -O2", b=f"{compiler} -O2 -mfma")
    assert blame(answer).keys() == {"fma-contraction"}
    values = [(float(x["a"]), float(x["b"])) for x in answer["differences"]["first"]]
    assert values == [(PLAIN, FUSED)] * count


def test_hidden_differences_are_counted_without_the_option(write, fpmatrix, tmp_path):
    write(main_c=program(VALUE, PRINTF))
    text = fpmatrix(
        "explain", "main.c", "--a", "gcc -O2", "--b", "gcc -O2 -mfma", cwd=tmp_path
    ).stdout
    assert "the difference in 3 outputs; --all-digits" in text


def test_text_that_the_program_reads_back_or_cannot_hold_keeps_its_digits(write, explain):
    body = ['char s[40], small[6]; snprintf(s, 40, "%.1f", y + 0.33); sprintf(small, "%.3f", y);']
    write(main_c=program(VALUE, *body, 'printf("%g %g %s\\n", atof(s), y, small);'))
    answer = explain("main.c", "--all-digits", b="gcc -O2 -mfma")
    assert [x["number"] for x in answer["differences"]["first"]] == [2]


def test_a_static_program_is_refused_and_not_called_identical(write, fpmatrix, tmp_path):
    write(main_c=program(VALUE, PRINTF))
    sides = ["--a", "gcc -O2", "--b", "gcc -O2 -mfma -static"]
    result = fpmatrix("explain", "main.c", *sides, "--all-digits", status=2, cwd=tmp_path)
    assert "cannot be shown" in result.stderr


def test_a_baseline_with_tolerances_passes_a_new_compiler_and_fails_a_bug(
    write, fpmatrix, check_schema, tmp_path
):
    body = ["double s = 0;", "for (int i = 1; i < 300; i++) s += 1.23456789 / (i + x) * 0.3;"]
    prints = 'volatile double t = 4.9 / x; printf("title 5\\n%d %g\\n%g\\n", argc, s, t * 10 - 1);'
    write(main_c=program(*body, prints))

    def check(*arguments, status=0):
        return fpmatrix("check", "main.c", *arguments, status=status, cwd=tmp_path)

    check("--with", "gcc -O2", "--record")
    assert "holds no tolerances" in check("--within-rounding", status=2).stderr
    check("--record", "--within-rounding")
    baseline = json.loads((tmp_path / "fpmatrix-baseline.json").read_text())
    check_schema(baseline, "baseline")
    words = [
        [word[:3] for word in line.split()]
        for line in baseline["builds"][0]["tolerances"]["stdout"]
    ]
    assert words == [["exa"], ["exa", "rel"], ["abs"]]
    upgraded = check("--with", "clang -O3 -march=haswell -ffast-math", "--ignore", "title")
    assert "moved within the budget" in upgraded.stdout
    check("--record")
    assert json.loads((tmp_path / "fpmatrix-baseline.json").read_text()) == baseline
    write(main_c=program(*body, prints).replace("1.23456789", "1.234567891"))
    assert "1 result moved" in check(status=1).stdout
