"""Turns a finding into the words and numbers that both the page and the Markdown show."""

import shlex
from collections import defaultdict
from dataclasses import dataclass, field

from .answers import missing_view
from .measures import (
    Outputs,
    Worst,
    differing_outputs,
    error_table,
    impact,
    routine_notes,
    worst_element,
)
from .study import Json, Study, case_name

CAVEATS = {
    "suspected": "Suspected, not proved: the experiment, the evidence in the code and the "
    "reversal are not all there.",
    "unexplained": "Unexplained: the bits differ, and no mechanism was shown to be the cause.",
    "static": "Static: this variant was built but not run. Its code shows the mechanism; "
    "nothing is known of its bits.",
}
PENDING = {
    "unexplained": "Not yet confirmed: the bits differ, and the builds that would show why have "
    "not been made. The choices are just those of the simplest variant.",
    "suspected": "Suspected, and not finished: further builds have not been made.",
    "confirmed": "The mechanism is confirmed, but fewer choices may be enough: the builds that "
    "would show it have not been made.",
}


@dataclass
class Step:
    """One controlled experiment."""

    flags: str
    without: str
    with_it: str
    evidence: str
    diff: Json | None
    note: str


@dataclass
class Line:
    place: str
    source: str
    proof: str = ""  # For a program: "confirmed" by changing the line, or "suspected".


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
    lines: list[Line]
    turn_off: list[tuple[str, str]]
    baseline: str = ""
    reversal: str = ""
    reproduce: str = ""
    worst: Worst | None = None
    errors: list[list[str]] = field(default_factory=list)
    outputs: Outputs | None = None
    fixes: list[tuple[str, str]] = field(default_factory=list)
    patches: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _diff_note(study: Study, variants: list[str], diff: Json | None) -> str:
    views = sorted({"sass" if study.on_gpu(variant) else "x86" for variant in variants})
    absent = [missing_view(study, view) for view in views if view in study.machine["missing_views"]]
    if absent:
        return "; ".join(absent) + "."
    if not diff or not diff["hunks"]:
        return "There is no instruction diff."
    if any(hunk["changed"] for hunk in diff["hunks"]):
        return ""
    return "Both sides have the same floating-point instructions."


def _diff(study: Study, experiment: Json) -> Json | None:
    return study.document["diffs"][experiment["diff"]] if experiment["diff"] else None


def _step(study: Study, experiment: Json) -> Step:
    sides, diff = [experiment["without"], experiment["with"]], _diff(study, experiment)
    return Step(
        flags=study.flag(experiment["choice"], study.variants[sides[1]]["toolchain"]),
        without=study.build(sides[0]),
        with_it=study.build(sides[1]),
        evidence="; ".join(experiment["evidence"] or ["the bits differ"]) + ".",
        diff=diff,
        note=_diff_note(study, sides, diff),
    )


def _lines(study: Study, experiments: list[Json]) -> list[Line]:
    """Returns each source line that the experiments name, with its text."""
    places: dict[str, str] = {}
    for experiment in experiments:
        hunks = (_diff(study, experiment) or {}).get("hunks", [])
        text = {(hunk["file"], hunk["line"]): hunk["source"] for hunk in hunks}
        for line in experiment["lines"]:
            places[f"{line['file']}:{line['line']}"] = text.get((line["file"], line["line"]), "")
    return [Line(*entry) for entry in places.items()]


def turn_off(study: Study, mechanisms: list[str], families: list[str]) -> list[tuple[str, str]]:
    """Returns the catalog's advice for turning the mechanisms off, as (compilers, how)."""
    ways: dict[str, dict[str, None]] = defaultdict(dict)
    for name in mechanisms:
        for family in families:
            if way := study.mechanism(name)["turn_off"].get(family):
                ways[way][family] = None
    return [(", ".join(families), way) for way, families in ways.items()]


def _view(study: Study, finding: Json, impact_text: str) -> FindingView:
    causes = finding["causes"]
    families = [study.variants[variant]["compiler"] for variant in finding["variants"]]
    spellings = (
        " ".join(cause.get("flags", ()))
        or study.spelling(cause["choices"], study.variants[cause["variant"]]["toolchain"])
        for cause in causes
    )
    return FindingView(
        case=case_name(finding),
        kernel=finding["kernel"],
        precision=finding["precision"],
        mechanisms=finding["mechanisms"],
        title=study.titles(finding["mechanisms"]),
        status=finding["status"],
        caveat=(PENDING if finding.get("pending") else CAVEATS).get(finding["status"], ""),
        impact=impact_text,
        causes=list(dict.fromkeys(spellings)),
        choices=list(dict.fromkeys(choice for cause in causes for choice in cause["choices"])),
        variants=finding["variants"],
        steps=[_step(study, experiment) for experiment in finding["experiments"]],
        lines=_lines(study, finding["experiments"]),
        turn_off=turn_off(study, finding["mechanisms"], families),
    )


def _cause_step(study: Study, finding: Json, cause: Json) -> Step:
    explanation, code = finding["explanation"], cause["instructions"]
    before, after = explanation["a"]["command"], explanation["b"]["command"]
    if code["against"] == "flags":
        after = f"{before} {shlex.join(cause['flags'])}"
    texts = {(line["file"], line["line"]): line["text"] for line in cause["lines"]}
    hunks = [
        hunk | {"source": hunk["source"] or texts.get((hunk["file"], hunk["line"]), "")}
        for hunk in code["hunks"]
    ]
    diff = {"a_view": code["view"], "b_view": code["view"], "hunks": hunks}
    evidence = " ".join(
        text.rstrip(".") + "."
        for text in (cause["evidence"], cause["line_proof"][:1].upper() + cause["line_proof"][1:])
        if text
    )
    note = _diff_note(study, finding["variants"][:1], diff)
    return Step(shlex.join(cause["flags"]), before, after, evidence, diff, note)


def _add_explanation(view: FindingView, study: Study, finding: Json) -> None:
    """Adds the lines and tested fixes that `fpmatrix explain` found for a program's finding."""
    causes = finding["explanation"]["causes"]
    view.notes = finding["explanation"]["notes"]
    view.steps = [_cause_step(study, finding, cause) for cause in causes] or view.steps
    view.lines = [
        Line(
            f"{line['file']}:{line['line']}",
            line["text"],
            "confirmed" if line["confirmed"] else "suspected",
        )
        for cause in causes
        for line in cause["lines"]
    ] or view.lines
    for fix in (cause["fix"] for cause in causes):
        verbs = {"flags": "add", "drop": "remove", "link_flags": "link with"}
        view.fixes += [(verb, shlex.join(fix[key])) for key, verb in verbs.items() if fix.get(key)]
        if "patch" in fix:
            needs = (
                f" It needs {shlex.join(fix['patch_flags'])} too." if "patch_flags" in fix else ""
            )
            view.patches.append(
                (f"Or change the source: {fix['patch_summary']}.{needs}", fix["patch"])
            )
    if view.fixes:
        view.turn_off = []


def finding_view(study: Study, finding: Json) -> FindingView:
    case, result = study.case_of(finding), study.result_of(finding)
    view = _view(study, finding, impact(result))
    view.baseline = study.build(finding["baseline"])
    view.reversal = study.build(finding["reversal"]) if finding["reversal"] else ""
    view.reproduce = finding["reproduce"]
    view.notes = routine_notes(result)
    if "difference" in result:
        view.worst = worst_element(case, result["difference"]["worst"])
    if "outputs" in result:
        view.outputs = differing_outputs(result["outputs"])
    if "explanation" in finding:
        _add_explanation(view, study, finding)
    view.errors = error_table(case["results"][0], result)
    return view


def static_view(study: Study, experiment: Json) -> FindingView:
    finding = experiment | {
        "status": "static",
        "variants": [experiment["with"]],
        "causes": [{"variant": experiment["with"], "choices": [experiment["choice"]]}],
        "experiments": [experiment],
    }
    return _view(study, finding, "not run")


def all_views(study: Study) -> list[FindingView]:
    """Returns views of the findings in their order, followed by the static findings."""
    return [finding_view(study, finding) for finding in study.findings] + [
        static_view(study, experiment) for experiment in study.document["static_findings"]
    ]
