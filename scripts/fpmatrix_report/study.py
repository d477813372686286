"""A study's document, with the look-ups that every kind of report needs."""

import shlex
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

Json = dict[str, Any]

DEFAULT_ULP_BUDGET = 4.0


def case_key(entry: Json) -> tuple[str, str]:
    """Returns the (kernel, precision) of a case or a finding."""
    return entry["kernel"], entry["precision"]


def case_name(entry: Json) -> str:
    return " ".join(filter(None, case_key(entry)))


def result_label(index: int) -> str:
    """Returns A, B, ... Z, AA and so on. The baseline's result is A."""
    return (result_label(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def choices_of(variant_id: str) -> list[str]:
    return variant_id.split(",")[1:]


def result_of_variant(case: Json) -> dict[str, Json]:
    return {variant: result for result in case["results"] for variant in result["variants"]}


def frontier(case: Json) -> list[tuple[str, float]]:
    """Returns the best trade-offs, the fastest first, each with its greatest ULP error."""
    results = result_of_variant(case)
    return [(name, results[name]["accuracy"]["max_ulp"]) for name in case.get("frontier", [])]


def fastest_within(case: Json, budget: float) -> tuple[str, float] | None:
    return next((point for point in frontier(case) if point[1] <= budget), None)


def _at_link(flags: str) -> str:
    return f"{flags} (at link)"


class Study:
    def __init__(self, document: Json) -> None:
        self.document = document
        self.summary: Json = document["summary"]
        self.machine: Json = document["machine"]
        self.cases: list[Json] = document["cases"]
        self.findings: list[Json] = document["findings"]
        self.is_program: bool = document["study"]["input"] == "program"
        self.variants: dict[str, Json] = {each["id"]: each for each in document["variants"]}
        self.matrix = [each for each in document["variants"] if each["role"] == "matrix"]
        self.toolchains = [each["id"] for each in document["compilers"]]
        self.probes = {(each["toolchain"], each["choice"]): each for each in document["probes"]}
        self._cases: dict[tuple[str, str], Json] = {case_key(case): case for case in self.cases}
        self._findings: dict[tuple[str, str, str], list[Json]] = defaultdict(list)
        for finding in self.findings:
            self._findings[*case_key(finding), finding["result"]].append(finding)
        self._link_only = {
            (variant["toolchain"], choice)
            for variant in document["variants"]
            for choice in choices_of(variant["id"])
            for flag in self.probes.get((variant["toolchain"], choice), {}).get("flags", [])
            if flag in variant["link_flags"] and flag not in variant["flags"]
        }

    @cached_property
    def _implied(self) -> dict[tuple[str, str], set[str]]:
        """Returns the other choices whose flags each choice also passes to the compiler."""
        implied: dict[tuple[str, str], set[str]] = {}
        for name, variant in self.variants.items():
            toolchain, own = variant["toolchain"], choices_of(name)
            others = {f"{axis}={value}" for axis, value in variant["axes"].items()} - set(own)
            spelt = {
                choice
                for choice in others
                if (flags := self.probes.get((toolchain, choice), {}).get("flags"))
                and set(flags) <= set(variant["flags"])
            }
            for choice in own:
                implied[toolchain, choice] = implied.get((toolchain, choice), spelt) & spelt
        return implied

    def case_of(self, finding: Json) -> Json:
        return self._cases[case_key(finding)]

    def result_of(self, finding: Json) -> Json:
        results: dict[str, Json] = {each["id"]: each for each in self.case_of(finding)["results"]}
        return results[finding["result"]]

    def findings_of(self, case: Json, result: Json) -> list[Json]:
        return self._findings.get((*case_key(case), result["id"]), [])

    def on_gpu(self, variant_id: str) -> bool:
        return bool(self.variants[variant_id]["on_gpu"])

    def flags(self, variant_id: str) -> str:
        variant = self.variants[variant_id]
        link = [_at_link(flag) for flag in variant["link_flags"] if flag not in variant["flags"]]
        return " ".join([*map(shlex.quote, variant["flags"]), *link])

    def build(self, variant_id: str) -> str:
        """Returns a variant as a person would type it: its compiler and flags."""
        return f"{self.variants[variant_id]['toolchain']} {self.flags(variant_id)}".strip()

    def _speaker(self, choice: str, toolchain: str) -> str:
        """Returns this toolchain if it has flags for the choice, or else the first that has."""
        able = (
            t
            for t in (toolchain, *self.toolchains)
            if self.probes.get((t, choice), {}).get("flags")
        )
        return next(able, "")

    def flag(self, choice: str, toolchain: str) -> str:
        """Returns a choice's compiler flags, or the choice itself if no compiler flag makes it."""
        toolchain = self._speaker(choice, toolchain)
        flags = shlex.join(self.probes[toolchain, choice]["flags"]) if toolchain else ""
        if not flags or flags.startswith("-DFPMATRIX_"):
            return choice.removeprefix("compiler=")
        return _at_link(flags) if (toolchain, choice) in self._link_only else flags

    def spelling(self, choices: Iterable[str], toolchain: str = "") -> str:
        """Returns all the flags that are needed to make these choices."""
        words = []
        for choice in choices:
            if choice.startswith("compiler="):
                toolchain = choice.removeprefix("compiler=")
            implied = self._implied.get((self._speaker(choice, toolchain), choice), ())
            words += [self.flag(each, toolchain) for each in (*sorted(implied), choice)]
        return " ".join(w for w in dict.fromkeys(words) if w not in map(_at_link, words))

    def mechanism(self, name: str) -> Json:
        unknown = {"title": name, "summary": "", "explanation": "", "turn_off": {}}
        entry: Json = self.document["mechanisms"].get(name, unknown)
        return entry

    def titles(self, mechanisms: Iterable[str]) -> str:
        return " + ".join(self.mechanism(name)["title"] for name in mechanisms) or "Unexplained"
