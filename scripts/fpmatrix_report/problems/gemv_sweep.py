"""sgemv is up to 14% off, until the layout is changed."""

from collections import Counter

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import markdown as md
from ..log_ticks import name_powers
from ..study import Json
from ..style import BLUE, INK, ORANGE
from ..wording import Code, amount
from .parts import Page, cause_words, variant_table, verdict_words
from .runs import Runs, case_in, joined

_LAYOUTS = {"row": "row-major", "column": "column-major"}
_KERNELS = {"gemv": "Row-major", "strided_dot": "Column-major"}


def _is_mislabelled(point: Json) -> bool:
    return bool(point["told"] != point["stored"])


def _percent(share: float) -> str:
    return f"{amount(100 * share)}%" if share else "0"


def _draw_panel(axes: Axes, points: list[Json]) -> None:
    bounds = {point["n"]: point["first_bound"] for point in points}
    axes.loglog(list(bounds), list(bounds.values()), color=INK, lw=1, label="worst-case bound")
    for wrong, marker, colour, label in (
        (True, "x", ORANGE, "told the wrong layout"),
        (False, ".", BLUE, "told the right layout"),
    ):
        shown = [point for point in points if _is_mislabelled(point) == wrong]
        errors = [point["first_error"] for point in shown]
        axes.plot([point["n"] for point in shown], errors, marker, color=colour, ms=4, label=label)
    name_powers(axes.xaxis, axes.yaxis)


def _sweep_figure(points: list[Json]) -> Figure:
    figure = Figure(figsize=(9, 6.2), layout="constrained")
    figure.suptitle("The first element's relative error", x=0.01, ha="left", weight="bold")
    panels = figure.subplots(2, 2, sharex=True, sharey="row")
    for line, precision in zip(panels, ("f32", "f64"), strict=True):
        for axes, (stored, layout) in zip(line, _LAYOUTS.items(), strict=True):
            _draw_panel(
                axes, [p for p in points if (p["precision"], p["stored"]) == (precision, stored)]
            )
            axes.set_title(f"{precision}, stored {layout}", weight="normal")
    for axes in panels[1]:
        axes.set_xlabel("n")
    figure.legend(*panels[0][0].get_legend_handles_labels(), loc="outside lower right", ncols=3)
    return figure


def _sweep_table(sweep: Json) -> str:
    series: dict[tuple[bool, str, str], list[Json]] = {}
    for point in sweep["points"]:
        key = _is_mislabelled(point), point["precision"], point["library"]
        series.setdefault(key, []).append(point)

    def line(wrong: bool, precision: str, library: str, points: list[Json]) -> list[str]:
        apart = [point["first_apart"] for point in points]
        verdicts = Counter(verdict_words(point["verdict"]) for point in points)
        return [
            "wrong" if wrong else "right",
            precision,
            Code(library),
            f"{_percent(min(apart))} to {_percent(max(apart))}" if max(apart) else "–",
            amount(max(point["verdict"]["normwise_error"] for point in points)),
            "; ".join(f"{words} ({count} of {len(points)})" for words, count in verdicts.items()),
        ]

    return md.table(
        ["Layout told", "Type", "Library", "First element apart", "Largest error", "Verdict"],
        (line(*key, points) for key, points in sorted(series.items())),
    )


def _hidden_words(wrong: list[Json]) -> str:
    hidden = [point for point in wrong if point["first_is_within_bound"]]
    if not hidden:
        return "In this sweep the first element alone was always enough to rule rounding out."
    sizes = sorted({point["n"] for point in hidden})
    named = sum("transposed" in point["verdict"]["hypotheses"] for point in hidden)
    return (
        f"One element is too little. In {len(hidden)} of those calls, at n = "
        f"{', '.join(map(str, sizes))}, the bug left the first element within the worst-case "
        f"rounding bound. From the whole vector, {named} of them were still called transposed."
    )


def _order_table(runs: Runs, kernel: str) -> str:
    case = joined(runs, lambda run: case_in(run["gemv_sweep"], kernel=kernel))
    return variant_table(
        case["rows"],
        {
            f"{_KERNELS[kernel]} order": lambda row: row.get("order", "not recovered"),
            "Cause": cause_words,
        },
    )


def page(runs: Runs) -> Page:
    sweep = runs[0]["gemv_sweep"]
    points = sweep["points"]
    wrong = [point for point in points if _is_mislabelled(point)]
    right = [point for point in points if not _is_mislabelled(point)]
    named = sum("transposed" in point["verdict"]["hypotheses"] for point in wrong)
    rounding = sum(point["verdict"]["kind"] == "rounding" for point in right)
    result = Page(
        title="GEMV sweep: up to 14% apart",
        answer="The sweep was not run: it needs a BLAS, CLBlast or cuBLAS.",
        seen="An OpenCL BLAS `sgemv` was held against the CPU for n from 64 to 13,245, in steps of "
        "about 10%, by the first element alone. They were 0.008% to 14% apart. With the order "
        "changed from row-major to column-major, they were at most 0.00073% apart.",
        reproduction="",
        verdict="",
        fix="Tell the library the layout in which the matrix is stored. Compare the whole vector, "
        "against a bound that grows with n: `fpmatrix compare` with `--op gemv` does both.",
    )
    if not points:
        return result
    sizes = sorted({point["n"] for point in points})
    result.answer = (
        f"A transposed matrix, named in {named} of {len(wrong)} calls with the wrong layout. With "
        f"the right one, {rounding} of {len(right)} results are rounding."
    )
    result.reproduction = md.blocks(
        f"On machine 1: {len(sizes)} sizes from {sizes[0]} to {sizes[-1]:,}, in float and double, "
        "stored in both layouts, with data uniform in [0, 1). The first element is held against "
        f"{md.inline(Code(sweep['compared_with']))}, as in the report. The error and the verdict "
        "are of the whole vector, against the exact result.",
        _sweep_table(sweep),
        md.image("The first element's error against n", "gemv-sweep.png"),
    )
    result.verdict = md.blocks(
        "A matrix read in the other layout is its transpose. On random positive data a row and a "
        "column have nearly the same sum, so the bug's error shrinks as n grows, while the "
        "rounding bound rises to meet it.",
        _hidden_words(wrong),
        "What is left with the right layout is how each library adds. These orders were recovered "
        f"from crafted inputs at n = {sweep['cases'][0]['n']}, and replayed to the bit:",
        *(_order_table(runs, kernel) for kernel in _KERNELS),
    )
    result.figures["gemv-sweep.png"] = _sweep_figure(points)
    return result
