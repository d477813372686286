"""Draws each kind of chart on axes that the caller supplies."""

import math
import random
from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from .scales import Point, Scale, frame, label, line, log, log_scale, marks, power, raised, segments
from .study import Json, Study, result_label, result_of_variant
from .style import BLUE, FAINT, INK, MUTED, ORANGE, PAPER
from .wording import duration

CAPTIONS = {
    "mechanisms": (
        "How far each mechanism moves a result",
        "Each mark is a confirmed finding with one mechanism: its largest gap from the baseline. "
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
    "speed": (
        "Speed against difference",
        "Each mark is a distinct binary, with the 95% interval of its time. The blue ones are "
        "recommended, and letters name results. A change that is no number is drawn at the top.",
    ),
}

_MOST_ROWS = 8
_LEAST_ULP = 0.1
_LEAST_DIFFERENCE, _NO_DIFFERENCE = 1e-17, 1e-19


def has_ulp(case: Json) -> bool:
    results = case["results"]
    return bool(case.get("ulp_bin_edges") and results and all("accuracy" in r for r in results))


def shown_results(case: Json) -> list[int]:
    """Returns the indices of the results to chart.

    It prefers the baseline, the most accurate and the least accurate, and then the results that the
    most variants give.
    """
    results = case["results"]
    farthest = max(results, key=lambda result: result["accuracy"]["mean_ulp"])
    wanted = (results[0]["id"], case.get("closest"), farthest["id"])
    ranked = sorted(
        range(len(results)),
        key=lambda i: (results[i]["id"] not in wanted, -len(results[i]["variants"])),
    )
    return sorted(ranked[:_MOST_ROWS])


def draw_ulp(axes: Axes, study: Study, case: Json) -> None:
    """Draws a histogram of ULP errors for each result, one under another."""
    shown, edges = shown_results(case), case["ulp_bin_edges"]
    histograms = [case["results"][index]["accuracy"]["histogram"] for index in shown]
    tallest = max(max(counts) / (sum(counts) or 1) for counts in histograms)
    rows: dict[float, str] = {}
    for row, (index, counts) in enumerate(zip(shown, histograms, strict=True)):
        outline: list[Point] = []
        for place, count in enumerate(counts):
            if count:
                top = -row + max(0.85 * count / sum(counts) / tallest, 0.008 * len(shown))
                left, right = place + 0.06, place + 0.94
                outline += [(left, -row), (left, top), (right, top), (right, -row)]
        if outline:
            axes.add_artist(Polygon(outline, facecolor=BLUE if index else INK, linewidth=0))
        closest = case["results"][index]["id"] == case.get("closest")
        rows[-row] = "★ " * closest + result_label(index)
    names: dict[float, str] = {
        place: f"{edge:g}" if edge < 1000 else raised(2, edge)
        for place, edge in enumerate(edges, 1)
    }
    total = len(case["results"])
    title = "result" if total == len(shown) else f"{len(shown)} of {total} results"
    x = Scale("error (ULP)", 0, len(edges) + 1, names)
    frame(axes, x, Scale(title, 1 - len(shown), 1, rows), "right bottom")


def has_growth(case: Json) -> bool:
    return bool(case.get("sweep", {}).get("n")) and any(case["sweep"]["bound"])


def draw_growth(axes: Axes, study: Study, case: Json) -> None:
    sweep, results = case["sweep"], result_of_variant(case)
    xs = [log(n) for n in sweep["n"]]

    def curve(errors: list[float | None]) -> list[Point]:
        return [(x, log(e) if e else math.nan) for x, e in zip(xs, errors, strict=True)]

    named = {("bound", ORANGE): curve(sweep["bound"])}
    line(axes, named["bound", ORANGE], color=ORANGE, linestyle=(0, (4, 2.5)), zorder=3)
    others: list[Point] = []
    for variant, errors in sweep["errors"].items():
        result = results[variant]
        if result["is_baseline"] or result["id"] == case.get("closest"):
            key, marker = (
                (("baseline", INK), "s") if result["is_baseline"] else (("closest", BLUE), "o")
            )
            named[key] = curve(errors)
            line(axes, named[key], color=key[1], marker=marker, markersize=3.5, zorder=4)
        else:
            others += [*curve(errors), (math.nan, math.nan)]
    line(axes, others, color=FAINT, linewidth=1)
    heights = [y for points in (others, *named.values()) for _, y in points if not math.isnan(y)]
    y, width = log_scale("relative error", heights), max(xs[-1] - xs[0], 1)
    ends = [(points[-1][1], *key) for key, points in named.items() if not math.isnan(points[-1][1])]
    height = y.low
    for end, name, colour in sorted(ends):
        height = max(end, height + 0.065 * y.span)
        label(axes, (xs[-1] + 0.03 * width, height), name, "left center", colour)
    ticks = {log(n): f"{n:,}" for n in sweep["n"]}
    frame(axes, Scale("problem size n", xs[0] - 0.05 * width, xs[-1] + 0.26 * width, ticks), y)


def has_tradeoff(case: Json) -> bool:
    return bool(case.get("nanoseconds")) and has_ulp(case)


def draw_tradeoff(axes: Axes, study: Study, case: Json) -> None:
    results, best, times = result_of_variant(case), case.get("frontier", []), case["nanoseconds"]
    errors = {name: results[name]["accuracy"]["max_ulp"] for name in times}
    place = {name: (log(times[name][1], 1), log(errors[name], _LEAST_ULP)) for name in times}
    quickest: dict[tuple[str, bool], str] = {}
    for name in sorted(place, key=place.__getitem__):
        quickest.setdefault((results[name]["id"], study.on_gpu(name)), name)
    shown = list(dict.fromkeys([*best, *quickest.values()]))
    floor = f"; less is drawn at {_LEAST_ULP}" if min(errors.values()) < _LEAST_ULP else ""
    x = log_scale("time per call (median)", [time for time, _ in place.values()], duration)
    y = log_scale(f"max error (ULP{floor})", [error for _, error in place.values()])
    tick = 0.012 * y.span
    slower = sorted({(round(time, 2), error) for time, error in place.values()})
    segments(axes, (((t, e - tick), (t, e + tick)) for t, e in slower), FAINT)
    ranges = ((times[name], place[name][1]) for name in shown)
    segments(axes, (((log(t[0], 1), e), (log(t[2], 1), e)) for t, e in ranges), MUTED, zorder=3)
    steps = [place[name] for name in best]
    steps += [(x.high, error) for _, error in steps[-1:]]
    line(axes, steps, color=BLUE, linewidth=1.1, linestyle=(0, (1, 1.5)), drawstyle="steps-post")
    for marker, on_gpu in (("o", False), ("^", True)):
        names = [name for name in shown if study.on_gpu(name) == on_gpu]
        others = (place[name] for name in names if name not in best)
        marks(axes, others, marker, color=MUTED, markerfacecolor=PAPER, markersize=4.5, zorder=4)
        marks(axes, (place[name] for name in names if name in best), marker, color=BLUE, zorder=5)
    labels = {result["id"]: result_label(index) for index, result in enumerate(case["results"])}
    for name, (time, error) in zip(best[:_MOST_ROWS], steps, strict=False):
        at = (time - 0.015 * x.span, error - tick)
        label(axes, at, labels[results[name]["id"]], "right top", BLUE)
    frame(axes, x, y)


def has_speed(case: Json) -> bool:
    return bool(case.get("is_timed"))


def largest_difference(outputs: Json) -> float:
    """Returns 0 only if no output differs. A NaN, or a change in words, counts as 1."""
    if not outputs["count"]:
        return 0
    return max(abs(float(one.get("relative") or 1)) for one in outputs["worst"])


def draw_speed(axes: Axes, study: Study, case: Json) -> None:
    results, best = result_of_variant(case), study.summary["fastest"]
    chosen = [name for name in (best["identical"], best["within_rounding"]) if name]
    times = {name: variant["time"] for name, variant in study.variants.items() if "time" in variant}

    def difference(name: str) -> float:
        size = largest_difference(results[name]["outputs"])
        return log(size, _LEAST_DIFFERENCE, 1) if size else log(_NO_DIFFERENCE)

    place = {name: (log(time["seconds"] * 1e9), difference(name)) for name, time in times.items()}
    ends = {name: [log(time[end] * 1e9) for end in ("low", "high")] for name, time in times.items()}
    x = log_scale("run time", [point[0] for point in place.values()], duration)
    names: dict[float, str] = {exponent: power(10.0**exponent) for exponent in range(-16, 1, 4)}
    y = Scale("largest relative difference", -20.5, 1, {log(_NO_DIFFERENCE): "none", **names})
    segments(
        axes, (((ends[name][0], h), (ends[name][1], h)) for name, (_, h) in place.items()), FAINT
    )
    others = (point for name, point in place.items() if name not in chosen)
    marks(axes, others, "o", color=MUTED, markerfacecolor=PAPER, markersize=4.5, zorder=4)
    marks(axes, (place[name] for name in chosen), "o", color=BLUE, zorder=5)
    for index, result in enumerate(case["results"][:_MOST_ROWS]):
        if points := sorted(place[name] for name in result["variants"] if name in place):
            label(
                axes, (points[0][0], points[0][1] + 0.6), result_label(index), "center bottom", INK
            )
    frame(axes, x, y)


def lone_findings(study: Study) -> dict[str, list[Json]]:
    """Returns, by mechanism, the confirmed findings with that sole cause and a measured size."""
    found: dict[str, list[Json]] = {each["mechanism"]: [] for each in study.summary["mechanisms"]}
    for finding in study.findings:
        alone = len(finding["mechanisms"]) == 1 and finding["status"] == "confirmed"
        if alone and "difference" in study.result_of(finding):
            found[finding["mechanisms"][0]].append(finding)
    return {name: findings for name, findings in found.items() if findings}


def draw_mechanisms(axes: Axes, study: Study, rows: dict[str, list[Json]]) -> None:
    """Draws a row of marks for each mechanism, and a column for what ULPs cannot measure."""
    edge, beyond, scatter = 20.3, 22.3, random.Random(1)
    points: dict[bool, list[Point]] = {False: [], True: []}
    for row, findings in enumerate(rows.values()):
        for finding in findings:
            difference = study.result_of(finding)["difference"]
            xs = [log(difference["max_ulp"], 1, 1e20)] if difference["max_ulp"] else []
            if difference["flipped_decisions"] or any(difference["classes"].values()):
                xs.append(beyond + scatter.uniform(-1, 1))
            for on_gpu in sorted(set(map(study.on_gpu, finding["variants"]))):
                y = scatter.uniform(0.03, 0.27) * (-1 if on_gpu else 1) - row
                points[on_gpu] += [(x, y) for x in xs]
    look = {"markeredgecolor": PAPER, "markeredgewidth": 0.4, "alpha": 0.85}
    marks(axes, points[False], "o", color=BLUE, markersize=5, label="CPU", **look)
    marks(axes, points[True], "^", color=ORANGE, markersize=6, label="GPU", **look)
    axes.axvline(edge, color=FAINT, linewidth=0.8)
    powers = range(0, 19, 3)
    names = [*(power(10.0**each) for each in powers), "NaN, ∞, ±0\nor a decision"]
    axes.xaxis.set_ticks([*powers, beyond], names)
    axes.yaxis.set_ticks([-row for row in range(len(rows))], [study.titles([n]) for n in rows])
    axes.tick_params(axis="y", labelcolor=INK, labelsize=9)
    axes.set(xlim=(-0.5, beyond + 2), ylim=(0.4 - len(rows), 0.6))
    axes.set_xlabel("largest gap from the baseline (ULP)")
    axes.spines["left"].set_visible(False)


Chart = tuple[Callable[[Json], bool], Callable[[Axes, Study, Json], None]]
CASE_CHARTS: dict[str, Chart] = {
    "ulp": (has_ulp, draw_ulp),
    "growth": (has_growth, draw_growth),
    "tradeoff": (has_tradeoff, draw_tradeoff),
    "speed": (has_speed, draw_speed),
}
