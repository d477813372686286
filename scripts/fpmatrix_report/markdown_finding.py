"""One finding in Markdown."""

from collections.abc import Iterator

from . import markdown as md
from .findings import ERROR_COLUMNS, FindingView, Step, Worst, variant_count
from .study import Json, Study
from .wording import Code, Phrase, Strong, listed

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


def step_block(study: Study, step: Step) -> str:
    evidence = ["With ", Code(step.flags), ": " + "; ".join(step.evidence or ["other bits"]) + "."]
    diff = study.document["diffs"][step.diff] if step.diff else {"hunks": []}
    lines = _cut(list(_diff_lines(diff)), _MOST_DIFF_LINES)
    parts = [md.inline([*evidence, f" {step.note}".rstrip()])]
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
        md.inline(["The worst element is ", Code(worst.name), ":"]),
        md.table(["", "Decimal", "Hex", "Error"], rows, right=[3]),
        md.fenced(bits),
    )


def _facts(view: FindingView) -> Iterator[Phrase]:
    if view.causes:
        others = f" (or {len(view.causes) - 1} other sets)" if len(view.causes) > 2 else ""
        second = [", or ", Code(view.causes[1])] if len(view.causes) == 2 else []
        yield [Strong("Minimal choices:"), " ", Code(view.causes[0]), *second, others]
    if view.lines:
        yield [Strong("Source:"), " ", *listed((Code(place) for place, _ in view.lines), most=4)]
    if view.baseline:
        yield [Strong("Seen in:"), f" {variant_count(view)}, against ", Code(view.baseline)]
    if view.reversal:
        yield [Strong("Reversal:"), " the baseline's bits come back with ", Code(view.reversal)]
    if view.turn_off:
        ways = ([Code(way), f" ({family})"] for family, way in view.turn_off)
        yield [Strong("To turn it off:"), " ", *listed(ways)]


def finding_block(study: Study, view: FindingView) -> str:
    return md.blocks(
        f"> {md.inline(view.caveat)}" if view.caveat else "",
        md.bullets(_facts(view)),
        *(step_block(study, step) for step in view.steps),
        _worst_block(view.worst) if view.worst else "",
        md.table(ERROR_COLUMNS, view.errors, right=range(1, 5)),
        md.fenced([view.reproduce], "sh") if view.reproduce else "",
    )
