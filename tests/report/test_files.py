"""Markdown and CSV, and results that cannot be used."""

import csv
import json
import re

import pytest


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_markdown_fits_a_pull_request_and_its_figures_exist(reference):
    text = (reference / "report.md").read_text()
    assert len(text) < 65_536
    figures = re.findall(r"!\[.*?\]\((.*?)\)", text)
    assert len(figures) == 4
    assert all((reference / name).read_bytes().startswith(b"\x89PNG") for name in figures)


def test_the_tables_hold_every_finding_and_result(reference, document):
    findings = rows(reference / "findings.csv")
    assert [row["reproduce"] for row in findings if row["status"] != "static"] == [
        finding["reproduce"] for finding in document["findings"]
    ]
    ran = [row for row in rows(reference / "variants.csv") if row["status"] == "ran"]
    results = [result for case in document["cases"] for result in case["results"]]
    assert len(ran) == sum(len(result["variants"]) for result in results)


def test_the_fastest_within_a_budget_is_the_fastest_in_the_table(reference):
    within = [
        row
        for row in rows(reference / "variants.csv")
        if (row["kernel"], row["precision"]) == ("cube", "f64") and float(row["max_ulp"]) <= 1
    ]
    best = min(within, key=lambda row: int(row["median_ns"]))
    assert re.search(rf"cube f64 +{re.escape(best['build'])}:", (reference / "stdout").read_text())


def changed(**members):
    return lambda data: json.dumps(json.loads(data) | members).encode()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "JSON"),
        (lambda data: b"", "JSON"),
        (lambda data: b'{"name": "another tool"}', "not the results"),
        (lambda data: b"[1, 2]", "not the results"),
        (changed(schema=2), "newer"),
        (changed(cases=[{"kernel": 7}]), "cases[0]"),
        (changed(variants=[]), "damaged"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(report, stored, tmp_path, damage, message):
    (tmp_path / "results.json").write_bytes(damage(stored))
    error = report(tmp_path, status=2).stderr
    assert "results.json" in error and message in error and "Traceback" not in error
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["results.json"]


def test_a_bad_budget_is_refused(report, reference):
    assert "not a number" in report(reference, "--ulp-budget", "few", status=2).stderr
