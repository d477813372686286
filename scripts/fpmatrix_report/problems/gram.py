"""X'X has 0.999695 on its diagonal."""

from .. import markdown as md
from ..study import Json
from ..wording import amount
from .parts import Page, error_words, names, variant_table, verdict_words
from .runs import Runs, joined, ran


def _reported_table(reported: Json, entries: int) -> str:
    return md.table(
        ["File", "Verdict", "Beyond the worst-case bound", "Entries that the model gives", "Error"],
        (
            [
                f"gram-{name}.csv",
                verdict_words(side),
                f"{side['beyond_worst_case']} of {entries}",
                f"{side['outputs_matched']} of {entries}" if side["hypotheses"] else "–",
                amount(side["normwise_error"]),
            ]
            for name, side in reported.items()
        ),
    )


def _live_evidence(case: Json) -> str:
    same = [row for row in ran(case) if row["entries_as_reported"] == case["elements"]]
    if not same:
        return "No variant that ran here gives the reported GPU result, so that rests on the model."
    orders = sorted({row["order"] for row in same if "order" in row})
    return md.blocks(
        f"{names(same)} gave all {case['elements']} entries of the reported GPU result, to the "
        "digits printed. A compute type permits a format and does not select it, so the verdict "
        "comes from the result and not from the mode's name.",
        *(f"Recovered from crafted inputs, and replayed to the bit: {order}." for order in orders),
    )


def page(runs: Runs) -> Page:
    case = joined(runs, lambda run: run["gram"]["case"])
    reported = runs[0]["gram"]["reported"]
    entries = case["elements"]
    return Page(
        title="Gram: 0.999695 where 1 belongs",
        answer=f"The CPU's result is {verdict_words(reported['cpu'])}. The GPU's has "
        f"{verdict_words(reported['gpu']).replace(':', ' in its inputs:')}.",
        seen="`X'X` for a float matrix with unit columns had 1.0 on its diagonal on the CPU, and "
        "0.999695 on the GPU. The report printed six columns of X and both results, to six digits.",
        reproduction=md.blocks(
            "From the report's three files alone, which are in `kernels/problems/`:",
            md.fenced(
                ["fpmatrix compare gram-cpu.csv gram-gpu.csv --op gram --input gram-input.csv"]
            ),
            _reported_table(reported, entries),
            "Then real libraries were run on the same X. The error is the largest, over the "
            "largest entry.",
            variant_table(
                case["rows"],
                {
                    "First entry": lambda row: f"{row['first_entry']:.6f}",
                    "Entries as on the reporter's GPU": lambda row: str(row["entries_as_reported"]),
                    "Error": error_words,
                    "Verdict": lambda row: verdict_words(row["verdict"]),
                },
            ),
        ),
        verdict=md.blocks(
            _live_evidence(case),
            "TF32 and FP16 both keep 11 bits. Only inputs beyond FP16's range could tell them "
            "apart, and X has none.",
        ),
        fix="Leave the handle in `CUBLAS_DEFAULT_MATH` and ask for `CUBLAS_COMPUTE_32F`. If a "
        "framework sets the mode for you, turn its TF32 or fast-math option off.",
    )
