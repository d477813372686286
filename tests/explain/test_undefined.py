"""Undefined behaviour is convicted only where it is tied to the difference."""

from explain.answers import blame, program


def lines_of(answer):
    assert answer["verdict"] == "undefined-behaviour"
    return [line["line"] for cause in answer["causes"] for line in cause["lines"]]


def test_a_conversion_out_of_range(write, explain):
    write(main_c=program("double big = 1e10;", "int n = (int)big;", 'printf("%d\\n", n);'))
    assert lines_of(explain("main.c", a="gcc -O0", b="gcc -O2")) == [7]


def test_signed_overflow(write, explain):
    body = ["int n = top;", "int grows = n + 1 > n + argc - 1;", 'printf("%d\\n", grows);']
    write(main_c=program(*body, top="volatile int top = 2147483647;"))
    assert lines_of(explain("main.c", a="clang -O0", b="clang -O2")) == [7]


def test_an_array_element_that_no_warning_finds(write, explain):
    dirty = (
        "__attribute__((noinline)) void dirty(void) { volatile double d[64]; "
        "for (int i = 0; i < 64; i++) d[i] = sizeof STALE; }\n"
        "__attribute__((noinline)) double last(int n) {\n  double unused;\n  double v[8];\n"
        "  for (int i = 0; i < n; i++) v[i] = x;\n  return v[n] + v[0];\n}"
    )
    # What is left on the stack differs, wherever each build puts the array.
    sides = {"a": "gcc -O0 -DSTALE=1", "b": "gcc -O2 -DSTALE=1.0"}
    write(main_c=program("dirty();", 'printf("%g\\n", last(argc + 2));', top=dirty))
    assert lines_of(explain("main.c", **sides)) == [7]


def test_garbage_that_moves_between_runs_of_one_build_is_a_bug(write, explain):
    level = "static unsigned char level(double v) { return (unsigned char)(v * 255); }"
    write(main_c=program('printf("%d\\n", level(1.2));', top=level))
    assert lines_of(explain("main.c", a="clang -O0", b="clang -O2")) == [4]


def test_harmless_undefined_behaviour_does_not_hide_rounding(write, explain):
    body = [
        "int seed = 2147483647 * (argc + 1); double maybe; if (argc) maybe = x;",
        'printf("%a %d\\n", maybe / 49, seed & 1);',
    ]
    write(main_c=program(*body))
    assert blame(explain("main.c")) == {"reciprocal": ["main.c:7"]}
