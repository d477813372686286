"""A slice of the soundness campaign, and proof that its oracle refutes false answers."""

import difflib
import itertools
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from explain_check import CORPUS, claim_faults, label_faults, load_cases
from explain_check import Answer as CaseAnswer
from soundness.__main__ import main
from soundness.answer import Answer
from soundness.expression_claims import output_with_strict_lines
from soundness.generator import generate
from soundness.kinds import KINDS, kind_of
from soundness.log import append_to_log, read_log
from soundness.oracle import judge
from soundness.rebuild import Rebuilder
from soundness.trial import Record, try_seed

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["gcc", "clang", "gfortran"]))
    or "fma" not in Path("/proc/cpuinfo").read_text().split(),
    reason="the programs need gcc, clang, gfortran and a processor with FMA",
)

SLICE = [
    "none",
    "fma-contraction",
    "either",
    "type-punning",
]


def seeds_of(kind):
    return (seed for seed in itertools.count() if kind_of(seed) == kind)


def first_program(kind, condition):
    return next(filter(condition, map(generate, seeds_of(kind))))


def cause(mechanism, *places, **fix):
    return {
        "mechanism": mechanism,
        "side": "b",
        "confirmed": True,
        "flags": [],
        "outputs": {"first": []},
        "lines": [{"file": file, "line": line, "confirmed": True} for file, line in places],
        "fix": {"flags": [], **fix},
    }


def answer(*causes, verdict="explained", patch="", **more):
    document = {"verdict": verdict, "causes": list(causes), "masked": {"first": []}, **more}
    return Answer(document, int(verdict != "identical"), patch)


def refuted(builds, doctored):
    return [claim.split(":")[0] for claim in judge(builds, doctored).false_claims]


def prepending_patch(program, line):
    old = program.files["main.c"].splitlines(keepends=True)
    return "".join(difflib.unified_diff(old, [line + "\n", *old], "a/main.c", "b/main.c"))


@pytest.fixture(scope="module")
def fused(tmp_path_factory):
    """One C file with a fused line that matters, and one that never runs."""
    program = first_program(
        "fma-contraction",
        lambda p: (p.b, list(p.files), p.decoys) == ("gcc -O2 -mfma", ["main.c"], ("never-runs",)),
    )
    return Rebuilder(program, tmp_path_factory.mktemp("fused"))


@pytest.mark.parametrize("kind", SLICE)
def test_explain_makes_no_false_claim_and_finds_the_line(fpmatrix_path, kind):
    record = try_seed(fpmatrix_path, next(seeds_of(kind)))
    assert record.problems == []
    assert record.is_explained == (kind != "none")


def test_a_seed_gives_one_program():
    assert generate(7) == generate(7) != generate(11)


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"expressions", *SLICE}))
def test_the_planted_causes_take_effect(kind):
    record = try_seed(None, next(seeds_of(kind)))
    assert (record.differs, record.dormant, record.problems) == (True, [], [])


def test_a_true_answer_is_accepted(fused):
    patch = prepending_patch(fused.program, '#pragma GCC optimize("fp-contract=off")')
    found = cause("fma-contraction", *fused.program.causes[0].lines, patch=patch)
    judgement = judge(fused, answer(found, patch=patch, fix={"flags": ["-ffp-contract=off"]}))
    assert (judgement.false_claims, judgement.omissions) == ([], [])


@pytest.mark.parametrize("verdict", ["identical", "undefined-behaviour", "nondeterministic"])
def test_a_false_verdict_is_refuted(fused, verdict):
    assert refuted(fused, answer(verdict=verdict)) == ["verdict"]


@pytest.mark.parametrize("decoy", ["stderr", "unnamed-file", "timestamp", "checksum"])
def test_a_hidden_difference_is_not_identical(tmp_path, decoy):
    program = first_program("reciprocal", lambda p: decoy in p.decoys and "gcc" in p.b)
    assert refuted(Rebuilder(program, tmp_path), answer(verdict="identical")) == ["verdict"]


def test_a_timing_is_no_difference(tmp_path):
    builds = Rebuilder(first_program("none", lambda p: "unlabelled-timing" in p.decoys), tmp_path)
    assert refuted(builds, answer(verdict="identical")) == []
    assert refuted(builds, answer(verdict="unexplained")) == ["verdict"]


def test_a_masked_result_is_refuted(fused):
    places = [{"stream": "stdout", "line": line} for line in (1, 2, 3)]
    assert refuted(fused, answer(masked={"first": places})) == ["masked"]


@pytest.mark.parametrize("mechanism", ["constant-folding", "reciprocal"])
def test_a_false_mechanism_is_refuted(fused, mechanism):
    assert refuted(fused, answer(cause(mechanism, *fused.program.causes[0].lines))) == ["mechanism"]


def test_a_line_that_never_runs_is_refuted(fused):
    lines = fused.program.files["main.c"].splitlines()
    decoy = next(number for number, line in enumerate(lines, 1) if line.endswith("/ 3;"))
    assert refuted(fused, answer(cause("fma-contraction", ("main.c", decoy)))) == ["line"]


def test_false_fixes_are_refuted(fused):
    idle = prepending_patch(fused.program, "int unused;")
    assert refuted(fused, answer(fix={"flags": ["-fno-reciprocal-math"]})) == ["fix"]
    assert refuted(fused, answer(fix={"flags": ["-mno-fma"], "files": ["other.c"]})) == ["fix"]
    assert refuted(fused, answer(agreement={"a": [], "b": []})) == ["fix"]
    assert refuted(fused, answer(cause("fma-contraction", patch="no diff"))) == ["fix"]
    assert refuted(fused, answer(cause("fma-contraction", patch=idle))) == ["patch"]
    assert refuted(fused, answer(cause("fma-contraction"), patch=idle)) == ["patch"]


def test_either_of_two_causes_needs_both_named(tmp_path):
    builds = Rebuilder(first_program("either", lambda p: p.b.startswith("gcc")), tmp_path)
    both = [cause(each.mechanisms[0], *each.lines) for each in builds.program.causes]
    assert judge(builds, answer(*both)).omissions == []
    assert len(judge(builds, answer(both[0])).omissions) == 1


def test_random_expressions_are_judged_by_experiment(tmp_path):
    candidates = (Rebuilder(generate(seed), tmp_path) for seed in seeds_of("expressions"))
    in_c = (each for each in candidates if each.program.a.startswith("gcc"))
    builds = next(each for each in in_c if each.side("a") != each.side("b"))
    every_line = range(len(builds.program.expressions.lines) + 1)
    assert output_with_strict_lines(builds, set(every_line)) == builds.side("a")
    assert refuted(builds, answer(cause("fma-contraction", ("main.c", 1)))) == ["mechanism", "line"]


def test_a_log_is_resumed_and_sets_the_exit_status(tmp_path, capsys):
    log = tmp_path / "log.jsonl"
    good = Record(0, kind_of(0), "gcc", "gcc -mfma", [], differs=True, verdict="explained")
    log.write_text('{"seed": 1, "ki')
    append_to_log(log, good)
    assert read_log(log) == {0: good}
    assert main([shutil.which("false"), "--count", "1", "--log", str(log)]) == 0
    append_to_log(log, replace(good, omissions=["no line"]))
    assert main(["--summarise", "--log", str(log)]) == 1
    append_to_log(log, replace(good, differs=False, false_claims=["verdict: wrong"]))
    assert main(["--summarise", "--log", str(log)]) == 1
    assert f"0 {good.kind}: verdict: wrong" in capsys.readouterr().out


def test_the_corpus_checker_refutes_false_claims():
    case = load_cases(CORPUS / "signed-zero-offset")[0]
    found = cause("reciprocal", ("main.c", 10), flags=["-fno-reciprocal-math"], patch="no diff")
    found["flags"] = ["-fno-signed-zeros", "-freciprocal-math"]
    doctored = CaseAnswer({"verdict": "explained", "causes": [found]}, 1, 0, 0)
    assert label_faults(case, doctored) == [
        "mechanisms ['reciprocal']",
        "reciprocal at ['main.c:10']",
    ]
    faults = claim_faults(case.subject, doctored)
    for fault, words in zip(
        faults, ["not needed", "does not print", "does not apply"], strict=True
    ):
        assert words in fault
    assert label_faults(case, replace(doctored, status=0))[0].startswith("verdict")
