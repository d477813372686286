import json

import pytest
from explain_check import (
    CORPUS,
    ROOT,
    cases_under,
    claim_faults,
    explain,
    label_faults,
    output_of,
    reason_to_skip,
)

CASES = {case.name: case for case in cases_under(CORPUS)}
FIRST_OF_EACH = [name for name, case in CASES.items() if case.subject.a == case.truth["a"]]
NOT_FROM_A_COMPILER = {"reduced-precision-input", "summation-order"}
# examples/mechanisms/ has the programs for these.
WITHOUT_INSTRUCTIONS = {
    "conditional-source",
    "errno",
    "evaluation-order",
    "rounding-mode",
    "standard-library",
}
# Every mechanism, both languages and both compilers, within the time that the tests may take.
COVERING = [
    "approximate-rsqrt:clang",
    "complex-c-overflow:g++",
    "double-rounding-sum:gcc",
    "excess-overflow:clang",
    "finite-isinf:clang++",
    "fma-discriminant:clang",
    "fma-gcc-clang:g++",
    "fma-in-a:gcc",
    "fma-template-header:g++",
    "fold-sinh:clang",
    "ftz-difference:clang",
    "libmvec-sin:gcc",
    "precision-constant:gcc",
    "reassociation-magic-round:clang",
    "reciprocal-constexpr:clang++",
    "signed-zero-offset:gcc",
    "ub-out-of-range:gcc",
    "ub-type-pun:clang",
    "ub-uninitialised:gcc",
]


def runnable(name):
    if reason := reason_to_skip(CASES[name]):
        pytest.skip(reason)
    return CASES[name]


def test_every_mechanism_has_a_program_for_each_compiler():
    ids = set(json.loads((ROOT / "variants/mechanisms.json").read_text())) - NOT_FROM_A_COMPILER
    ids -= WITHOUT_INSTRUCTIONS
    for compiler in ("gcc", "g++", "clang", "clang++"):
        cases = [case for name, case in CASES.items() if name.endswith(f":{compiler}")]
        assert {each for case in cases for each in case.truth["mechanisms"]} == ids, compiler
    assert {each for name in COVERING for each in CASES[name].truth["mechanisms"]} == ids


@pytest.mark.parametrize("name", FIRST_OF_EACH)
def test_the_label_holds(name):
    case = runnable(name)
    subject, truth = case.subject, case.truth
    output_a = output_of(subject, subject.a)
    started = output_of(subject, subject.a, truth["example_flags"]) != output_a
    assert started == bool(truth["mechanisms"])
    if truth["verdict"] != "undefined-behaviour":
        assert output_of(subject, subject.b, truth["example_fix"]) == output_a


@pytest.mark.parametrize("name", COVERING)
def test_explain_agrees_with_the_label_and_with_a_rebuild(fpmatrix_path, name):
    case = runnable(name)
    answer = explain(fpmatrix_path, case.subject, "--causes-only")
    assert label_faults(case, answer) + claim_faults(case.subject, answer) == []
