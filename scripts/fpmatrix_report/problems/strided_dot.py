"""An OpenCL dot product agrees to six digits, and a test for <= 0 goes wrong."""

from matplotlib.figure import Figure

from .. import markdown as md
from ..log_ticks import name_powers
from ..study import Json
from ..style import BLUE, FAINT, GRID, INK, MUTED, ORANGE
from ..wording import amount
from .parts import Column, Page, cause_words, variant_table, verdict_words
from .runs import Runs, case_in, joined, ran

_REPORTED_FLIP = 0.0219


def _case(runs: Runs, precision: str) -> Json:
    return joined(runs, lambda run: case_in(run["strided_dot"], precision=precision))


def _digits_in(case: Json) -> Column:
    rows = {row["id"]: row for row in ran(case)}
    return lambda row: f"{rows[row['id']]['mean_digits']:.1f}" if row["id"] in rows else "not run"


def _decisions_figure(case: Json) -> Figure:
    rows, outputs = ran(case), case["outputs"]
    sizes = [abs(output["exact"]) for output in outputs]
    figure = Figure(figsize=(9, 1.5 + 0.27 * len(rows)), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="size of the exact dot product")
    axes.set_title("Where the test <= 0 went wrong")
    bound = max(output["worst_case_bound"] for output in outputs)
    axes.axvspan(min(sizes) / 2, bound, color=GRID, label="within the worst-case bound of zero")
    for place, row in enumerate(rows):
        wrong = [sizes[k] for k in row["wrong_decisions"]]
        right = [size for k, size in enumerate(sizes) if k not in row["wrong_decisions"]]
        first = "" if place == 0 else "_"
        axes.plot(right, [place] * len(right), ".", color=BLUE, ms=3, label=f"{first}right")
        axes.plot(wrong, [place] * len(wrong), "x", color=ORANGE, mew=1.5, label=f"{first}wrong")
    axes.axvline(_REPORTED_FLIP, color=INK, linestyle="--", linewidth=1, label="reported: 0.0219")
    axes.set_yticks(range(len(rows)), [row["id"] for row in rows], color=MUTED)
    axes.set(xlim=(min(sizes) / 2, max(sizes) * 2), ylim=(len(rows) - 0.5, -0.5))
    name_powers(axes.xaxis)
    axes.grid(False)
    axes.spines["left"].set_color(FAINT)
    figure.legend(loc="outside lower right", ncols=4)
    return figure


def page(runs: Runs) -> Page:
    single, double, mixed = (_case(runs, name) for name in ("f32", "f64", "f32-acc64"))
    near = joined(runs, lambda run: run["strided_dot"]["near_zero"])
    outputs = near["outputs"]
    flipped = [outputs[k] for row in ran(near) for k in row["wrong_decisions"]]
    largest = max((abs(output["exact"]) for output in flipped), default=0.0)
    bound = max(output["worst_case_bound"] for output in outputs)
    outside = sum(not output["unsafe"] for output in flipped)
    verdicts = {verdict_words(row["verdict"]) for case in (single, double) for row in ran(case)}
    explains_flip = largest >= _REPORTED_FLIP or bound >= _REPORTED_FLIP
    return Page(
        title="Strided dot: six digits agree, and a test for zero does not",
        answer=f"The last digits are {' or '.join(sorted(verdicts))}. On data like ours, rounding "
        f"{'can' if explains_flip else 'cannot'} turn the test on an output of {_REPORTED_FLIP}.",
        seen="An OpenCL kernel in which work item `g` sums `A[g + k*size] * x[k]` agreed with the "
        "CPU to 6 or 7 digits in float and 14 in double. A later `<= 0` test set flags on outputs "
        f"as large as {_REPORTED_FLIP}. Replies blamed the 80-bit x87 and a missing `f` suffix, "
        "and tested neither.",
        reproduction=md.blocks(
            f"The same kernel on {len(outputs)} sums of {single['n']} terms, with factors uniform "
            "in [−1, 1). Digits are the mean that agree with the exact result. OpenCL contracts "
            "by default, which is `fp-contract=on` here.",
            variant_table(
                single["rows"],
                {
                    "Digits, float": _digits_in(single),
                    "Digits, double": _digits_in(double),
                    "Floats that differ": lambda row: str(row["differing"]),
                    "Cause": cause_words,
                },
            ),
            "A missing suffix can at most move the sum into double. That gives "
            f"{ran(mixed)[0]['mean_digits']:.1f} digits.",
            "Then the sums were steered to sizes from 1e-8 to 1, with terms as large as before.",
            md.image("Right and wrong decisions by the size of the sum", "strided-dot.png"),
        ),
        verdict=md.blocks(
            f"No order of addition can be off by more than {amount(bound)} on these sums. Of "
            f"{len(flipped)} wrong decisions, {outside or 'none'} lay outside that bound, and the "
            f"largest was on a sum of {amount(largest)}.",
            f"The reporter's data are not known. For rounding to reach {_REPORTED_FLIP} in float, "
            "the number of terms times the sum of their magnitudes must be "
            f"{_REPORTED_FLIP * 2**24:,.0f} or more, and an output whose sign it flips agrees in "
            "no digit. So look for a bug in the test, such as a wrong index or a "
            "read before the kernel has finished.",
        ),
        fix=md.blocks(
            "For equal bits, put `#pragma OPENCL FP_CONTRACT OFF` in the kernel, and build the "
            "host with SSE arithmetic and `-ffp-contract=off`. To list the outputs on which the "
            "test is unsafe, and the flips that rounding cannot explain:",
            md.fenced(
                ["fpmatrix compare cpu.npy gpu.npy --op gemv --input a.npy x.npy --threshold 0"]
            ),
        ),
        figures={"strided-dot.png": _decisions_figure(near)},
    )
