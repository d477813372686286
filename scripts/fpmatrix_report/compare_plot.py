"""Draws the JSON of `fpmatrix compare`: what its --plot runs."""

import argparse
import io
import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .files import ReportError, exit_status, write_files
from .log_ticks import name_powers
from .style import BLUE, GRID, INK, MUTED, ORANGE, figure_style

Json = dict[str, Any]

_AGREEMENT = {
    "identical": "Identical",
    "same-digits": "The same to the digits printed",
    "within-tolerance": "The same within the tolerance",
}
_TEXT_DIFFERENCES = {"differing": "differing in the text", "ignored": "ignored in the text"}


def _draw_ulps(axes: Axes, answer: Json) -> None:
    difference = answer["difference"]
    edges = difference["ulp"]["bin_edges"]
    names = [f"{edge:g}" if edge < 1000 else f"2^{int(edge).bit_length() - 1}" for edge in edges]
    labels = ["0", *(f"≤{name}" for name in names), "more"]
    counts = [difference["numbers"] - difference["differing"], *difference["ulp"]["histogram"]]
    if special := sum(difference["classes"].values()):
        labels.append("NaN, ∞, ±0")
        counts.append(special)
    bars = axes.bar(labels, counts, color=[BLUE] + [ORANGE] * (len(counts) - 1), log=True)
    axes.bar_label(bars, [f"{count:,}" if count else "" for count in counts], fontsize=7.5)
    axes.set_ylim(0.6, 4 * max(*counts, 3))
    name_powers(axes.yaxis)
    axes.tick_params("x", labelrotation=45)
    axes.grid(False, axis="x")
    axes.set(title="How far apart", xlabel=f"ULPs of {answer['precision']}", ylabel="numbers")


def _draw_map(axes: Axes, answer: Json) -> None:
    bits = answer["difference"]["agreeing_bits"]
    cells, width, full = bits["map"], bits["map_columns"], len(bits["histogram"]) - 1
    rows, columns = answer["rows"], answer["columns"]
    label = "agreeing bits" + (" (fewest nearby)" if len(cells) < rows * columns else "")
    axes.set_title("Where they differ")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    if columns == 1:
        places = [k * rows // len(cells) for k in range(len(cells))]
        axes.plot(places, cells, "o", color=ORANGE, markersize=3)
        axes.axhline(full, color=MUTED, linewidth=0.8)
        axes.set(xlabel="element", ylabel=label, ylim=(-1, full + 1))
        return
    image = axes.imshow(
        [cells[start : start + width] for start in range(0, len(cells), width)],
        cmap=LinearSegmentedColormap.from_list("bits", [INK, ORANGE, "#f3d3a5", GRID]),
        vmin=0,
        vmax=full,
        extent=(-0.5, columns - 0.5, rows - 0.5, -0.5),
        aspect="auto",
        interpolation="nearest",
    )
    axes.grid(False)
    axes.set(xlabel="column", ylabel="row")
    axes.figure.colorbar(image, ax=axes, label=label)


def _verdict_words(side: Json) -> str:
    if side["verdict"] == "rounding":
        words = f"rounding in {side['precision']}"
    elif side["verdict"] == "lower-precision":
        about = "about " if side["bits_estimated"] else ""
        words = f"lower precision, {about}{side['significand_bits']} bits"
    else:
        words = "not rounding"
    return words + (f" ({', '.join(side['hypotheses'])})" if side["hypotheses"] else "")


def _draw_errors(axes: Axes, letter: str, side: Json) -> None:
    """Draws errors as fractions of the worst-case bound, clamped to the edges of the scale."""
    profile = side["profile"]
    places = [point["output"] for point in profile]

    def shares(key: str) -> list[float]:
        return [
            1e9
            if p[key] is None
            else min(max(p[key] / (p["worst_case_bound"] or 1e308), 1e-6), 1e9)
            for p in profile
        ]

    colour = BLUE if side["verdict"] == "rounding" else ORANGE
    axes.axhline(1, color=INK, linewidth=1, label="worst-case bound")
    style = "--" if len(places) > 1 else "_"
    axes.plot(places, shares("probabilistic_bound"), style, color=MUTED, label="probabilistic")
    axes.plot(places, shares("error"), "o", color=colour, markersize=3)
    axes.set_yscale("log")
    name_powers(axes.yaxis)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.set_title(textwrap.fill(f"{letter}: {_verdict_words(side)}", 60), fontsize=9)
    nearby = " (worst nearby)" if len(profile) < side["outputs"] else ""
    axes.set(xlabel="output", ylabel=f"error / bound{nearby}")


def _heading(answer: Json) -> str:
    difference = answer["difference"]
    a, b = (Path(side["file"]).name for side in answer["sides"])
    found = _AGREEMENT.get(
        answer["agreement"], f"{difference['differing']:,} of {difference['numbers']:,} differ"
    )
    remarks = [
        f"{differences['count']:,} {words}"
        for key, words in _TEXT_DIFFERENCES.items()
        if (differences := answer.get("text", {}).get(key)) and differences["count"]
    ]
    facts = "; ".join(
        [found, *remarks, *(pattern["description"] for pattern in answer["patterns"])]
    )
    return "\n".join(textwrap.fill(line, 100) for line in (f"A = {a}, B = {b}", facts))


def draw(answer: Json) -> Figure:
    judged = "operation" in answer
    figure = Figure(figsize=(9.6, 7 if judged else 3.9), layout="constrained")
    figure.suptitle(_heading(answer), x=0.01, ha="left", fontsize=11)
    grid = figure.add_gridspec(1 + judged, 2)
    _draw_ulps(figure.add_subplot(grid[0, 0]), answer)
    _draw_map(figure.add_subplot(grid[0, 1]), answer)
    if judged:
        first = figure.add_subplot(grid[1, 0])
        _draw_errors(first, "A", answer["sides"][0])
        _draw_errors(figure.add_subplot(grid[1, 1], sharey=first), "B", answer["sides"][1])
        first.set_ylim(top=10 * first.get_ylim()[1])
        first.legend(loc="upper left", ncols=2)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(prog="fpmatrix_report.compare_plot", description=__doc__)
    parser.add_argument("answer", type=Path, help="what `fpmatrix compare --json` printed")
    parser.add_argument("picture", type=Path, help="a .png, .svg or .pdf file to write")
    options = parser.parse_args()
    picture = io.BytesIO()
    with figure_style():
        try:
            figure = draw(json.loads(options.answer.read_bytes()))
        except (ValueError, KeyError, TypeError) as error:
            raise ReportError(f"{options.answer}: not compare's JSON: {error}") from error
        figure.savefig(picture, format=options.picture.suffix[1:].lower(), dpi=150)
    write_files(options.picture.parent, {options.picture.name: picture.getvalue()})


if __name__ == "__main__":
    sys.exit(exit_status(main))
