"""Writes the study as CSV: a row for each variant of each case, each finding, and each effect."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping

from .findings import FindingView
from .study import Json, Study, result_label

Row = Mapping[str, object]

_ACCURACY = ("max_ulp", "mean_ulp", "max_relative", "min_digits", "wrong_decisions")
_CLASSES = ("nan", "infinity", "signed_zero")
_TIMES = ("least_ns", "median_ns", "greatest_ns")
_MEASURES = (
    *_ACCURACY,
    *(f"wrong_{name}" for name in _CLASSES),
    *("share_differing", "ulp_from_baseline", "flipped_decisions"),
)
_VARIANT_COLUMNS = (
    *("kernel", "precision", "variant", "build", "status", "reason", "result", "mechanisms"),
    *("is_baseline", "is_closest", *_MEASURES, *_TIMES, "on_frontier", "verdict", "order"),
)
_FINDING_COLUMNS = (
    *("rank", "kernel", "precision", "status", "mechanisms", "choices", "build", "lines"),
    *("source", "evidence", "variants", *_MEASURES, "baseline_bits", "bits", "reproduce"),
)
_EFFECT_COLUMNS = ("kernel", "precision", "toolchain", "choice", "status", "differing", "pairs")


def _inert(value: object) -> object:
    """Escapes text that starts like a formula, which a spreadsheet would otherwise run."""
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[-+=@]|[\t\r]", value) else value


def _table(columns: tuple[str, ...], rows: Iterable[Row]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows([_inert(row.get(column, "")) for column in columns] for row in rows)
    return out.getvalue()


def _measures(result: Json) -> Json:
    row: Json = {}
    if accuracy := result.get("accuracy"):
        row |= {key: accuracy[key] for key in _ACCURACY}
        row |= {f"wrong_{name}": accuracy["classes"][name] for name in _CLASSES}
    if difference := result.get("difference"):
        row["share_differing"] = difference["share"]
        row["ulp_from_baseline"] = difference["max_ulp"]
        row["flipped_decisions"] = difference["flipped_decisions"]
    return row


def _variant_rows(study: Study, case: Json) -> Iterator[Json]:
    # A program's crash is a result too.
    failures = {failure["variant"]: failure for failure in case["failures"]}
    for index, result in enumerate(case["results"]):
        shared = _measures(result) | {"status": "ran", "result": result_label(index)}
        shared["is_baseline"] = int(result["is_baseline"])
        shared["verdict"] = result.get("verdict", {}).get("kind", "")
        shared["order"] = result.get("order", {}).get("words", "")
        if "closest" in case:
            shared["is_closest"] = int(result["id"] == case["closest"])
        mechanisms = {
            variant: " ".join(finding["mechanisms"])
            for finding in study.findings_of(case, result)
            for variant in finding["variants"]
        }
        for variant in result["variants"]:
            row = shared | {"variant": variant, "mechanisms": mechanisms.get(variant, "")}
            if times := case.get("nanoseconds", {}).get(variant):
                row |= dict(zip(_TIMES, times, strict=True))
                row["on_frontier"] = int(variant in case.get("frontier", []))
            yield row | failures.pop(variant, {})
    yield from failures.values()


def _all_variant_rows(study: Study) -> Iterator[Row]:
    builds = {name: study.build(name) for name in study.variants}
    seen = set()
    for case in study.cases:
        for row in _variant_rows(study, case):
            seen.add(row["variant"])
            place = {"kernel": case["kernel"], "precision": case["precision"]}
            yield row | place | {"build": builds[row["variant"]]}
    for variant in study.matrix:
        if variant["id"] not in seen:
            yield variant | {"variant": variant["id"], "build": builds[variant["id"]]}


def _finding_rows(study: Study, views: list[FindingView]) -> Iterator[Row]:
    for index, view in enumerate(views):
        row: Json = {
            "rank": index + 1,
            "kernel": view.kernel,
            "precision": view.precision,
            "status": view.status,
            "mechanisms": " ".join(view.mechanisms),
            "choices": " ".join(view.choices),
            "lines": " ".join(line.place for line in view.lines),
            "source": "\n".join(line.source for line in view.lines),
            "evidence": " ".join(step.evidence for step in view.steps),
            "build": view.steps[0].with_it if view.steps else "",
            "variants": len(view.variants),
            "reproduce": view.reproduce,
        }
        if index < len(study.findings):
            row |= _measures(study.result_of(study.findings[index]))
        if view.worst:
            row |= {"baseline_bits": view.worst.values[0].bits, "bits": view.worst.values[1].bits}
        yield row


def _effect_rows(study: Study) -> Iterator[Row]:
    for case in study.cases:
        for toolchain, choices in case["effects"].items():
            for choice, effect in choices.items():
                cells = (case["kernel"], case["precision"], toolchain, choice, *effect)
                yield dict(zip(_EFFECT_COLUMNS, cells, strict=False))


def spreadsheets(study: Study, views: list[FindingView]) -> dict[str, str]:
    return {
        "variants.csv": _table(_VARIANT_COLUMNS, _all_variant_rows(study)),
        "findings.csv": _table(_FINDING_COLUMNS, _finding_rows(study, views)),
        "effects.csv": _table(_EFFECT_COLUMNS, _effect_rows(study)),
    }
