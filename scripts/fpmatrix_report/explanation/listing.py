"""Joins the source excerpts of an answer with each line's effect, marks and instruction diff."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath

from .summary import Json

_TRACE_MARKS = {
    "first_value": "first value",
    "first_decision": "first decision",
    "growth": "most growth",
}
_SIGNS = {"removed": "-", "added": "+"}


@dataclass
class SourceLine:
    number: int
    text: str
    effect: float | None = None
    # 0 for a line that is not blamed, and up to 1 for the largest effect.
    shade: float = 0
    marks: list[str] = field(default_factory=list)
    # The instructions that only A has start with "-", and those that only B has with "+".
    instructions: list[str] = field(default_factory=list)


@dataclass
class Excerpt:
    file: str
    lines: list[SourceLine]

    @property
    def rank(self) -> tuple[bool, float]:
        is_traced = any(mark in _TRACE_MARKS.values() for x in self.lines for mark in x.marks)
        return is_traced, max(line.shade for line in self.lines)


def _changed_instructions(hunk: Json) -> list[str]:
    cells = [
        (_SIGNS[row["change"]], row.get("a") or row["b"])
        for row in hunk["rows"]
        if row["change"] in _SIGNS
    ]
    return [
        f"{sign} {cell['text']}" + (f"  (x{cell['count']})" if cell["count"] > 1 else "")
        for sign, cell in cells
    ]


def _shade(effect: float | None, effects: list[float]) -> float:
    """Spreads the effects over the shades on a logarithmic scale."""
    faintest = 0.25
    if not effects:
        return 1
    if not effect:
        return faintest / 2
    span = math.log(max(effects) / min(effects))
    return faintest + (1 - faintest) * (math.log(effect / min(effects)) / span if span else 1)


def excerpts(answer: Json) -> list[Excerpt]:
    """Returns the excerpts, with those of the trace and of the largest effects first."""
    found = [
        Excerpt(
            x["file"], [SourceLine(x["first_line"] + k, text) for k, text in enumerate(x["lines"])]
        )
        for x in answer.get("excerpts", ())
    ]
    lines = {(excerpt.file, line.number): line for excerpt in found for line in excerpt.lines}
    by_name = defaultdict(list)
    for (file, number), line in lines.items():
        by_name[PurePath(file).name, number].append((file, line))
    for cause in answer["causes"]:
        effects = [blamed["effect"] for blamed in cause["lines"] if blamed.get("effect")]
        for blamed in cause["lines"]:
            if shown := lines.get((blamed["file"], blamed["line"])):
                shown.effect = blamed.get("effect", shown.effect)
                shown.shade = max(shown.shade, _shade(blamed.get("effect"), effects))
                if not blamed["confirmed"]:
                    shown.marks.append("suspected")
                elif len(answer["causes"]) > 1:
                    shown.marks.append(cause["mechanism"])
        for hunk in cause["instructions"]["hunks"]:
            candidates = by_name[PurePath(hunk["file"]).name, hunk["line"]]
            for file, line in candidates:
                if len(candidates) == 1 or hunk["file"].endswith(file):
                    line.instructions += _changed_instructions(hunk)
    for key, mark in _TRACE_MARKS.items():
        point = answer.get("trace", {}).get(key)
        if point and (shown := lines.get((point["file"], point["line"]))):
            shown.marks.append(mark)
    return sorted(found, key=lambda excerpt: excerpt.rank, reverse=True)
