"""Words the headline and the short answers that both pages open with."""

import shlex
from typing import Any

from ..wording import Code, Phrase, Strong, counted, listed

Json = dict[str, Any]

VERDICTS = {
    "within-rounding": "within rounding",
    "beyond-rounding": "beyond rounding",
    "unknown": "not known",
}


def place(output: Json) -> str:
    return f"{output['stream']}:{output['line']}" if "line" in output else output["stream"]


def headline(answer: Json) -> str:
    count, weighed = answer["differences"]["count"], answer.get("significance", {})
    if answer["verdict"] == "identical":
        hidden = weighed.get("hidden", 0)
        return "The builds print the same" + (", but not all values are equal" if hidden else "")
    if not count:
        unstable = answer["verdict"] == "nondeterministic"
        return "The results move between runs" if unstable else "The builds agree with each other"
    size = "" if weighed.get("verdict", "unknown") == "unknown" else VERDICTS[weighed["verdict"]]
    return f"{counted(count, 'output differs', 'outputs differ')}{', ' if size else ''}{size}"


def _settings(change: Json, side: str) -> list[list[str]]:
    variables = change.get("environment", {})
    steps = [
        ["take ", Code(name), f" off {side}"]
        if value is None
        else [f"give {side} ", Code(f"{name}={shlex.quote(value)}")]
        for name, value in variables.items()
    ]
    if change.get("launcher"):
        steps.append([f"run {side} behind ", Code(shlex.join(change["launcher"]))])
    elif "launcher" in change:
        steps.append([f"run {side} without its own launcher"])
    return steps


def _cause(cause: Json) -> list[str]:
    words: list[str] = [Strong(cause["mechanism"]), "" if cause["confirmed"] else " (suspected)"]
    words += [" in A" if cause["side"] == "a" else ""]
    if cause["flags"]:
        words += [", started by ", Code(shlex.join(cause["flags"]))]
    if settings := _settings(cause, "A"):
        words += [", which starts if you ", *listed(settings)]
    lines = [Code(f"{x['file']}:{x['line']}") for x in cause["lines"] if x["confirmed"]]
    words += [", at ", *listed(lines, 2)] if lines else []
    if not lines and (functions := cause.get("functions")):
        words += [", in ", *listed([Code(function["name"]) for function in functions], 2)]
    words += [f". Evidence: {cause['evidence']}." if cause["evidence"] else "."]
    words += [f" {call['summary']}." for call in cause.get("calls", ())]
    return words + ([f" Nearer the truth is {cause['nearer']}."] if "nearer" in cause else [])


def _fix(answer: Json) -> list[str]:
    fix, agreement = answer.get("fix", {}), answer.get("agreement", {})
    steps = [
        ("add ", fix.get("flags"), " to B"),
        ("take ", fix.get("drop"), " off B"),
        ("add ", fix.get("link_flags"), " to B when linking"),
    ]
    if not fix:
        steps = [("add ", agreement.get(side), f" to {side.upper()}") for side in "ab"]
    edits = [[a, Code(shlex.join(flags)), b] for a, flags, b in steps if flags]
    words = listed(edits + _settings(fix, "B"))
    if not words:
        return []
    scope = (
        [" For this input, it is enough on ", *listed(map(Code, fix["files"]), 4), "."]
        if "files" in fix
        else []
    )
    return [words[0].capitalize(), *words[1:], " (verified).", *scope]


def _significance(weighed: Json) -> list[str]:
    words = [Strong(VERDICTS[weighed["verdict"]].capitalize()), f": {weighed['reason']}."]
    return words + [f" {finding.capitalize()}." for finding in weighed.get("findings", ())]


def _parting(point: Json) -> list[str]:
    where = [Code(f"{point['file']}:{point['line']}"), f", execution {point['execution']:,}: "]
    return [*where, Code(point["a"]), " in A, ", Code(point["b"]), " in B."]


def _growth(trace: Json) -> list[str]:
    words = [f"{trace['summary'].capitalize()}. "] if "summary" in trace else []
    if point := trace.get("growth"):
        where = Code(f"{point['file']}:{point['line']}")
        words += ["The gap grows most at ", where, f", {point['factor']:.2g} times. "]
    if not trace["exact"] and ("first_value" in trace or "first_decision" in trace):
        words.append("Only the operations that both builds have were compared. ")
    return words + ([f"Left out: {trace['left_out']}."] if "left_out" in trace else [])


def short_answers(answer: Json) -> list[tuple[str, Phrase]]:
    """Returns each question with its answer. A question that has none is left out."""
    weighed, trace = answer.get("significance", {}), answer.get("trace", {})
    rows: list[tuple[str, Phrase]] = [
        (side.upper(), [Code(answer[side]["command"])]) for side in "ab"
    ]
    rows += [("Rounding or bug", _significance(weighed) if weighed else [])]
    rows += [("Cause", _cause(cause)) for cause in answer["causes"]]
    if answer["verdict"] == "unexplained" and not answer["causes"]:
        rows.append(("Cause", ["Not found."]))
    rows += [("Fix", _fix(answer))]
    for key in ("first_value", "first_decision"):
        rows += [(key.replace("_", " ").capitalize(), _parting(trace[key]))] if key in trace else []
    rows += [("From there", _growth(trace) if trace else [])]
    if nearer := weighed.get("nearer"):
        rows.append(
            ("Nearer the truth", [nearer["summary"][0].upper() + nearer["summary"][1:] + "."])
        )
    return [row for row in rows if row[1]]


def notes(answer: Json) -> list[str]:
    all_notes = [note for cause in answer["causes"] for note in cause.get("notes", ())]
    if untried := sum(cause.get("untried_lines", 0) for cause in answer["causes"]):
        all_notes.append(f"{counted(untried, 'more line')} may take part, and were not tried")
    if not answer["complete"]:
        all_notes.append("the search was ended early")
    return [*all_notes, *answer["notes"]]


OUTPUT_COLUMNS = ("Output", "A", "B", "Difference", "Spread", "Digits", "Tolerance", "Verdict")


def output_rows(answer: Json, most: int = 12) -> list[list[str]]:
    """Returns the outputs that are furthest from their noise, for a table of OUTPUT_COLUMNS."""

    def severity(output: Json) -> tuple[bool, bool, float]:
        ratio = output.get("difference", 0) / (output.get("spread") or 5e-324)
        return output["verdict"] == "beyond-rounding", output["verdict"] == "unknown", ratio

    outputs = answer.get("significance", {}).get("outputs") or answer["differences"].get(
        "worst", []
    )
    if outputs and "verdict" in outputs[0]:
        outputs = sorted(outputs, key=severity, reverse=True)
    rows = []
    for output in outputs[:most]:
        figures = [""] * 4
        if "spread" in output:
            [(kind, amount)] = output["tolerance"].items()
            figures = [
                f"{output[key]:.1e}" if output[key] else "0" for key in ("difference", "spread")
            ]
            figures += [str(output["digits"]), f"{amount:.1e} {kind}" if amount else "0"]
        values = [Code(output[side][:60] or "(nothing)") for side in "ab"]
        rows.append([place(output), *values, *figures, VERDICTS.get(output.get("verdict"), "")])
    return rows
