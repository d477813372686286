"""Rounding or bug."""

from pathlib import Path

import pytest
from explain.answers import needs_fma, program
from rounding_or_bug.trial import try_seed

pytestmark = needs_fma
SUM = ["double s = 0;", "for (int i = 1; i < 300; i++) s += K / (i + x) * 0.3;"]


def test_products_that_round_alike_in_one_vector_are_rounded_apart(write, weigh):
    top = """typedef double pair __attribute__((vector_size(16)));
    __attribute__((noinline)) double cross(pair u, pair v) {
      pair p = u * v; return p[0] - p[1]; }"""
    body = [
        "double a = 0.1 * x, b = 0.7 / x;",
        'printf("%a\\n", cross((pair){a, b}, (pair){b, a}) + E);',
    ]
    write(main_c=program(*body, top=top))
    weighed = weigh("main.c", a="gcc -O2 -DE=0", b="gcc -O2 -DE=1e-17")["significance"]
    assert weighed["verdict"] == "within-rounding"
    assert weighed["worst"]["digits"] == 0
    assert weighed["worst"]["tolerance"].keys() == {"absolute"}


def test_a_bug_behind_the_printed_digits_is_not_hidden_by_a_difference_that_is_rounding(
    write, weigh
):
    residual = 'volatile double t = 4.9 / x; printf("%g %g\\n", s, t * 10 - 1);'
    write(main_c=program(*SUM, residual))
    answer = weigh("main.c", a="gcc -O2 -DK=1.0", b="gcc -O2 -mfma -DK=1.000000001")
    assert answer["differences"]["count"] == 1
    weighed = answer["significance"]
    assert (weighed["verdict"], weighed["hidden"]) == ("beyond-rounding", 1)
    assert [x["verdict"] for x in weighed["outputs"]] == ["beyond-rounding", "within-rounding"]
    assert weighed["worst"]["digits"] in (14, 15)
    assert 1e-15 < weighed["worst"]["tolerance"]["relative"] < 1e-13


def test_another_constant_is_no_mechanism_of_rounding(write, weigh, fpmatrix, tmp_path):
    body = ["double s = 0;", "for (int i = 1; i < 300; i++) s += K * (1 / (i + x));"]
    write(main_c=program(*body, 'printf("%.17g\\n", s);'))
    sides = ["--a", "gcc -O2 -DK=1.0", "--b", "gcc -O2 -DK=1.000000000001"]
    text = fpmatrix("explain", "main.c", *sides, status=1, cwd=tmp_path).stdout
    assert "cause[" not in text
    assert "times more than rounding moves it, so look for a bug" in text
    assert "first value: main.c:7, execution 1" in text


def test_an_exact_result_is_judged_by_the_rounding_of_b(write, weigh):
    write(main_c=program('printf("%a\\n", x / 49 - 1);'))
    weighed = weigh("main.c", b="gcc -O2 -freciprocal-math")["significance"]
    assert (weighed["verdict"], weighed["worst"]["spread"]) == ("within-rounding", 0)
    assert (weighed["nearer"]["a"], weighed["nearer"]["b"]) == (1, 0)


def test_a_deleted_compensation_is_beyond_rounding(write, weigh):
    loop = (
        "for (int i = 0; i < 100000; i++) { float y = e - c, t = s + y; c = (t - s) - y; s = t; }"
    )
    write(main_c=program("float s = 0, c = 0, e = 4.9 / x;", loop, 'printf("%.9g\\n", s);'))
    answer = weigh("main.c", b="gcc -O2 -ffast-math")
    assert (answer["verdict"], answer["significance"]["verdict"]) == (
        "explained",
        "beyond-rounding",
    )


def test_perturbed_runs_that_crash_or_hang_are_findings(write, weigh):
    body = [
        "volatile double t = x / 490, v = t * 7, w = t * 7, y = t * 7, z = t * 7;",
        "if (v < w) abort();",
        "while (y < z) {}",
        'printf("%a\\n", t * 10 - 1 + E);',
    ]
    write(main_c=program(*body))
    weighed = weigh("main.c", a="gcc -O2 -DE=0", b="gcc -O2 -DE=1e-9")["significance"]
    assert weighed["verdict"] != "within-rounding"
    assert any("Aborted" in finding for finding in weighed["findings"])
    assert any("no end in time" in finding for finding in weighed["findings"])


def test_the_size_of_a_change_in_a_binary_file_is_not_known(write, weigh):
    save = 'FILE *f = fopen("out.bin", "w"); double r[2] = {s}; fwrite(r, 8, 2, f); fclose(f);'
    write(main_c=program(*SUM, save))
    answer = weigh("main.c", a="gcc -O2 -DK=1.0", b="gcc -O2 -DK=1.001")
    assert answer["significance"]["verdict"] == "unknown"


def test_maths_calls_and_x87_add_noise(write, weigh):
    write(main_c=program('printf("%a %La\\n", __builtin_sin(x) + E, (long double)x / 3);'))
    outputs = weigh("main.c", a="gcc -O2 -DE=0", b="gcc -O2 -DE=1e-9")["significance"]["outputs"]
    assert 1e-17 < outputs[0]["spread"] < 2e-16
    assert 1e-19 < outputs[1]["spread"] < 2e-18


@pytest.mark.skipif("avx512vl" not in Path("/proc/cpuinfo").read_text(), reason="no AVX-512")
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_wide_masked_and_converting_instructions_keep_their_meaning(write, weigh, compiler):
    body = [
        "static double a[99]; static float b[99]; double s = 0; int n = 50 + x;",
        "for (int i = 0; i < n; i++) a[i] = i / x, b[i] = a[i] * 0.3;",
        "for (int i = 0; i < n; i++) if (b[i] > 0.2f) a[i] = a[i] * 1.1 + b[i];",
        "for (int i = 0; i < n; i++) s = a[i] * a[i] - s * 0.3;",
        'for (int i = 0; i < n; i++) printf("%a %d\\n", a[i] * a[i] - 0.7 + s, (int)(b[i] * 7));',
    ]
    write(main_c=program(*body))
    build = f"{compiler} -O3 -march=skylake-avx512 -mprefer-vector-width=512 -ffp-contract="
    answer = weigh("main.c", a=build + "off", b=build + "fast")
    assert answer["significance"]["verdict"] == "within-rounding"
    assert " of A," in answer["significance"]["rule"]
    assert "left_out" not in answer["trace"]


def test_equal_builds_and_unsteady_ones_get_a_verdict_too(write, weigh):
    write(
        main_c=program('printf("%a\\n", x);'),
        pid_c=program('printf("%.17g\\n", getpid() / x);', top="int getpid(void);"),
    )
    assert weigh("main.c")["significance"]["verdict"] == "within-rounding"
    answer = weigh("pid.c")
    assert (answer["verdict"], answer["significance"]["verdict"]) == ("nondeterministic", "unknown")


@pytest.mark.parametrize(("seed", "has_bug"), [(5, False), (12, False), (9, True)])
def test_generated_programs(fpmatrix_path, seed, has_bug):
    verdict = try_seed(fpmatrix_path, seed, has_bug).verdict
    assert verdict == ("beyond-rounding" if has_bug else "within-rounding")
