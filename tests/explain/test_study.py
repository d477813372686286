"""`fpmatrix study` on a program with its own main."""

import json
import shlex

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


def test_options_for_kernels_are_refused(write, fpmatrix, tmp_path):
    write(solver_c=program())
    result = fpmatrix("study", "solver.c", "--precision", "f32", status=2, cwd=tmp_path)
    assert "for kernels" in result.stderr
