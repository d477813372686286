"""Measures the run-time cost of turning a mechanism off, from the study's controlled pairs."""

from collections import defaultdict

from ..study import Json, Study, choices_of


def _is_optimised(variant: Json) -> bool:
    return bool(variant["axes"].get("opt") != "O0" and variant["axes"].get("debug") != "on")


def _mechanisms_by_variant(study: Study, case: Json) -> dict[str, list[str]]:
    """Returns the mechanisms of each variant whose result is the baseline's or is confirmed."""
    known: dict[str, list[str]] = {}
    for result in case["results"]:
        if result["is_baseline"]:
            known |= {variant: [] for variant in result["variants"]}
        for finding in study.findings_of(case, result):
            if finding["status"] == "confirmed":
                known |= dict.fromkeys(finding["variants"], finding["mechanisms"])
    return known


def slowdowns(study: Study, mechanism: str) -> dict[tuple[str, str], list[float]]:
    """Returns, by toolchain and choice, the time without the choice over the time with it.

    A pair counts where both sides are optimised and dropping the choice removes the mechanism.
    """
    switches = {
        experiment["choice"]
        for finding in study.findings
        for experiment in finding["experiments"]
        if mechanism in experiment["mechanisms"]
    }
    ratios: dict[tuple[str, str], list[float]] = defaultdict(list)
    for case in study.cases:
        known, times = _mechanisms_by_variant(study, case), case.get("nanoseconds", {})
        for name in (name for name in times if mechanism in known.get(name, [])):
            for choice in sorted(switches.intersection(choices_of(name))):
                partner = ",".join(part for part in name.split(",") if part != choice)
                if partner not in times or mechanism in known.get(partner, [mechanism]):
                    continue
                if _is_optimised(study.variants[partner]) and times[name][1]:
                    toolchain = study.variants[name]["toolchain"]
                    ratios[toolchain, choice].append(times[partner][1] / times[name][1])
    return ratios
