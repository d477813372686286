"""Where the runs part, and how the gap grows."""

import math
from fractions import Fraction

import pytest
from explain.answers import needs_fma, program

pytestmark = needs_fma


def first_fused_difference(values, factor, term):
    """Returns the first execution at which v * factor + term rounds otherwise when it is fused."""
    for execution, value in enumerate(values, 1):
        fused = float(Fraction(value) * Fraction(factor) + Fraction(term))
        if fused != value * factor + term:
            return execution, value * factor + term, fused
    raise AssertionError("no value differs")


@pytest.mark.parametrize(
    ("a", "b", "is_exact"),
    [
        ("gcc -O2", "gcc -O3 -mfma", True),
        ("clang -O2 -mfma", "gcc -O0", True),
        ("clang -O1", "gcc -O3 -mfma -freciprocal-math", False),
    ],
)
def test_the_first_value_and_the_first_decision(write, weigh, a, b, is_exact):
    body = [
        "static double v[40]; double s = 0; volatile double t = 4.9 / x, u = 49 / x;",
        "for (int i = 0; i < 40; i++) v[i] = (i + 1) * u;",
        "for (int i = 0; i < 40; i++) v[i] = v[i] * t + 0.3;",
        "double left = t * 10 - 1;",
        'if (left > 0) s = 25, puts("over");',
        'printf("%.17g %.17g\\n", s + v[39], x / 49);',
    ]
    write(main_c=program(*body))
    trace = weigh("main.c", a=a, b=b)["trace"]
    execution, plain, fused = first_fused_difference(map(float, range(1, 41)), 4.9 / 49, 0.3)
    first = trace["first_value"]
    assert (first["line"], first["execution"]) == (8, execution)
    assert (float(first["a"]), float(first["b"])) == (
        (fused, plain) if "fma" in a else (plain, fused)
    )
    assert trace["first_decision"]["line"] == 10
    assert {trace["first_decision"][side].split()[-1] for side in "ab"} == {"true", "false"}
    assert (trace["pattern"], trace["exact"]) == ("decision", is_exact)


def test_a_comparison_whose_operands_differ_but_not_its_outcome_is_no_decision(write, weigh):
    body = [
        "volatile double t = 4.9 / x; double left = t * 10 - 1;",
        'if (left < 0) puts("under");',
    ]
    write(main_c=program(*body, 'printf("%a\\n", left);'))
    assert "first_decision" not in weigh("main.c")["trace"]


def test_a_conversion_to_integer_is_a_decision(write, weigh):
    write(main_c=program('printf("%d\\n", (int)(x / 49));'))
    decision = weigh("main.c", b="gcc -O2 -freciprocal-math")["trace"]["first_decision"]
    assert (decision["a"], decision["b"]) == ("integer(1) is 1", "integer(0.9999999999999999) is 0")


# The value on line 7 cancels to almost nothing, and is never printed.
DECOY = ["volatile double t = 4.9 / x; double s = t;", "volatile double unused = t * 10 - 1;"]


@pytest.mark.parametrize(
    ("pattern", "line", "body"),
    [
        ("drift", None, ["for (int i = 0; i < 3000; i++) s = s * 0.9999 + t;"]),
        ("chaos", 8, ["for (int i = 0; i < 70; i++) s = 1.9 * s * s - 1;"]),
        ("cancellation", 9, ["for (int i = 0; i < 99; i++) s = s * 1.01 + t;", "s -= (float)s;"]),
    ],
)
def test_the_way_in_which_the_gap_grows(write, weigh, pattern, line, body):
    write(main_c=program(*DECOY, *body, 'printf("%.17g\\n", s);'))
    answer = weigh("main.c")
    assert answer["trace"]["pattern"] == pattern
    assert answer["significance"]["verdict"] == "within-rounding"
    if line:
        assert answer["trace"]["growth"]["line"] == line
        gap = answer["differences"]["worst"][0]["relative"] / 2**-53
        assert abs(math.log10(answer["trace"]["growth"]["factor"] / gap)) < 2


def test_a_long_run_is_traced_in_part_and_says_so(write, weigh):
    loop = (
        "for (int i = 0; i < 400000; i++) for (int k = 0; k < 64; k++) v[k] = v[k] * 0.3 + t * k;"
    )
    write(
        main_c=program(
            "static double v[64]; double t = 4.9 / x;",
            loop,
            'for (int k = 0; k < 64; k++) printf("%a\\n", v[k]);',
        )
    )
    trace = weigh("main.c")["trace"]
    assert trace["first_value"]["line"] == 7
    assert "the trace ended after" in trace["left_out"]
    assert "pattern" not in trace
