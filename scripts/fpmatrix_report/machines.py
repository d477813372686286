"""Shows where a variant's results differ between machines, for the page and the Markdown."""

from dataclasses import dataclass

from .study import Json, Study, case_name
from .wording import Code, Phrase, Strong, amount, counted, in_sentence, listed

LEAD = (
    "Each row is variants that have the same compiler and flags on every machine, and yet other "
    "results. Within a row, equal digests are equal bits. A mechanism is why a result is off the "
    "baseline of its own machine."
)
UNLIKE = "The machines differ in these. Which of them moves a result has not been tested."


@dataclass
class MachineRow:
    case: str
    variants: Phrase
    sides: list[Phrase]


@dataclass
class MachinesView:
    answer: str
    names: list[str]
    links: list[str]
    unlike: dict[str, list[str]]
    rows: list[MachineRow]


def _side(study: Study, side: Json | None) -> Phrase:
    if side is None:
        return ["not run"]
    if "status" in side:
        return [Strong(side["status"])]
    text: list[str] = [Code(side["result"][:8])]
    if "line" in side:
        text += [" prints ", Code(side["line"])]
    if "max_ulp" in side:
        text += [f" up to {amount(side['max_ulp'])} ULP from exact"]
    if side["mechanisms"]:
        titles = (Strong(in_sentence(study.titles([name]))) for name in side["mechanisms"])
        text += ["; ", *listed(titles)]
    return [*text, "; as its baseline"] if side["is_baseline"] else text


def _answer(machines: Json) -> str:
    compared, differing = machines["variants_compared"], machines["variants_that_differ"]
    where = counted(len(machines["list"]), "machine")
    if not compared:
        return f"{where} have no variant in common"
    if not differing:
        return f"{where} agree, bit for bit, in the {counted(compared, 'variant')} they share"
    return f"{where} disagree in {differing:,} of the {counted(compared, 'variant')} they share"


def machines_view(study: Study) -> MachinesView | None:
    machines = study.document.get("machines")
    if machines is None:
        return None
    return MachinesView(
        answer=_answer(machines),
        names=[each["name"] for each in machines["list"]],
        links=[f"machine-{number}/report" for number in range(1, len(machines["list"]) + 1)],
        unlike=machines["unlike"],
        rows=[
            MachineRow(
                case_name(difference),
                listed(map(Code, difference["variants"]), most=4),
                [_side(study, side) for side in difference["sides"]],
            )
            for difference in machines["differences"]
        ],
    )
