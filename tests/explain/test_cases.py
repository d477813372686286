"""Programs after public bug reports. Every claim is checked by rebuilding without fpmatrix."""

import explain_check as check
import pytest
from explain.answers import PROGRAMS, needs_fma

CASES = check.cases_under(PROGRAMS / "cases")
pytestmark = needs_fma


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, fpmatrix_path, check_schema):
    if reason := check.reason_to_skip(case):
        pytest.skip(reason)
    answer = check.explain(fpmatrix_path, case.subject)
    check_schema(answer.document)
    assert check.label_faults(case, answer) + check.claim_faults(case.subject, answer) == []
    assert answer.document["builds"] <= 25
    for cause in answer.causes:
        assert not [x for x in cause["flags"] if x.startswith(("-ffast-math", "-Ofast", "-march"))]
        assert not [x for x in cause["fix"]["flags"] if x.startswith("-O")]


def test_the_text_shows_each_cause_with_its_own_output_line_code_and_fix(fpmatrix):
    sides = ["--a", "gcc -O2", "--b", "gcc -O3 -march=haswell -ffast-math"]
    result = fpmatrix("explain", "main.c", *sides, status=1, cwd=PROGRAMS / "cases/two-causes")
    assert "lines of reciprocal: main.c:15" in result.stderr
    parts = {part.split("]")[0]: part for part in result.stdout.split("\ncause[")[1:]}
    expected = {
        "fma-contraction": ["main.c:7", "add -mfma to A", "stdout:1", "+ vfnmadd", "contract=off"],
        "reciprocal": ["main.c:15", "-freciprocal-math", "stdout:2", "- divsd", "+++ b/main.c"],
    }
    assert parts.keys() == expected.keys()
    for mechanism, texts in expected.items():
        assert [text for text in texts if text not in parts[mechanism]] == []
        assert parts[mechanism].count("moves:") == 1
