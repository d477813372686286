"""What the five pages have in common."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from .. import markdown as md
from ..study import Json
from ..wording import Code, Phrase, amount, listed, percent
from .runs import Runs, has_run

Column = Callable[[Json], str | Phrase]


@dataclass
class Page:
    """One problem's page.

    `seen` is the reporter's account and `fix` is advice. The other parts come from the data.
    """

    title: str
    answer: str
    seen: str
    reproduction: str
    verdict: str
    fix: str
    figures: dict[str, Figure] = field(default_factory=dict)

    def text(self, runs: Runs) -> str:
        return md.blocks(
            f"# {self.title}",
            f"**{self.answer}**",
            md.section("What was seen", self.seen),
            md.section("Our reproduction", self.reproduction),
            md.section("The verdict", self.verdict),
            md.section("The fix", self.fix),
            "---",
            " ".join(f"Machine {n}: {machine_words(run)}." for n, run in enumerate(runs, 1))
            + " [Versions, and the other problems](README.md).",
        )


def machine_words(run: Json) -> str:
    machine = run["machine"]
    gpu = machine["gpu"]["name"] if machine["gpu"] else "no GPU"
    return md.inline(f"{machine['cpu']}, {machine['cores']} cores, {gpu}")


def verdict_words(verdict: Json) -> str:
    """Describes a verdict. It omits matching loops, because the recovered order says more."""
    if verdict["kind"] == "rounding":
        return "rounding"
    names = " or ".join(verdict["hypotheses"])
    words = (
        f"{verdict['significand_bits']} bits"
        if verdict["kind"] == "lower-precision"
        else "not rounding"
    )
    return f"{words}: {names}" if names else words


def cause_words(row: Json) -> str:
    finding = row.get("finding")
    if finding is None:
        return "–"
    names = ", ".join(finding["mechanisms"])
    return names if finding["status"] == "confirmed" else f"{finding['status']} {names}".strip()


def share_differing(case: Json, row: Json) -> str:
    if not has_run(row):
        return "not run"
    return percent(row["differing"] / case["elements"]) if row["differing"] else "none"


def error_words(row: Json) -> str:
    return amount(row["verdict"]["normwise_error"])


def names(rows: Iterable[Json]) -> str:
    return md.inline(listed([Code(row["id"]) for row in rows], most=6))


def variant_table(rows: list[Json], columns: Mapping[str, Column]) -> str:
    """Returns a table row for each variant that ran, and a sentence about the others."""
    table = md.table(
        ["Variant", *columns, "Machine"],
        (
            [Code(row["id"]), *(cell(row) for cell in columns.values()), str(row["run"])]
            for row in rows
            if has_run(row)
        ),
    )
    by_reason: dict[str, list[Json]] = {}
    for row in rows:
        if not has_run(row):
            by_reason.setdefault(row["reason"], []).append(row)
    missing = (f"Not run: {names(same)} ({md.inline(why)})." for why, same in by_reason.items())
    return md.blocks(table, *missing)
