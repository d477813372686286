"""Renders one mechanism's page in the manual of compiler effects."""

from collections import defaultdict
from statistics import median

from .. import markdown as md
from ..findings import finding_view, turn_off
from ..markdown_finding import finding_block
from ..measures import impact
from ..study import Json, Study, case_name
from ..wording import Code, Phrase, amount, counted, listed
from .costs import slowdowns
from .paths import CHECKOUT

_MOST_CAUSES = 4
# No compiler flag causes these mechanisms in a correct kernel, so they are measured elsewhere.
_ELSEWHERE = {
    "reduced-precision-input": " [The Gram matrix](../problems/gram.md) measures it in cuBLAS.",
    "undefined-behaviour": " [`fpmatrix explain`](../../docs/undefined.md) finds it in programs.",
}


def _triggers(study: Study, findings: list[Json]) -> str:
    kernels: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for finding in findings:
        for cause in finding["causes"]:
            toolchain = study.variants[cause["variant"]]["toolchain"]
            choices = [each for each in cause["choices"] if not each.startswith("compiler=")]
            kernels[toolchain][study.spelling(choices, toolchain)].add(finding["kernel"])
    rows: list[list[str | Phrase]] = [
        [toolchain, Code(flags) if flags else "none", listed(map(Code, sorted(names)), most=3)]
        for toolchain, sets in sorted(kernels.items())
        for flags, names in sorted(sets.items(), key=lambda each: -len(each[1]))[:_MOST_CAUSES]
    ]
    seen = {study.variants[name]["toolchain"] for each in findings for name in each["variants"]}
    return md.section(
        "What turns it on",
        md.inline(["Seen with ", *listed(sorted(seen)), "."])
        + " Each row is enough alone, added to the strict baseline. A compiler that needs just what"
        " the baseline's compiler needs has no rows of its own.",
        md.table(["Compiler", "Minimal choices", "Kernels"], rows),
    )


def _mean_errors(study: Study, finding: Json) -> tuple[float, float]:
    baseline, result = study.case_of(finding)["results"][0], study.result_of(finding)
    return baseline["accuracy"]["mean_ulp"], result["accuracy"]["mean_ulp"]


def _is_exotic(finding: Json) -> bool:
    return finding["precision"] not in ("f32", "f64")


def _effect(study: Study, findings: list[Json]) -> str:
    errors = [_mean_errors(study, finding) for finding in findings]
    worst: dict[str, Json] = {}
    for finding in sorted(findings, key=_is_exotic):
        worst.setdefault(finding["kernel"], finding)
    rows = [
        [
            Code(case_name(finding)),
            impact(study.result_of(finding)),
            *map(amount, _mean_errors(study, finding)),
        ]
        for finding in worst.values()
    ]
    header = ["Case", "Against the baseline", "Baseline's mean error (ULP)", "With it"]
    return md.section(
        "Measured effect",
        f"Of {counted(len(findings), 'finding')} in {counted(len(worst), 'kernel')}, the mean "
        "error against the exact result is lower than the baseline's "
        f"in {sum(b < a for a, b in errors)} "
        f"and higher in {sum(b > a for a, b in errors)}. The table has each kernel's worst "
        "finding, in float or double where there is one.",
        md.table(header, rows, right=[2, 3]),
    )


def _clutter(study: Study, finding: Json) -> tuple[object, ...]:
    """Returns a sort key that puts the clearest example first.

    That is a finding with one experiment, formulas and a short diff.
    """
    diffs = [study.document["diffs"][e["diff"]] for e in finding["experiments"] if e["diff"]]
    changed = [hunk for diff in diffs for hunk in diff["hunks"] if hunk["changed"]]
    size = sum(len(hunk["source"]) + 10 * len(hunk["rows"]) for hunk in changed)
    formulas = any(d["formulas"]["a"] != d["formulas"]["b"] for d in diffs if "formulas" in d)
    return not diffs, len(finding["experiments"]), _is_exotic(finding), not formulas, size


def _examples(study: Study, findings: list[Json]) -> str:
    parts = []
    for place, on_gpu in (("CPU", False), ("GPU", True)):
        here = [each for each in findings if study.on_gpu(each["causes"][0]["variant"]) == on_gpu]
        if here:
            view = finding_view(study, min(here, key=lambda each: _clutter(study, each)))
            view.turn_off = []
            title = md.inline([f"On the {place}: ", Code(view.case)])
            verdict = md.inline(f"{view.title}, {view.status}: {view.impact}.")
            parts += [f"### {title}", verdict, finding_block(view)]
    return md.section("In the instructions", md.blocks(*parts))


def _cost(study: Study, name: str) -> str:
    rows = [
        [
            toolchain,
            Code(study.spelling([choice], toolchain)),
            str(len(ratios)),
            f"{median(ratios):.2f}×",
            f"{min(ratios):.2f}× to {max(ratios):.2f}×",
        ]
        for (toolchain, choice), ratios in sorted(slowdowns(study, name).items())
    ]
    if not rows:
        return "The cost was not measured: no pair of optimised builds differs in this alone."
    return md.blocks(
        "The cost is the run time without a choice over the time with it, so above 1 is slower. "
        "It is taken over pairs of optimised builds that differ in that choice alone, in the cases "
        "where dropping it removes the mechanism. The kernels are small, and a GPU's time is "
        "mostly the launch: measure your own program before you rely on a ratio.",
        md.table(["Compiler", "Without", "Pairs", "Median cost", "Range"], rows, right=[2, 3, 4]),
    )


def _example_program(name: str) -> str:
    """Returns the section for a mechanism that needs a whole program, if it has an example."""
    for file in (CHECKOUT / "examples/mechanisms").glob(f"{name}.*"):
        return md.section(
            "In a program",
            f"Run the command on the first line of [{file.name}](../../examples/mechanisms/"
            f"{file.name}). It confirms the marked line by "
            "[undoing the mechanism alone](../../docs/attribution.md#mechanisms-without-an-"
            "instruction), and gives a fix.",
            md.fenced(file.read_text().splitlines(), "cpp"),
        )
    return ""


def mechanism_page(study: Study, name: str) -> str:
    mechanism = study.mechanism(name)
    seen = [finding for finding in study.findings if name in finding["mechanisms"]]
    confirmed = [finding for finding in seen if finding["status"] == "confirmed"]
    alone = [finding for finding in confirmed if len(finding["mechanisms"]) == 1]
    if alone:
        scope = "The figures cover the confirmed findings that it causes alone."
    elif confirmed:
        scope = "It was confirmed only together with other mechanisms, which the figures include."
    elif seen:
        scope = "It was only suspected in this study, so there are no figures."
    else:
        scope = "No kernel of this study shows it." + _ELSEWHERE.get(name, "")
    findings = alone or confirmed
    ways = [[who, Code(how)] for who, how in turn_off(study, [name], list(mechanism["turn_off"]))]
    return md.blocks(
        f"# {md.inline(mechanism['title'])}",
        md.inline([Code(name), f": {mechanism['summary']}."]),
        md.inline(mechanism["explanation"]),
        f"This page is part of [the reference study](../README.md). {scope}",
        *(part(study, findings) for part in (_triggers, _effect, _examples) if findings),
        _example_program(name),
        "## How to turn it off",
        md.table(["Compiler", "How"], ways) or "No compiler flag does.",
        _cost(study, name) if findings else "",
    )
