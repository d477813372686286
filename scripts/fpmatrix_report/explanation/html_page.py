"""Renders explain.html, which needs no other file."""

from ..templates import assets_text, render
from . import listing, plot, summary
from .summary import Json

EXCERPTS_UNFOLDED = 8


def html_page(answer: Json) -> str:
    excerpts = listing.excerpts(answer)
    return render(
        "explain.html",
        headline=summary.headline(answer),
        verdict=answer["verdict"],
        answers=summary.short_answers(answer),
        rule=answer.get("significance", {}).get("rule"),
        plot=plot.plot(answer),
        frame=plot,
        columns=summary.OUTPUT_COLUMNS,
        rows=summary.output_rows(answer),
        excerpts=excerpts[:EXCERPTS_UNFOLDED],
        folded_excerpts=excerpts[EXCERPTS_UNFOLDED:],
        patches=[cause["fix"] for cause in answer["causes"] if "patch" in cause["fix"]],
        notes=summary.notes(answer),
        styles=assets_text(("page.css", "explain.css")),
    )
