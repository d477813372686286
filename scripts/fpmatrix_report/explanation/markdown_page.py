"""Renders explain.md, which has what the page has, with a table in place of the plot."""

from .. import markdown
from ..wording import Strong, counted
from . import listing, summary
from .html_page import EXCERPTS_UNFOLDED
from .summary import Json


def _excerpt(excerpt: listing.Excerpt) -> str:
    rows = []
    for line in excerpt.lines:
        rows.append(f"{'>' if line.shade or line.marks else ' '}{line.number:6} | {line.text}")
        remarks = line.marks + ([f"effect {line.effect:.1e}"] if line.effect else [])
        below = ([", ".join(remarks)] if remarks else []) + line.instructions
        rows += [f"{'':7} = {text}" for text in below]
    return markdown.blocks(markdown.inline(Strong(excerpt.file)), markdown.fenced(rows))


def markdown_page(answer: Json) -> str:
    excerpts = [_excerpt(excerpt) for excerpt in listing.excerpts(answer)]
    rest = excerpts[EXCERPTS_UNFOLDED:]
    rule = answer.get("significance", {}).get("rule")
    patches = [
        markdown.blocks(
            markdown.inline(fix["patch_summary"]),
            markdown.fenced(fix["patch"].splitlines(), "diff"),
        )
        for fix in (cause["fix"] for cause in answer["causes"])
        if "patch" in fix
    ]
    text = markdown.blocks(
        f"# fpmatrix explain: {markdown.inline(summary.headline(answer))}",
        markdown.bullets(
            [Strong(f"{label}:"), " ", *words] for label, words in summary.short_answers(answer)
        ),
        markdown.section(
            "Outputs",
            markdown.inline(f"The rule: {rule}." if rule else ""),
            markdown.table(summary.OUTPUT_COLUMNS, summary.output_rows(answer), right=(3, 4, 5)),
        ),
        markdown.section(
            "Source",
            "Below a marked line are its instructions: `-` only in A, and `+` only in B.",
            markdown.blocks(
                *excerpts[:EXCERPTS_UNFOLDED],
                markdown.folded(counted(len(rest), "more excerpt"), markdown.blocks(*rest)),
            ),
        ),
        markdown.section("Patch", markdown.blocks(*patches)),
        markdown.section("Notes", markdown.bullets(summary.notes(answer))),
    )
    return text + "\n"
