"""Undefined behaviour is convicted only where it is tied to the difference."""

import pytest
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


def test_signed_overflow_that_one_build_defines(write, explain):
    body = ["int n = top;", "int area = n * 669217691;", 'printf("%d\\n", area / 669217691);']
    write(main_c=program(*body, top="volatile int top = 64;"))
    assert lines_of(explain("main.c", a="gcc -O2 -fwrapv", b="gcc -O2")) == [7]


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


def test_a_legal_cast_is_not_convicted_when_the_aliasing_flag_hides_rounding(write, explain):
    top = (
        "struct head { int n; }; struct cell { struct head h; int count; };\n"
        "__attribute__((noinline)) void add(float *sum, int *count) {\n"
        "  for (int i = 1; i < 99; i++) { *sum += 0.3f / i; ++*count; } }"
    )
    body = ["struct cell c = {{1}}; float sum = 0; add(&sum, &c.count);"]
    body.append('printf("%a %d\\n", sum, ((struct head *)&c)->n);')
    write(main_c=program(*body, top=top))
    answer = explain("main.c", a="gcc -O1 -mfpmath=387", b="gcc -O1 -mfpmath=387 -fstrict-aliasing")
    assert blame(answer) == {"excess-precision": ["main.c:6"]}


def test_an_uninitialised_array_from_new(write, explain):
    body = ["double *old = new double[12]; old[9] = x; delete[] old;"]
    body += ["double *sum = new double[12];", 'sum[9] += argc; printf("%g\\n", sum[9]);']
    write(main_cpp=program(*body))
    answer = explain("main.cpp", a="clang++ -O0", b="clang++ -O2")
    assert blame(answer) == {"undefined-behaviour": ["main.cpp:7"]}
    assert "new double[12]()" in answer["causes"][0]["fix"]["patch"]


FORTRAN_FAULTS = {
    "lacks SAVE": (
        "print *, step(1), step(2)\nend\nfunction step(n)\n"
        "if (n == 1) rate = 3 + command_argument_count()\nstep = rate * n\nend\n",
        ("gfortran -O1 -fno-automatic", "gfortran -O1 -finit-real=zero"),
        5,
    ),
    "before it has a value": (
        "print *, total(6 + command_argument_count())\nend\nfunction total(n)\n"
        "do i = 1, n\npart = part + i\nend do\ntotal = part\nend\n",
        ("gfortran -O2 -finit-real=inf", "gfortran -O2"),
        5,
    ),
    "two names": (
        "x = 64\ncall grow(x, x)\nprint *, x\nend\n",
        ("gfortran -O0", "gfortran -O1"),
        2,
    ),
}


@pytest.mark.parametrize("words", FORTRAN_FAULTS)
def test_fortrans_own_faults(write, explain, words):
    source, (a, b), line = FORTRAN_FAULTS[words]
    write(main_f90=source, grow_f90="subroutine grow(a, b)\na = b + 2\na = a * b\nend\n")
    answer = explain("main.f90", "grow.f90", a=a, b=b)
    assert blame(answer) == {"undefined-behaviour": [f"main.f90:{line}"]}
    assert words in answer["causes"][0]["evidence"]
