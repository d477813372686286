"""Each kind of chart, drawn on axes that the caller supplies.

Logarithmic scales are linear axes over log10 of the data: matplotlib's own make many minor ticks,
which cost more than all the rest when a page has two hundred charts.
"""

import math
from collections.abc import Callable, Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection

from .study import Json, Study, result_label, result_of_variant
from .style import BLUE, FAINT, INK, MUTED, ORANGE, PAPER
from .wording import amount, duration

CAPTIONS = {
    "mechanisms": (
        "How far each mechanism moves a result",
        "Each mark is a finding with one mechanism: its largest gap from the baseline. "
        "Circles are CPU builds, and triangles GPU builds.",
    ),
    "ulp": (
        "Distribution of error",
        "The share of each result's elements by their distance from the exact value. "
        "A is the baseline's result, and ★ the closest to exact.",
    ),
    "growth": (
        "Error against problem size",
        "The largest error over the largest exact output. The dashed line is the first-order "
        "worst case for the source's order of operations.",
    ),
    "tradeoff": (
        "Accuracy against run time",
        "Each result's quickest variant, with its least and greatest time; ticks are the slower "
        "ones. The filled marks on the line are the best trade-offs. Triangles are GPU builds.",
    ),
}

_MOST_ROWS = 12
_LEAST_ULP, _MOST_ULP = 0.1, 1e18
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _log(value: float, least: float = 1e-300, most: float = 1e300) -> float:
    return math.log10(min(max(value, least), most))


def _power(value: float) -> str:
    if 0.01 <= value <= 5000:
        return f"{value:g}"
    return "10" + str(round(math.log10(value))).translate(_RAISED)


def _log_ticks(
    axis: Axis, logs: Sequence[float], name: Callable[[float], str]
) -> tuple[float, float]:
    """Sets up to six round ticks, and returns limits that hold all the data."""
    margin = max(0.09 * (max(logs) - min(logs)), (0.8 - max(logs) + min(logs)) / 2)
    low, high = min(logs) - margin, max(logs) + margin
    powers = range(math.floor(low), math.ceil(high) + 1)
    fine = high - low < 1.9 and (name is duration or -2 <= low < high < 3.7)
    ticks = [
        10.0**power * step
        for power in powers
        for step in ((1, 2, 5) if fine else (1,))
        if abs(power) < 305
    ]
    ticks = [tick for tick in ticks if low <= math.log10(tick) <= high]
    if not ticks:
        low, high = math.floor(low) - 0.05, math.ceil(high) + 0.05
        ticks = [10.0 ** math.ceil(low), 10.0 ** math.floor(high)]
    ticks = ticks[:: math.ceil(len(ticks) / 6)]
    axis.set_ticks([math.log10(tick) for tick in ticks], [name(tick) for tick in ticks])
    return low, high


def _marks(axes: Axes, points: Iterable[tuple[float, float]], marker: str, **look: object) -> None:
    if unique := sorted(set(points)):
        (line,) = axes.plot(*zip(*unique, strict=True), linestyle="none", marker=marker)
        line.update(look)


def _segments(axes: Axes, spans: Iterable[tuple[float, float, float, float]], colour: str) -> None:
    """Many (x0, y0, x1, y1) as one path."""
    xs: list[float] = []
    ys: list[float] = []
    for x0, y0, x1, y1 in spans:
        xs += [x0, x1, math.nan]
        ys += [y0, y1, math.nan]
    axes.plot(xs, ys, color=colour, linewidth=1)


def has_ulp(case: Json) -> bool:
    results = case["results"]
    return bool(case.get("ulp_bin_edges") and results and all("accuracy" in r for r in results))


def _shown_results(case: Json) -> list[int]:
    """The baseline, the closest, and then those that the most variants give."""
    results = case["results"]
    ranked = sorted(
        range(len(results)),
        key=lambda i: (
            i > 0,
            results[i]["id"] != case.get("closest"),
            -len(results[i]["variants"]),
        ),
    )
    return sorted(ranked[:_MOST_ROWS])


def _edge_name(edge: float) -> str:
    if edge < 1000:
        return "½" if edge == 0.5 else f"{edge:g}"
    return "2" + str(round(math.log2(edge))).translate(_RAISED)


def draw_ulp(axes: Axes, study: Study, case: Json) -> None:
    """A histogram for each result, one under another."""
    shown, edges = _shown_results(case), case["ulp_bin_edges"]
    bars, colours, labels = [], [], []
    for row, index in enumerate(shown):
        result = case["results"][index]
        counts = result["accuracy"]["histogram"]
        for left, count in enumerate(counts):
            if count:
                top = -row + max(0.86 * count / sum(counts), 0.012 * len(shown))
                right = left + 0.94
                bars.append([(left + 0.06, -row), (left + 0.06, top), (right, top), (right, -row)])
                colours.append(BLUE if index else INK)
        labels.append(("★ " if result["id"] == case.get("closest") else "") + result_label(index))
    axes.add_collection(PolyCollection(bars, facecolors=colours, linewidths=0), autolim=False)
    axes.xaxis.set_ticks(range(1, len(edges) + 1), [_edge_name(edge) for edge in edges])
    axes.yaxis.set_ticks([-row for row in range(len(shown))], labels, va="bottom")
    axes.set(xlim=(0, len(edges) + 1), ylim=(1 - len(shown), 1), xlabel="error (ULP)")
    total = len(case["results"])
    axes.set_ylabel("result" if total == len(shown) else f"{len(shown)} of {total} results")


def has_growth(case: Json) -> bool:
    return bool(case.get("sweep", {}).get("n")) and any(case["sweep"]["bound"])


def draw_growth(axes: Axes, study: Study, case: Json) -> None:
    sweep, results = case["sweep"], result_of_variant(case)
    xs = [_log(n) for n in sweep["n"]]
    bound = [_log(value) if value else math.nan for value in sweep["bound"]]
    seen, named = list(bound), [("bound", ORANGE, bound)]
    axes.plot(xs, bound, color=ORANGE, linestyle=(0, (4, 2.5)), linewidth=1.5, zorder=3)
    for variant, errors in sweep["errors"].items():
        ys = [_log(error) if error else math.nan for error in errors]
        seen += ys
        result = results[variant]
        if not result["is_baseline"] and result["id"] != case.get("closest"):
            axes.plot(xs, ys, color=FAINT, linewidth=1)
            continue
        colour, marker = (INK, "s") if result["is_baseline"] else (BLUE, "o")
        axes.plot(xs, ys, color=colour, linewidth=1.5, marker=marker, markersize=3.5, zorder=4)
        named.append(("baseline" if result["is_baseline"] else "closest", colour, ys))
    low, high = _log_ticks(axes.yaxis, [y for y in seen if not math.isnan(y)], _power)
    width = max(xs[-1] - xs[0], 1)
    ends = [(ys[-1], name, colour) for name, colour, ys in named if not math.isnan(ys[-1])]
    floor = low
    for y, name, colour in sorted(ends):
        floor = max(y, floor + 0.065 * (high - low))
        axes.text(xs[-1] + 0.03 * width, floor, name, color=colour, va="center", size=8.5)
    axes.xaxis.set_ticks(xs, [f"{n:,}" for n in sweep["n"]])
    axes.set(xlim=(xs[0] - 0.05 * width, xs[-1] + 0.25 * width), ylim=(low, high))
    axes.set(xlabel="problem size n", ylabel="relative error")


def has_tradeoff(case: Json) -> bool:
    return bool(case.get("nanoseconds")) and has_ulp(case)


def draw_tradeoff(axes: Axes, study: Study, case: Json) -> None:
    results, best = result_of_variant(case), case.get("frontier", [])
    times = {name: [_log(t, 1) for t in spread] for name, spread in case["nanoseconds"].items()}
    place = {
        name: (spread[1], _log(results[name]["accuracy"]["max_ulp"], _LEAST_ULP, _MOST_ULP))
        for name, spread in times.items()
    }
    quickest: dict[tuple[str, bool], str] = {}
    for name in sorted(place, key=place.__getitem__):
        quickest.setdefault((results[name]["id"], study.on_gpu(name)), name)
    shown = list(dict.fromkeys([*best, *quickest.values()]))
    left, right = _log_ticks(axes.xaxis, [x for x, _ in place.values()], duration)
    heights = [y for _, y in place.values()]
    low, high = _log_ticks(axes.yaxis, heights, _power)
    tick = 0.012 * (high - low)
    slower = sorted({(round(x, 2), y) for x, y in place.values()})
    _segments(axes, ((x, y - tick, x, y + tick) for x, y in slower), FAINT)
    _segments(axes, ((times[n][0], place[n][1], times[n][2], place[n][1]) for n in shown), MUTED)
    if best:
        xs, ys = zip(*(place[name] for name in best), strict=True)
        axes.plot([*xs, right], [*ys, ys[-1]], color=BLUE, linewidth=1.3, drawstyle="steps-post")
    for marker, on_gpu in (("o", False), ("^", True)):
        names = [name for name in shown if study.on_gpu(name) == on_gpu]
        others = (place[name] for name in names if name not in best)
        _marks(axes, others, marker, color=MUTED, markerfacecolor=PAPER, markersize=4.5)
        _marks(axes, (place[name] for name in names if name in best), marker, color=BLUE, zorder=4)
    labels = {result["id"]: result_label(index) for index, result in enumerate(case["results"])}
    for name in best[:_MOST_ROWS]:
        x, y = place[name]
        label = labels[results[name]["id"]]
        axes.text(x - 0.015 * (right - left), y - tick, label, color=BLUE, ha="right", va="top")
    clipped = f", shown from {amount(_LEAST_ULP)}" if min(heights) == _log(_LEAST_ULP) else ""
    clipped += f", cut at {_power(_MOST_ULP)}" if max(heights) == _log(_MOST_ULP) else ""
    axes.set(xlim=(left, right), ylim=(low, high))
    axes.set(xlabel="time per call (median)", ylabel=f"max error (ULP{clipped})")


def lone_findings(study: Study) -> dict[str, list[Json]]:
    """By mechanism, the confirmed findings that it causes alone and that have a measured size."""
    found: dict[str, list[Json]] = {each["mechanism"]: [] for each in study.summary["mechanisms"]}
    for finding in study.findings:
        alone = len(finding["mechanisms"]) == 1 and finding["status"] == "confirmed"
        if alone and "difference" in study.result_of(finding):
            found[finding["mechanisms"][0]].append(finding)
    return {name: findings for name, findings in found.items() if findings}


def draw_mechanisms(axes: Axes, study: Study, rows: dict[str, list[Json]]) -> None:
    """A strip of marks for each mechanism, and a column for what ULPs cannot measure."""
    beyond = 21.5
    points: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    for row, findings in enumerate(rows.values()):
        for index, finding in enumerate(findings):
            difference = study.result_of(finding)["difference"]
            y = -row + 0.5 * ((0.5 + index * 0.618) % 1 - 0.5)  # Spread, and the same each time.
            xs = [_log(difference["max_ulp"], 1, 1e19)] if difference["max_ulp"] else []
            if difference["flipped_decisions"] or any(difference["classes"].values()):
                xs.append(beyond + 1.6 * ((0.5 + index * 0.414) % 1 - 0.5))
            points[study.on_gpu(finding["variants"][0])] += [(x, y) for x in xs]
    look = {"markeredgecolor": PAPER, "markeredgewidth": 0.4, "alpha": 0.85}
    _marks(axes, points[False], "o", color=BLUE, markersize=5.5, label="CPU", **look)
    _marks(axes, points[True], "^", color=ORANGE, markersize=6.5, label="GPU", **look)
    axes.axvline(19.6, color=FAINT, linewidth=0.8)
    powers = range(0, 19, 3)
    names = [*(_power(10.0**power) for power in powers), "NaN, ∞, ±0\nor a decision"]
    axes.xaxis.set_ticks([*powers, beyond], names)
    axes.yaxis.set_ticks([-row for row in range(len(rows))], [study.titles([n]) for n in rows])
    axes.tick_params(axis="y", labelcolor=INK, labelsize=9.5)
    axes.set(xlim=(-0.5, beyond + 1.9), ylim=(0.4 - len(rows), 0.6))
    axes.set_xlabel("largest gap from the baseline (ULP)")
    axes.spines["left"].set_visible(False)


Chart = tuple[Callable[[Json], bool], Callable[[Axes, Study, Json], None]]
CASE_CHARTS: dict[str, Chart] = {
    "ulp": (has_ulp, draw_ulp),
    "growth": (has_growth, draw_growth),
    "tradeoff": (has_tradeoff, draw_tradeoff),
}
