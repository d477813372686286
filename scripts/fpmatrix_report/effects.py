"""Totals the effect of each choice over cases."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .study import Json, Study

# These are in order of precedence, so a choice has "no effect" only where it was measured.
STATUSES = {
    "effect": "changes bits",
    "no-effect": "no effect",
    "ignored": "ignored by the compiler",
    "rejected": "rejected by the compiler",
    "not-run": "not run",
}


@dataclass
class Tally:
    status: str = "not-run"
    changed_pairs: int = 0
    pairs: int = 0
    measured: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)


def columns(study: Study) -> list[tuple[str, str]]:
    """Returns every (toolchain, choice) that was tried, in the catalog's order."""
    tried = {
        (toolchain, choice)
        for case in study.cases
        for toolchain, choices in case["effects"].items()
        for choice in choices
    }
    tried |= {key for key, probe in study.probes.items() if probe["status"] != "works"}
    compilers = sorted(study.document["compilers"], key=lambda each: each["backend"] != "host")
    backends = {each["id"]: each["backend"] for each in compilers}
    order = [
        (toolchain, f"{axis['name']}={value}")
        for toolchain, backend in backends.items()
        for axis in study.document["axes"]
        if axis["backend"] == backend
        for value in axis["values"]
    ]
    return [key for key in order if key in tried] + sorted(tried.difference(order))


def tally(study: Study, cases: Iterable[Json], toolchain: str, choice: str) -> Tally:
    total = Tally()
    statuses = {study.probes.get((toolchain, choice), {}).get("status")}
    for case in cases:
        status, changed, pairs, *_ = case["effects"].get(toolchain, {}).get(choice, ("", 0, 0))
        statuses.add(status)
        total.changed_pairs += changed
        total.pairs += pairs
        if pairs:
            total.measured.add(case["kernel"])
        if changed:
            total.changed.add(case["kernel"])
    total.status = next((status for status in STATUSES if status in statuses), "not-run")
    return total


def refusal(study: Study, toolchain: str, choice: str) -> str:
    return str(study.probes.get((toolchain, choice), {}).get("reason", ""))
