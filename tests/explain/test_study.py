"""`fpmatrix study` on a program with its own main."""

import csv
import json
import os
import shlex
import subprocess

from explain.answers import blame, needs_fma, program

BODY = [
    'double n; if (fscanf(fopen(argv[1], "r"), "%lf", &n) != 1) return 1;',
    'printf("%a\\n", n / 49);',
    'printf("%a\\n", n * y - 4.9);',
    'printf("elapsed %ld us\\n", (long)clock());',
]


@needs_fma
def test_each_distinct_result_is_explained(write, fpmatrix, check_schema, tmp_path):
    write(solver_c=program(*BODY, top="volatile double y = 0.1;"), input_dat="49")

    def study(*arguments):
        fpmatrix("study", "--no-report", *arguments, cwd=tmp_path)
        return json.loads((tmp_path / "fpmatrix-results/results.json").read_text())

    options = ["--matrix", "quick", "--compiler", "gcc", "--axis", "fpmath=sse"]
    results = study("solver.c", *options, "--", "input.dat")
    check_schema(results, "results")
    assert {variant["status"] for variant in results["variants"]} == {"ran"}
    [case] = results["cases"]
    assert [result["outputs"]["count"] for result in case["results"]] == [0, 1, 1]
    assert case["effects"][results["compilers"][0]["id"]]["ftz=on"][0] == "no-effect"
    blamed = {}
    for finding in results["findings"]:
        check_schema(finding["explanation"])
        assert finding["status"] == "confirmed"
        assert finding["experiments"][0]["diff"] in results["diffs"]
        blamed |= blame(finding["explanation"])
    assert blamed == {"reciprocal": ["solver.c:7"], "fma-contraction": ["solver.c:8"]}

    first = results["findings"][0]
    again = study(*shlex.split(first["reproduce"])[2:])
    assert [finding["mechanisms"] for finding in again["findings"]] == [first["mechanisms"]]


def test_each_language_gets_its_own_standard(write, fpmatrix, tmp_path):
    write(
        main_cpp='#include <cstdio>\n#include <numbers>\nextern "C" double part(double);\n'
        'int main() { std::printf("%a\\n", part(49 * int(std::numbers::sqrt2))); }\n',
        part_c="#if __STDC_VERSION__ == 199901L\ndouble part(double x) { return x / 49; }\n#endif",
    )
    study = ["study", "main.cpp", "part.c", "--no-report"]
    study += ["--variant", "gcc,opt=O1,reciprocal-math=on"]
    fpmatrix(*study, "--std", "c++20", "--std", "gnu99", cwd=tmp_path)
    [finding] = json.loads((tmp_path / "fpmatrix-results/results.json").read_text())["findings"]
    assert blame(finding["explanation"]) == {"reciprocal": ["part.c:2"]}
    assert "--std c++20 --std gnu99" in finding["reproduce"]
    refused = fpmatrix(*study, "--std", "f2008", status=2, cwd=tmp_path)
    assert "--std f2008 is not a standard of any source" in refused.stderr


def test_lines_unlike_the_baselines_are_told_apart_by_their_numbers(write, fpmatrix, tmp_path):
    body = ["#if __FINITE_MATH_ONLY__", 'puts("stalled at 1e-3");', "#elif __OPTIMIZE__"]
    write(solver_c=program(*body, 'puts("stalled at 7e9");', "#else", 'puts("done");', "#endif"))
    variants = ["--variant", "gcc,opt=O1", "--variant", "gcc,opt=O1,finite-math=on"]
    fpmatrix("study", "solver.c", *variants, "--no-explain", "--no-report", cwd=tmp_path)
    [case] = json.loads((tmp_path / "fpmatrix-results/results.json").read_text())["cases"]
    assert len(case["results"]) == 3


def test_a_crash_has_one_row_in_the_spreadsheet(write, fpmatrix, tmp_path):
    write(solver_c=program("#if __OPTIMIZE__", "__builtin_trap();", "#endif"))
    fpmatrix("study", "solver.c", "--variant", "gcc,opt=O1", "--no-explain", cwd=tmp_path)
    with (tmp_path / "fpmatrix-results/variants.csv").open() as table:
        assert [row["status"] for row in csv.DictReader(table)] == ["ran", "crashed"]


def test_a_wait_for_standard_input_can_be_interrupted(write, fpmatrix_path, tmp_path):
    write(solver_c=program())
    os.mkfifo(tmp_path / "pipe")
    command = [fpmatrix_path, "study", "solver.c", "--stdin", "pipe"]
    with subprocess.Popen(command, cwd=tmp_path) as study, (tmp_path / "pipe").open("w"):
        study.terminate()
        assert study.wait(60) != 0


def test_options_for_kernels_are_refused(write, fpmatrix, tmp_path):
    write(solver_c=program())
    result = fpmatrix("study", "solver.c", "--precision", "f32", status=2, cwd=tmp_path)
    assert "for kernels" in result.stderr
