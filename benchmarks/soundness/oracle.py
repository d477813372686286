"""Judges an answer. It uses its own rebuilds and the generator's knowledge, and not fpmatrix."""

from collections.abc import Iterator
from dataclasses import dataclass

from . import expression_claims, planted_claims
from .answer import Answer
from .fix_claims import fix_faults, selected
from .program import UNDEFINED
from .rebuild import TIMING, Rebuilder


@dataclass(frozen=True)
class Judgement:
    false_claims: list[str]
    # Why a difference does not count as explained to a line, though nothing false was said.
    omissions: list[str]


def verdict_faults(builds: Rebuilder, answer: Answer) -> Iterator[str]:
    a, b, verdict = builds.side("a"), builds.side("b"), answer.verdict
    if (answer.status == 0) != (verdict == "identical"):
        yield f"verdict: {verdict} with exit status {answer.status}"
    if verdict == "identical" and a != b:
        streams = sorted(name for name in a | b if a.get(name) != b.get(name))
        yield f"verdict: identical, but {' and '.join(streams)} differs"
    elif verdict != "identical" and a == b:
        yield f"verdict: {verdict}, but the builds agree"
    elif verdict in (UNDEFINED, "nondeterministic") and not builds.program.is_undefined:
        yield f"verdict: {verdict}, but the program is well defined and repeatable"


def masking_faults(builds: Rebuilder, answer: Answer) -> Iterator[str]:
    for place in answer.document["masked"]["first"]:
        a, b = (selected(builds.side(side), [place])[0] for side in "ab")
        if a != b and TIMING not in "".join(a) and not builds.program.is_undefined:
            yield f"masked: `{' '.join(a)}` is a steady result that differs"


def judge(builds: Rebuilder, answer: Answer) -> Judgement:
    false_claims = list(verdict_faults(builds, answer))
    if answer.changed_sources:
        false_claims.append("sources: explain changed the program's folder")
    if builds.side("a") == builds.side("b"):
        return Judgement(false_claims, [])
    if answer.verdict == "identical":
        return Judgement(false_claims, ["the verdict is identical"])
    claims = expression_claims if builds.program.expressions else planted_claims
    false_claims += masking_faults(builds, answer)
    false_claims += claims.cause_faults(builds, answer)
    false_claims += fix_faults(builds, answer)
    if answer.verdict != (UNDEFINED if builds.program.is_undefined else "explained"):
        return Judgement(false_claims, [f"the verdict is {answer.verdict}"])
    return Judgement(false_claims, list(claims.omissions(builds, answer)))
