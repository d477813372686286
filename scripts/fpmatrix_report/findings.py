"""A finding in the words and numbers that both the page and the Markdown show."""

from dataclasses import dataclass, field
from itertools import zip_longest

from .answers import missing_view
from .study import Json, Study, case_name
from .wording import amount, counted, oddities, percent

CAVEATS = {
    "suspected": "Suspected, not proved: the experiment, the evidence in the code and the "
    "reversal are not all there.",
    "unexplained": "Unexplained: the bits differ, and no mechanism was shown to be the cause.",
    "static": "Static: this variant was built but not run. Its code shows the mechanism; "
    "nothing is known of its bits.",
}


@dataclass
class Step:
    """One controlled experiment."""

    choice: str
    flags: str
    without: str
    with_it: str
    evidence: list[str]
    diff: str | None
    note: str


@dataclass
class Value:
    side: str
    decimal: str
    hex: str
    bits: str
    binary: str
    error: str


@dataclass
class Worst:
    name: str
    values: list[Value]
    marks: str  # A caret under each character of `binary` in which the two sides differ.
    inputs: list[list[str]]
    more_inputs: int


@dataclass
class FindingView:
    case: str
    kernel: str
    precision: str
    mechanisms: list[str]
    title: str
    status: str
    caveat: str
    impact: str
    causes: list[str]
    choices: list[str]
    variants: list[str]
    steps: list[Step]
    lines: list[tuple[str, str]]
    turn_off: list[tuple[str, str]]
    baseline: str = ""
    reversal: str = ""
    reproduce: str = ""
    worst: Worst | None = None
    errors: list[list[str]] = field(default_factory=list)


ERROR_COLUMNS = ["", "Max ULP", "Mean ULP", "Max relative", "Fewest digits", "Also"]


def binary_fields(bits: str, layout: Json | None) -> str:
    """Sign, exponent and significand, with a space between."""
    digits = f"{int(bits, 16):0{4 * (len(bits) - 2)}b}"
    if layout is None:
        return digits
    cut = 1 + layout["exponent_bits"]
    return f"{digits[0]} {digits[1:cut]} {digits[cut:]}"


def _worst(case: Json, element: Json) -> Worst:
    def value(side: str, number: Json, error: str) -> Value:
        binary = binary_fields(number["bits"], case.get("format"))
        return Value(side, number["decimal"], number["hex"], number["bits"], binary, error)

    def error(number: Json, ulp: float | None) -> str:
        if element["is_decision"] or ulp is None:
            exact = element["exact"]
            same = number["bits"] == exact["bits"] or number["decimal"] == exact["decimal"]
            return "right" if same else "wrong"
        return f"{amount(ulp)} ULP"

    before, after = element["baseline"], element["value"]
    values = [
        value("Baseline", before, error(before, element["baseline_ulp"])),
        value("This result", after, error(after, element["ulp"])),
        value("Exact, rounded", element["exact"], ""),
    ]
    marks = "".join(" ^"[a != b] for a, b in zip_longest(values[0].binary, values[1].binary))
    kind = "decision " if element["is_decision"] else ""
    inputs = [[each.get("name", ""), each["decimal"], each["hex"]] for each in element["inputs"]]
    name = f"{kind}{element['output']} of item {element['item']}"
    return Worst(name, values, marks, inputs, element["input_count"] - len(inputs))


def wrong_answers(accuracy: Json) -> str:
    return ", ".join(oddities(accuracy["classes"], accuracy["wrong_decisions"], "wrong"))


def _error_row(side: str, accuracy: Json) -> list[str]:
    numbers = [amount(accuracy[key]) for key in ("max_ulp", "mean_ulp", "max_relative")]
    return [side, *numbers, f"{accuracy['min_digits']:.1f}", wrong_answers(accuracy)]


def impact(result: Json) -> str:
    """How far a result is from the baseline's."""
    if "difference" not in result:
        return "the output differs"
    difference = result["difference"]
    text = f"{percent(difference['share'])} differ"
    if difference["max_ulp"]:
        text += f", up to {amount(difference['max_ulp'])} ULP"
    odd = oddities(difference["classes"], difference["flipped_decisions"], "changed")
    return "; ".join([text, *odd])


def _diff_note(study: Study, experiment: Json) -> str:
    sides = (experiment["with"], experiment["without"])
    views = sorted({"sass" if study.on_gpu(variant) else "x86" for variant in sides})
    absent = [missing_view(study, view) for view in views if view in study.machine["missing_views"]]
    if absent:
        return "; ".join(absent) + "."
    if experiment["diff"] is None:
        return "No instruction diff was recorded."
    hunks = study.document["diffs"][experiment["diff"]]["hunks"]
    if any(hunk["changed"] for hunk in hunks):
        return ""
    return "Both sides have the same floating-point instructions."


def _step(study: Study, experiment: Json) -> Step:
    return Step(
        choice=experiment["choice"],
        flags=study.spelling(
            [experiment["choice"]], study.variants[experiment["with"]]["toolchain"]
        ),
        without=study.build(experiment["without"]),
        with_it=study.build(experiment["with"]),
        evidence=experiment["evidence"],
        diff=experiment["diff"],
        note=_diff_note(study, experiment),
    )


def _lines(study: Study, experiments: list[Json]) -> list[tuple[str, str]]:
    """Each place that the experiments name, with its source text."""
    places: dict[str, str] = {}
    for experiment in experiments:
        hunks = study.document["diffs"][experiment["diff"]]["hunks"] if experiment["diff"] else []
        text = {(hunk["file"], hunk["line"]): hunk["source"] for hunk in hunks}
        for line in experiment["lines"]:
            places[f"{line['file']}:{line['line']}"] = text.get((line["file"], line["line"]), "")
    return list(places.items())


def _turn_off(study: Study, mechanisms: list[str], variants: list[str]) -> list[tuple[str, str]]:
    advice = []
    for family in dict.fromkeys(study.variants[variant]["compiler"] for variant in variants):
        ways = (study.mechanism(name)["turn_off"].get(family) for name in mechanisms)
        advice += [(family, way) for way in dict.fromkeys(ways) if way]
    return advice


def _view(study: Study, finding: Json, impact_text: str) -> FindingView:
    causes = finding["causes"]
    spellings = (
        study.spelling(cause["choices"], study.variants[cause["variant"]]["toolchain"])
        for cause in causes
    )
    return FindingView(
        case=case_name(finding),
        kernel=finding["kernel"],
        precision=finding["precision"],
        mechanisms=finding["mechanisms"],
        title=study.titles(finding["mechanisms"]),
        status=finding["status"],
        caveat=CAVEATS.get(finding["status"], ""),
        impact=impact_text,
        causes=list(dict.fromkeys(spellings)),
        choices=list(dict.fromkeys(choice for cause in causes for choice in cause["choices"])),
        variants=finding["variants"],
        steps=[_step(study, experiment) for experiment in finding["experiments"]],
        lines=_lines(study, finding["experiments"]),
        turn_off=_turn_off(study, finding["mechanisms"], finding["variants"]),
    )


def finding_view(study: Study, finding: Json) -> FindingView:
    case, result = study.case_of(finding), study.result_of(finding)
    view = _view(study, finding, impact(result))
    view.baseline = study.build(finding["baseline"])
    view.reversal = study.build(finding["reversal"]) if finding["reversal"] else ""
    view.reproduce = finding["reproduce"]
    if "difference" in result:
        view.worst = _worst(case, result["difference"]["worst"])
    sides = (("Baseline", case["results"][0]), ("This result", result))
    view.errors = [_error_row(side, each["accuracy"]) for side, each in sides if "accuracy" in each]
    return view


def static_view(study: Study, experiment: Json) -> FindingView:
    finding = experiment | {
        "status": "static",
        "variants": [experiment["with"]],
        "causes": [{"variant": experiment["with"], "choices": [experiment["choice"]]}],
        "experiments": [experiment],
    }
    return _view(study, finding, "not run")


def variant_count(view: FindingView) -> str:
    return counted(len(view.variants), "variant")
