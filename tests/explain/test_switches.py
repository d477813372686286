"""Lines that are found by switching instructions at run time."""

import pytest
from explain.answers import blame, needs_fma, program

pytestmark = needs_fma
FMA = {"a": "gcc -O2", "b": "gcc -O2 -mfma"}


def test_lines_are_ranked_by_how_far_each_alone_moves_the_worst_output(write, explain):
    body = [
        "volatile double t = 0.1, s = 0.3, p = t * s, small, exact, large;",
        "small = t * s - p;",
        "exact = x * x - 1;",
        "large = 10 * t - 1;",
        'printf("%.17g\\n%.17g\\n", small * 1e14 + 1, large * 1e15 + small * 1e15 + exact);',
        'printf("%.17g\\n", (large + small) * 0x1p50 + 1);',
    ]
    write(main_c=program(*body))
    answer = explain("main.c", **FMA)
    worst = answer["differences"]["worst"]
    assert [one["line"] for one in worst] == [3, 1, 2]
    [cause] = answer["causes"]
    assert cause["ranked_by"]["line"] == 3
    first, second = cause["lines"][:2]
    assert (first["line"], second["line"]) == (9, 7)
    assert first["effect"] > second["effect"] > 0
    assert first["function"] == "main"
    assert "main.c:8" not in blame(answer)["fma-contraction"]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_vector_code_in_threads(write, explain, compiler):
    top = """double in[2][64], out[2][64];
void *work(void *row) {
  long k = (long)row;
  for (int i = 0; i < 64; i++) out[k][i] = in[k][i] * 10 - 1;
  return 0;
}"""
    body = [
        "pthread_t threads[2];",
        "for (int i = 0; i < 128; i++) in[i / 64][i % 64] = 4.9 / x;",
        "for (long k = 0; k < 2; k++) pthread_create(threads + k, 0, work, (void *)k);",
        "for (int k = 0; k < 2; k++) pthread_join(threads[k], 0);",
        'printf("%a %a\\n", out[0][5], out[1][63]);',
    ]
    write(main_c="#include <pthread.h>\n" + program(*body, top=top))
    answer = explain("main.c", a=f"{compiler} -O3 -pthread", b=f"{compiler} -O3 -pthread -mfma")
    assert blame(answer) == {"fma-contraction": ["main.c:8"]}
    assert "switching" in answer["causes"][0]["line_proof"]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_of_lines_that_the_compiler_merges_only_the_one_that_ran_is_blamed(
    write, explain, compiler
):
    top = """double left, right;
__attribute__((noinline)) double flux(int side, double a) {
  if (side) {
    left = a;
    return a * 10 - 1;
  }
  right = a;
  return a * 10 - 1;
}
__attribute__((noinline)) static double along_x(double a) { return a * 30 - 3; }
__attribute__((noinline)) static double along_y(double a) { return a * 30 - 3; }"""
    body = ["double t = 4.9 / x;", 'printf("%a\\n", flux(argc - 1, t));']
    body += ['printf("%a\\n", argc > 1 ? along_x(t) : along_y(t));']
    write(main_c=program(*body, top=top))
    sides = {"a": f"{compiler} -O2", "b": f"{compiler} -O2 -mfma"}
    for arguments, ran in [([], {11, 14}), (["--", "1"], {8, 13})]:
        [cause] = explain("main.c", *arguments, **sides)["causes"]
        assert {line["line"] for line in cause["lines"]} == ran


def test_a_fusion_that_the_program_asks_for_is_not_blamed(write, explain):
    body = [
        "volatile double t = 4.9 / x;",
        'printf("%a\\n", __builtin_fma(t, 10, -1));',
        'printf("%a\\n", t * 10 - 1);',
    ]
    write(main_c=program(*body))
    assert blame(explain("main.c", **FMA)) == {"fma-contraction": ["main.c:8"]}


def test_code_that_cannot_be_switched_is_reported_and_pinned(write, explain):
    write(main_c=program("volatile double t = 4.9 / x;", 'printf("%a\\n", t * 10 - 1);'))
    answer = explain("main.c", a="gcc -O2 -masm=intel", b="gcc -O2 -masm=intel -mfma")
    assert blame(answer) == {"fma-contraction": ["main.c:7"]}
    assert "can be switched" in answer["causes"][0]["notes"][0]


def test_a_coarse_timer_that_moves_only_in_switched_builds_blames_no_line(write, explain):
    body = [
        "volatile double t = 4.9 / x, exact;",
        'printf("%a\\n", t * 10 - 1);',
        "exact = x * x + 1;",
        'printf("%a\\n", exact);',
        'double delay = getenv("FPMATRIX_SWITCHES") ? 0.1 : 0, start = clock();',
        'printf("time in seconds = %.1f\\n", delay + (clock() - start) * 1e-6);',
    ]
    write(main_c=program(*body))
    answer = explain("main.c", **FMA)
    assert blame(answer) == {"fma-contraction": ["main.c:7"]}
    assert "switching" in answer["causes"][0]["line_proof"]


def test_a_line_in_a_file_that_is_included_inside_a_function(write, explain):
    body = ["volatile double t = 4.9 / x, y;", '#include "step.inc"', 'printf("%a\\n", y);']
    write(main_c=program(*body), step_inc="y = x;\ny = t * 10 - 1;\n")
    assert blame(explain("main.c", **FMA)) == {"fma-contraction": ["step.inc:2"]}
