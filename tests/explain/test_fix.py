"""The whole fix, its scope and cost, and what a patch holds for."""

import subprocess

from explain.answers import needs_fma, program

pytestmark = needs_fma
FMA = {"a": "gcc -O2", "b": "gcc -O2 -mfma"}
FUSED = ["volatile double t = 4.9 / x;", 'printf("%a\\n", t * 10 - 1);']


def test_parts_that_work_only_together_are_verified_as_a_whole(write, explain, fpmatrix, tmp_path):
    body = ["volatile double t = 4.9 / x, y = t * 10 - 1;", "y += x / 49 - 1;", 'printf("%a", y);']
    write(main_c=program(*body))
    a, b = "gcc -O2", "gcc -O2 -mfma -freciprocal-math"
    fix = explain("main.c", a=a, b=b)["fix"]["flags"]

    def output(build):
        command = f"{build} main.c -o program && ./program"
        return subprocess.check_output(command, shell=True, cwd=tmp_path)

    assert output(" ".join([b, *fix])) == output(a)
    assert len(fix) == 2
    assert output(a) not in [output(f"{b} {flag}") for flag in fix]
    text = fpmatrix("explain", "main.c", "--a", a, "--b", b, status=1, cwd=tmp_path).stdout
    assert [line for line in text.splitlines() if "(verified" in line] == [
        f"fix: add {' '.join(fix)} to B (verified as a whole)"
    ]


def test_the_fix_has_its_narrowest_scope_and_its_cost(write, explain):
    body = ["usleep(25000);", 'printf("%a %a\\n", inexact(4.9 / x), exact(x));']
    write(
        main_c=program(*body, top="double exact(double), inexact(double); int usleep(unsigned);"),
        exact_c="double exact(double v) { return v * v + 1; }\n",
        inexact_c="double inexact(double v) { return v * 10 - 1; }\n",
    )
    fix = explain("main.c", "exact.c", "inexact.c", **FMA)["fix"]
    assert (fix["flags"], fix["files"]) == (["-ffp-contract=off"], ["inexact.c"])
    assert min(fix["run_time"]["b"], fix["run_time"]["fixed"]) >= 0.025


def test_a_patch_holds_for_any_input_only_if_it_leaves_no_fused_instruction(write, explain):
    write(main_c=program(*FUSED))
    assert explain("main.c", **FMA)["causes"][0]["fix"]["patch_holds_for"] == "any-input"
    write(main_c=program(*FUSED, 'if (argc > 1) printf("%a\\n", t * 30 - 3);'))
    assert explain("main.c", **FMA)["causes"][0]["fix"]["patch_holds_for"] == "this-input"
