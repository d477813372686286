"""Renders one finding as Markdown."""

from collections.abc import Iterator

from . import markdown as md
from .findings import FindingView, Line, Step
from .measures import Outputs, Worst
from .study import Json
from .wording import Code, Phrase, Strong, counted, listed

_MOST_DIFF_LINES = 28
_MOST_COLUMNS = 200


def _cut(lines: list[str], most: int) -> list[str]:
    rest = [f"  … {len(lines) - most} more lines"] if len(lines) > most else []
    short = (line if len(line) <= _MOST_COLUMNS else line[:_MOST_COLUMNS] + "…" for line in lines)
    return [*list(short)[:most], *rest]


def _instruction(sign: str, cell: Json) -> str:
    text = cell["text"] + (f" ×{cell['count']}" if cell["count"] > 1 else "")
    return f"{sign}   {text:<28} {', '.join(cell['tags'])}".rstrip()


def _diff_lines(diff: Json) -> Iterator[str]:
    for hunk in diff["hunks"]:
        if not hunk["changed"]:
            continue
        place = f"{hunk['file']}:{hunk['line']}" if hunk["line"] else "no source line"
        yield f"@@ {place} @@ {hunk['source']}"
        if hunk["regrouped"]:
            yield "!   the same operations, grouped differently"
        for row in hunk["rows"]:
            if row["change"] == "same":
                yield _instruction(" ", row["b"])
            else:
                sign, side = ("-", "a") if row["change"] == "removed" else ("+", "b")
                yield _instruction(sign, row[side])


def step_block(step: Step) -> str:
    opening = ["With ", Code(step.flags), ": "] if step.flags else []
    diff = step.diff or {"hunks": []}
    lines = _cut(list(_diff_lines(diff)), _MOST_DIFF_LINES)
    parts = [md.inline([*opening, f"{step.evidence} {step.note}".strip()])]
    if lines:
        parts.append(md.fenced([f"--- {step.without}", f"+++ {step.with_it}", *lines], "diff"))
    if formulas := diff.get("formulas"):
        before = _cut([f"- {line}" for line in formulas["a"]], 6)
        after = _cut([f"+ {line}" for line in formulas["b"]], 6)
        parts += ["What each side computes (`rn` is one rounding):"]
        parts += [md.fenced(before + after, "diff")]
    return md.blocks(*parts)


def _worst_block(worst: Worst) -> str:
    rows = [[each.side, Code(each.decimal), Code(each.hex), each.error] for each in worst.values]
    bits = [f"{value.side:<12} {value.bits}  {value.binary}" for value in worst.values[:2]]
    bits.append(worst.marks.rjust(len(bits[0])).rstrip())
    return md.blocks(
        md.inline([Strong("Worst element."), f" {worst.name}:"]),
        md.table(["", "Decimal", "Hex", "Error"], rows, right=[3]),
        md.fenced(bits),
    )


def _outputs_block(outputs: Outputs) -> str:
    rows = [[place, Code(a[:80]), Code(b[:80])] for place, a, b in outputs.rows[:5]]
    more = outputs.more + len(outputs.rows) - len(rows)
    return md.blocks(
        md.table(["Output", "Baseline", "This result"], rows),
        f"And {more:,} more." if more else "",
    )


def _line(line: Line) -> Phrase:
    source = [" ", Code(line.source[:_MOST_COLUMNS])] if line.source else []
    return [Code(line.place), *source, f" ({line.proof})" if line.proof else ""]


def _facts(view: FindingView) -> Iterator[Phrase]:
    if view.causes:
        others = f" (or {len(view.causes) - 1} other sets)" if len(view.causes) > 2 else ""
        second = [", or ", Code(view.causes[1])] if len(view.causes) == 2 else []
        yield [Strong("Minimal choices:"), " ", Code(view.causes[0]), *second, others]
    if view.lines:
        yield [Strong("Source:"), " ", *listed(map(_line, view.lines), most=2)]
    if view.baseline:
        yield [
            Strong("Seen in:"),
            f" {counted(len(view.variants), 'variant')}, against ",
            Code(view.baseline),
        ]
    if view.reversal:
        yield [Strong("Reversal:"), " the baseline's bits come back with ", Code(view.reversal)]
    if view.fixes:
        yield [
            Strong("Fix:"),
            " ",
            *listed([f"{verb} ", Code(flags)] for verb, flags in view.fixes),
        ]
    yield from ([note] for note in view.notes)
    if view.turn_off:
        ways = ([Code(way), f" ({family})"] for family, way in view.turn_off)
        yield [Strong("To turn it off:"), " ", *listed(ways)]


def finding_block(view: FindingView) -> str:
    return md.blocks(
        f"> {md.inline(view.caveat)}" if view.caveat else "",
        md.bullets(_facts(view)),
        _outputs_block(view.outputs) if view.outputs else "",
        *map(step_block, view.steps),
        *(
            md.blocks(md.inline(about), md.fenced([patch.rstrip("\n")], "diff"))
            for about, patch in view.patches
        ),
        _worst_block(view.worst) if view.worst else "",
        md.table(view.errors[0], view.errors[1:], right=range(1, 5)) if view.errors else "",
        md.fenced([view.reproduce], "sh") if view.reproduce else "",
    )
