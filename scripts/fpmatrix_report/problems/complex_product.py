"""A complex product differs by tens of percent, and saxpy keeps 80 bits."""

from matplotlib.figure import Figure

from .. import markdown as md
from ..log_ticks import name_powers
from ..study import Json
from ..style import BLUE, GRID, ORANGE
from ..wording import Code, amount, listed
from .parts import Page, cause_words, error_words, share_differing, variant_table, verdict_words
from .runs import Runs, has_run, joined, kind_of, ran

_WAYS = {
    ("gfortran", ""): "naive loop",
    ("gfortran", "matmul=intrinsic"): "MATMUL",
    ("blas", ""): "CPU BLAS",
    ("cudagemm", "fmad=on"): "hand-written CUDA",
    ("cublas", ""): "cuBLAS",
}
_DATA = {"bugs_on_positive_data": "parts in [0, 1)", "bugs_on_signed_data": "parts in [−1, 1)"}
_TENS_OF_PERCENT = (0.1, 1.0)

Sizes = dict[str, list[float]]


def _bug_sizes(effects: list[Json]) -> Sizes:
    """Returns the median relative error of each form of each bug."""
    sizes: Sizes = {}
    for effect in effects:
        sizes.setdefault(effect["id"], []).append(effect["median_relative_error"])
    return sizes


def _bugs_figure(sizes: dict[str, Sizes], rounding: list[float]) -> Figure:
    first = next(iter(sizes.values()))
    bugs = sorted(first, key=lambda bug: -max(first[bug]))
    figure = Figure(figsize=(9, 4.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="relative error")
    axes.set_title("How wrong each fault makes the product")
    axes.axvspan(*_TENS_OF_PERCENT, color=GRID, label="tens of percent, as reported")
    for (data, by_bug), marker, colour, shift in zip(
        sizes.items(), "oD", (BLUE, ORANGE), (-0.15, 0.15), strict=True
    ):
        points = [(size, k + shift) for k, bug in enumerate(bugs) for size in by_bug[bug]]
        axes.plot(*zip(*points, strict=True), marker, color=colour, markersize=4, label=data)
    axes.plot(rounding, [len(bugs)] * len(rounding), "o", color=BLUE, markersize=4)
    axes.set_yticks(range(len(bugs) + 1), [*bugs, "no fault (measured)"])
    axes.invert_yaxis()
    name_powers(axes.xaxis)
    figure.legend(loc="outside lower right", ncols=3)
    return figure


def _saxpy_table(case: Json) -> str:
    def cell(row: Json) -> str:
        if not has_run(row):
            return (
                f"flag {row['status']}" if row["status"] in ("rejected", "ignored") else "not run"
            )
        share = share_differing(case, row)
        return f"{share}: {cause_words(row)}" if row["differing"] else share

    lines: dict[tuple[str, str, str], dict[str, Json]] = {}
    for row in case["rows"]:
        axes = row["axes"]
        build = row["toolchain"], axes["bits"], axes["fpmath"]
        lines.setdefault(build, {})[axes["float-store"]] = row
    return md.table(
        ["Compiler", "Bits", "Arithmetic", "Plain", "With -ffloat-store", "Machine"],
        (
            [*build, cell(rows["off"]), cell(rows["on"]), str(rows["off"]["run"])]
            for build, rows in lines.items()
            if has_run(rows["off"])
        ),
    )


def _saxpy_verdict(case: Json) -> str:
    plain = case["rows"][0]
    changed = [row for row in ran(case) if row["differing"]]
    if not changed:
        return ""
    return (
        "Keeping 80 bits does change `saxpy`: its largest error goes from "
        f"{amount(plain['max_ulp'])} ULP, where terms cancel, to "
        f"{amount(max(row['max_ulp'] for row in changed))}. An error of 10% is about a million ULP."
    )


def _suspects(sizes: dict[str, Sizes]) -> str:
    low, high = _TENS_OF_PERCENT
    return md.bullets(
        [
            f"With {data}: ",
            *listed(
                Code(bug) for bug, each in by_bug.items() if any(low <= e < high for e in each)
            ),
            ".",
        ]
        for data, by_bug in sizes.items()
    )


def page(runs: Runs) -> Page:
    case = joined(runs, lambda run: run["complex_product"]["case"])
    saxpy = joined(runs, lambda run: run["complex_product"]["saxpy"], key=lambda row: row["id"])
    by_kind = {kind_of(row): row for row in case["rows"]}
    ways = {**case, "rows": [by_kind[kind] for kind in _WAYS if kind in by_kind]}
    absent = [way for kind, way in _WAYS.items() if kind not in by_kind]
    errors = [row["verdict"]["normwise_error"] for row in ran(ways)]
    largest = max(row["verdict"]["normwise_error"] for row in ran(case))
    sizes = {data: _bug_sizes(runs[0]["complex_product"][key]) for key, data in _DATA.items()}
    return Page(
        title="Complex product: two camps, tens of percent apart",
        answer=f"Correct code is off by {amount(largest)} at most, so this was a bug. The original "
        "bug is unknown.",
        seen="A single-precision complex product was computed five ways. A naive loop, Fortran's "
        "`MATMUL` and a CPU BLAS agreed. A hand-written CUDA kernel and cuBLAS agreed. The two "
        "groups differed by tens of percent. Replies blamed the x87 and the order of summation, "
        "and one found that `saxpy` at `-O0` keeps 80 bits with some compilers until "
        "`-ffloat-store` is added. It was never resolved.",
        reproduction=md.blocks(
            f"Two {case['n']}×{case['n']} matrices, with parts uniform in [0, 1). The error is "
            "the largest, over the largest entry.",
            variant_table(
                ways["rows"],
                {
                    "Way": lambda row: _WAYS[kind_of(row)],
                    "Error": error_words,
                    "Verdict": lambda row: verdict_words(row["verdict"]),
                    "Order, replayed to the bit": lambda row: row.get("order", "not recovered"),
                },
            ),
            f"Not installed: {', '.join(absent)}." if absent else "",
            f"And `saxpy` in float at `-O0`: the share of {saxpy['elements']:,} results that "
            "differ from plain SSE. The x87 is the default in 32 bits, and SSE in 64. Builds that "
            "a compiler refuses are left out.",
            _saxpy_table(saxpy),
        ),
        verdict=md.blocks(
            _saxpy_verdict(saxpy),
            "The reporter's code and data are not known, so the bug cannot be named. The figure "
            "shows models and not runs: each fault evaluated exactly, as the median error of an "
            "element, with a point for each form that it can take. These give tens of percent:",
            _suspects(sizes),
            md.image("The error that each fault gives", "complex-product.png"),
        ),
        fix=md.blocks(
            "Two GPU results that agree share their inputs, so look at what is copied to the "
            "device: row-major against column-major, and split against interleaved parts. With "
            "the inputs saved, this names the fault if it is one of those above:",
            md.fenced(["fpmatrix compare cpu.npy gpu.npy --op gemm --input a.npy b.npy"]),
        ),
        figures={"complex-product.png": _bugs_figure(sizes, errors)},
    )
