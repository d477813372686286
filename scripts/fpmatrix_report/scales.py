"""Axes, marks and lines for the small charts.

A page has some 300 charts, and matplotlib's own ticks cost more than everything else on them. So
a logarithmic scale is a linear one over log10 of the data, and a frame is two paths and its text.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text

from .style import FAINT, GRID, MUTED

Point = tuple[float, float]
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass
class Scale:
    title: str
    low: float
    high: float
    ticks: dict[float, str]

    @property
    def span(self) -> float:
        return self.high - self.low


def log(value: float, least: float = 1e-300, most: float = 1e300) -> float:
    return math.log10(min(max(value, least), most))


def raised(base: int, value: float) -> str:
    return f"{base}" + str(round(math.log(value, base))).translate(_RAISED)


def power(value: float) -> str:
    return f"{value:g}" if 0.01 <= value <= 5000 else raised(10, value)


def log_scale(title: str, logs: Sequence[float], name: Callable[[float], str] = power) -> Scale:
    """Returns a scale that covers all the data, with two to five round ticks."""
    span = max(logs) - min(logs)
    margin = max(0.09 * span, (0.8 - span) / 2)
    low, high = min(logs) - margin, max(logs) + margin
    fine = high - low < 1.9 and (name is not power or -2 <= low < high < 3.7)
    if not fine and math.floor(high) - math.ceil(low) < 1:
        low, high = min(low, math.floor(min(logs)) - 0.05), max(high, math.ceil(max(logs)) + 0.05)
    powers = range(max(math.floor(low), -300), min(math.ceil(high), 300) + 1)
    ticks = [step * 10.0**each for each in powers for step in ((1, 2, 5) if fine else (1,))]
    ticks = [tick for tick in ticks if low <= log(tick) <= high]
    return Scale(title, low, high, {log(t): name(t) for t in ticks[:: 1 + (len(ticks) - 1) // 5]})


def line(axes: Axes, points: Iterable[Point], **look: object) -> None:
    if listed := list(points):
        drawn = Line2D([x for x, _ in listed], [y for _, y in listed])
        drawn.update(look)
        axes.add_artist(drawn)


def marks(axes: Axes, points: Iterable[Point], marker: str, **look: object) -> None:
    line(axes, sorted(set(points)), linestyle="none", marker=marker, **look)


def segments(axes: Axes, ends: Iterable[tuple[Point, Point]], colour: str, **look: object) -> None:
    points = (point for pair in ends for point in (*pair, (math.nan, math.nan)))
    line(axes, points, color=colour, linewidth=0.9, **look)


def label(
    axes: Axes, at: Point, text: str, anchor: str, colour: str = MUTED, turn: int = 0
) -> None:
    """Draws text. `anchor` names the point of the text that goes at `at`, such as "right top"."""
    across, along = anchor.split()
    words = Text(*at, text, color=colour, size=8.5, rotation=turn, clip_on=False)
    words.update({"horizontalalignment": across, "verticalalignment": along})
    axes.add_artist(words)


def frame(axes: Axes, x: Scale, y: Scale, y_anchor: str = "right center") -> None:
    axes.set_axis_off()
    axes.axis((x.low, x.high, y.low, y.high))
    grid = [((at, y.low), (at, y.high)) for at in x.ticks]
    segments(axes, grid + [((x.low, at), (x.high, at)) for at in y.ticks], GRID, zorder=0)
    corner = [(x.low, y.high), (x.low, y.low), (x.high, y.low)]
    line(axes, corner, color=FAINT, linewidth=0.9, clip_on=False, zorder=0)
    for at, text in x.ticks.items():
        label(axes, (at, y.low - 0.025 * y.span), text, "center top")
    for at, text in y.ticks.items():
        label(axes, (x.low - 0.02 * x.span, at), text, y_anchor)
    label(axes, (x.low + x.span / 2, y.low - 0.11 * y.span), x.title, "center top")
    label(axes, (x.low - 0.145 * x.span, y.low + y.span / 2), y.title, "right center", turn=90)
