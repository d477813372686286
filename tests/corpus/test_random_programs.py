from dataclasses import replace

import pytest
from explain_check import CORPUS, Answer, claim_faults, label_faults, load_cases, output_of
from explain_generator import generate
from explain_random import output_with_strict_lines, score, write_subject

DIFFERING_SEEDS = [2, 4]


def test_a_seed_gives_one_program():
    assert generate(7) == generate(7) != generate(11)


@pytest.mark.parametrize("seed", DIFFERING_SEEDS)
def test_the_check_of_lines_spans_both_builds(tmp_path, seed):
    program = generate(seed)
    subject = write_subject(program, tmp_path)
    every_line = set(range(len(program.lines) + 1))
    assert output_with_strict_lines(program, subject, set()) == output_of(subject, subject.b)
    assert output_with_strict_lines(program, subject, every_line) == output_of(subject, subject.a)


def test_the_checker_refutes_false_claims():
    case = load_cases(CORPUS / "signed-zero-offset")[0]
    cause = {
        "mechanism": "reciprocal",
        "confirmed": True,
        "flags": ["-fno-signed-zeros", "-freciprocal-math"],
        "lines": [{"file": "main.c", "line": 10, "confirmed": True}],
        "fix": {"flags": ["-fno-reciprocal-math"], "patch": "no diff"},
    }
    answer = Answer({"verdict": "explained", "causes": [cause]}, 1, 0, 0)
    assert label_faults(case, answer) == [
        "mechanisms ['reciprocal']",
        "reciprocal at ['main.c:10']",
    ]
    faults = claim_faults(case.subject, answer)
    for fault, words in zip(
        faults, ["not needed", "does not print", "does not apply"], strict=True
    ):
        assert words in fault
    assert label_faults(case, replace(answer, status=0))[0].startswith("verdict")


@pytest.mark.parametrize("seed", DIFFERING_SEEDS)
def test_explain_finds_the_line(fpmatrix_path, tmp_path, seed):
    found = score(fpmatrix_path, seed, tmp_path)
    if found is None:
        pytest.skip("the two builds agree here")
    assert (found.has_line, found.faults) == (True, [])
