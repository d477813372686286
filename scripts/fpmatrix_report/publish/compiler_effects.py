"""Reduces studies of the matrix `compilers` to what each flag did in each compiler."""

import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ..files import ReportError
from ..study import Json, Study, case_key, choices_of, result_of_variant

_CONTEXT = ("opt=", "isa=")


@dataclass(frozen=True)
class Example:
    kernel: str
    precision: str
    companions: int  # How many other mechanisms act in the same case.


def _base_of(variant: str) -> str:
    """Returns the variant with the same compiler, level and instruction set, and nothing else."""
    toolchain = variant.split(",")[0]
    return ",".join([toolchain, *(x for x in choices_of(variant) if x.startswith(_CONTEXT))])


def _mechanisms_by_case(study: Study, variant: str) -> dict[tuple[str, str], set[str]]:
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    for finding in study.findings:
        if variant in finding["variants"]:
            confirmed = finding["status"] == "confirmed"
            found[case_key(finding)].update(finding["mechanisms"] if confirmed else ["unexplained"])
    return found


def _effects_in_results(study: Study, variant: str) -> dict[str, list[Example]]:
    base = _base_of(variant)
    ours, theirs = _mechanisms_by_case(study, variant), _mechanisms_by_case(study, base)
    effects: dict[str, list[Example]] = defaultdict(list)
    for case in study.cases:
        results = result_of_variant(case)
        if variant not in results or base not in results or results[variant] is results[base]:
            continue
        key = case_key(case)
        added = ours[key] - theirs[key] or ours[key] or {"unexplained"}
        for mechanism in added:
            effects[mechanism].append(Example(*key, len(added) - 1))
    return effects


def _effects_in_code(study: Study, variant: str) -> dict[str, list[Example]]:
    """Returns the mechanisms whose instructions appear with the choices of a variant not run."""
    ours, base = study.variants[variant], study.variants[_base_of(variant)]
    added = {f"{axis}={value}" for axis, value in ours["axes"].items() - base["axes"].items()}
    effects: dict[str, list[Example]] = defaultdict(list)
    for finding in study.document["static_findings"]:
        if finding["with"].split(",")[0] == ours["toolchain"] and finding["choice"] in added:
            for mechanism in finding["mechanisms"]:
                effects[mechanism].append(Example(*case_key(finding), len(finding["mechanisms"])))
    return effects


def _effects_of_strict(study: Study, variant: str) -> dict[str, list[Example]]:
    """Returns what sets a compiler's strict build apart from the study's baseline."""
    effects: dict[str, list[Example]] = defaultdict(list)
    on_host = {case_key(x) for x in study.cases if x.get("baseline") == study.matrix[0]["id"]}
    for key, mechanisms in _mechanisms_by_case(study, variant).items():
        if key not in on_host:
            continue
        # The order of a GPU's sum is the kernel's choice, and not the compiler's.
        for mechanism in mechanisms - {"summation-order"}:
            effects[mechanism].append(Example(*key, len(mechanisms) - 1))
    return effects


def _diff(command: Path, folder: Path, pair: list[str], example: Example, is_cuda: bool) -> str:
    words = [str(command), "diff", str(folder), example.kernel, *pair]
    words += ["--precision", example.precision, *(["--view", "ptx"] if is_cuda else [])]
    shown = subprocess.run(words, capture_output=True, text=True)
    if shown.returncode:
        raise ReportError(shown.stderr)
    return shown.stdout.strip()


def _cell(study: Study, folder: Path, command: Path, variant: Json) -> Json:
    name, status = variant["id"], variant["status"]
    cell = {"choices": choices_of(name), "flags": study.flags(name), "status": status}
    if status not in ("ran", "built"):
        return cell | {"effects": {}}
    if cell["choices"]:
        base = _base_of(name)
        effects = (_effects_in_results if status == "ran" else _effects_in_code)(study, name)
    else:
        base, effects = study.matrix[0]["id"], _effects_of_strict(study, name)
    return cell | {
        "effects": {
            mechanism: {
                "kernels": len({each.kernel for each in examples}),
                "diff": _diff(
                    command,
                    folder,
                    [base, name],
                    min(examples, key=lambda each: (each.companions, len(each.kernel))),
                    variant["backend"] == "cuda" and bool(cell["choices"]),
                ),
            }
            for mechanism, examples in sorted(effects.items())
        }
    }


def compiler_effects(study: Study, folder: Path, command: Path) -> list[Json]:
    """Returns an entry for each compiler of the study, with a cell for each of its variants."""
    if study.document["study"].get("matrix") != "compilers":
        raise ReportError(f"{folder}: not a study of the matrix `compilers`")
    entries = []
    for compiler in study.document["compilers"]:
        variants = [x for x in study.matrix if x["toolchain"] == compiler["id"]]
        cells = [
            _cell(study, folder, command, x)
            for x in variants
            if x["id"] != _base_of(x["id"]) or (x["id"] == compiler["id"] and x["status"] == "ran")
        ]
        gpu = study.machine["gpu"] if variants[0]["on_gpu"] else None
        entry = {key: compiler[key] for key in ("id", "family", "backend", "version")}
        entry |= {"machine": gpu["name"] if gpu else study.machine["cpu"], "cells": cells}
        entries += [entry] if cells else []
    return entries
