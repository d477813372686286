"""a + a*a*a differs in the last bit."""

from .. import markdown as md
from ..study import Json
from ..wording import amount
from .parts import Column, Page, cause_words, names, share_differing, variant_table
from .runs import Runs, case_in, joined, ran

_SPELLINGS = {
    "cube": "b = a + a*a*a",
    "cube_product_first": "b = a*a*a; b += a",
    "cube_sum_first": "b = a; b += a*a*a",
}


def _spelling(runs: Runs, kernel: str) -> Json:
    return joined(runs, lambda run: case_in(run["cube"], kernel=kernel))


def _verdict(case: Json) -> str:
    plain, *others = ran(case)
    groups: dict[str, list[Json]] = {}
    for row in others:
        if row["differing"]:
            groups.setdefault(row["result"], []).append(row)
    return md.blocks(
        *(
            f"{names(rows)} {'give one result' if len(rows) > 1 else 'gives a result'}, at most "
            f"{amount(rows[0]['ulps_apart'])} ULP from the baseline's. Its largest error against "
            f"the exact value is {amount(rows[0]['max_ulp'])} ULP, and the baseline's is "
            f"{amount(plain['max_ulp'])} ULP."
            for rows in groups.values()
        ),
        "A fused multiply-add rounds `a*a * a + a` once, where separate instructions round twice. "
        "Where the product is first stored through a pointer that may alias `a`, it has been "
        "rounded already, and nothing is left to fuse.",
    )


def page(runs: Runs) -> Page:
    cases = {kernel: _spelling(runs, kernel) for kernel in _SPELLINGS}
    cube = cases["cube"]

    def shares(kernel: str) -> dict[str, str]:
        return {row["id"]: share_differing(cases[kernel], row) for row in cases[kernel]["rows"]}

    def column(kernel: str) -> Column:
        return lambda row: shares(kernel)[row["id"]]

    columns = {text: column(kernel) for kernel, text in _SPELLINGS.items()}
    causes = sorted({cause_words(row) for row in ran(cube) if row["differing"]})
    return Page(
        title="Cube: the last bit differs",
        answer=f"Rounding: {' and '.join(causes)}." if causes else "No variant here differed.",
        seen="`a + a*a*a` in double, on inputs in [0, 1), differed in the last bit between CUDA "
        "and the host. Writing `b = a*a*a; b += a` through pointers hid it, and so did "
        "`-fmad=false`. Writing `b = a; b += a*a*a` did not.",
        reproduction=md.blocks(
            f"The share of {cube['elements']:,} results that differ from the baseline, which is "
            "gcc at `-O0`. A variant fuses only if its name has `contract` or `fmad=on`.",
            variant_table(cube["rows"], {**columns, "Cause": cause_words}),
        ),
        verdict=_verdict(cube),
        fix="For equal bits, build with `-fmad=false` and `-ffp-contract=off`, or write "
        "`fma(a*a, a, a)` on both sides. Do not rely on a spelling: `__restrict__` lets the "
        "compiler fuse it again.",
    )
