"""Lays out the plot of each output's difference against its noise. The template draws it."""

import math
from dataclasses import dataclass

from .summary import Json, place

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 1100, 300, 56, 12, 28
WITHIN_SPREADS = 5
# An output with no difference, or with no spread, is drawn on a row of its own below the scale.
ZERO_ROW = 22


@dataclass
class Column:
    x: float
    width: float
    difference_y: float
    spread_y: float
    band_y: float
    verdict: str
    title: str


@dataclass
class Plot:
    columns: list[Column]
    y_ticks: list[tuple[float, str]]
    x_ticks: list[tuple[float, str]]
    floor: float = HEIGHT - BOTTOM


def plot(answer: Json) -> Plot | None:
    outputs = [x for x in answer.get("significance", {}).get("outputs", ()) if "spread" in x]

    def relative(output: Json, key: str) -> float:
        size = max(abs(output["value"]), output["difference"], output["spread"])
        return float(output[key] / (size or 1))

    sizes = [
        size for x in outputs for key in ("difference", "spread") if (size := relative(x, key))
    ]
    if not sizes:
        return None
    low = math.floor(math.log10(min(sizes)))
    high = max(low + 2, math.ceil(math.log10(max(sizes) * WITHIN_SPREADS)))
    floor = HEIGHT - BOTTOM

    def y(size: float) -> float:
        share = (math.log10(size) - low) / (high - low) if size else 0
        return round(floor - ZERO_ROW - share * (floor - ZERO_ROW - TOP), 1) if size else floor

    step = (WIDTH - LEFT) / len(outputs)
    columns = [
        Column(
            round(LEFT + (k + 0.5) * step, 2),
            round(step if len(outputs) > 8 else min(step * 0.8, 120), 2),
            y(relative(x, "difference")),
            y(relative(x, "spread")),
            y(WITHIN_SPREADS * relative(x, "spread")),
            x["verdict"],
            f"{place(x)}: A {x['a']}, B {x['b']}, spread {x['spread']:.1e}",
        )
        for k, x in enumerate(outputs)
    ]
    exponents = range(low, high + 1, math.ceil((high - low) / 7))
    every = math.ceil(len(outputs) / 8)
    return Plot(
        columns,
        [(floor, "0"), *((y(10.0**exponent or 5e-324), f"1e{exponent}") for exponent in exponents)],
        [(columns[k].x, place(outputs[k])[-20:]) for k in range(every // 2, len(outputs), every)],
    )
