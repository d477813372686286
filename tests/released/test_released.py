"""What a release stored must open in this one. write_samples made the archives."""

import json
import subprocess
from pathlib import Path

import pytest
from cluster.small_study import REPORTING, results

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))
SUBJECTS = pytest.mark.parametrize("subject", ["kernels", "program"])


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name.split(".tar")[0])
def samples(request, tmp_path):
    subprocess.run(["tar", "-xf", request.param], cwd=tmp_path, check=True)
    return tmp_path


def groups(document):
    (case,) = document["cases"]
    return case["input_digest"], {result["id"]: result["variants"] for result in case["results"]}


def findings(document):
    return [
        (f["result"], f["mechanisms"], f["status"], sorted(f["variants"]))
        for f in document["findings"]
    ]


def test_there_are_samples():
    assert ARCHIVES


@SUBJECTS
def test_results_are_reported(fpmatrix, samples, subject):
    fpmatrix("report", f"{subject}-results", cwd=samples, env=REPORTING)
    assert "(confirmed)" in (samples / f"{subject}-results/report.md").read_text()


def test_saved_listings_are_diffed(fpmatrix, samples):
    variants = results(samples / "kernels-results")["findings"][0]["experiments"][0]
    sides = variants["without"], variants["with"]
    shown = fpmatrix("diff", "kernels-results", "division", *sides, cwd=samples)
    assert "divsd" in shown.stdout and "mulsd" in shown.stdout


@SUBJECTS
def test_a_built_study_runs_to_the_same_results(fpmatrix, samples, subject):
    fpmatrix("study", "--resume", f"{subject}-built", "--no-report", cwd=samples)
    resumed, whole = (results(samples / f"{subject}-{name}") for name in ("built", "results"))
    assert groups(resumed) == groups(whole)
    # A program is explained only where its sources are.
    if subject == "kernels":
        assert findings(resumed) == findings(whole)


@SUBJECTS
def test_shards_merge_into_the_same_findings(fpmatrix, samples, subject):
    fpmatrix(
        "report",
        f"{subject}-shard-1",
        f"{subject}-shard-2",
        "-o",
        "merged",
        cwd=samples,
        env=REPORTING,
    )
    merged, whole = results(samples / "merged"), results(samples / f"{subject}-results")
    assert groups(merged) == groups(whole) and findings(merged) == findings(whole)


def test_a_saved_study_depends_on_its_format_and_not_its_release(fpmatrix, samples):
    file = samples / "kernels-built/work/study.json"
    saved = json.loads(file.read_text())
    resume = ["study", "--resume", "kernels-built", "--no-report"]
    file.write_text(json.dumps(saved | {"release": "9.0.0", "format": 2}))
    assert "9.0.0" in fpmatrix(*resume, cwd=samples, status=2).stderr
    file.write_text(json.dumps(saved | {"release": "0.0.1"}))
    assert "confirmed" in fpmatrix(*resume, cwd=samples).stdout


def test_a_programs_baseline_passes_and_fails(fpmatrix, samples):
    check = [
        "check",
        "third.c",
        "--output-file",
        "third.bin",
        "--ignore",
        r"^C++C\ t",
        "--baseline",
        "program-baseline.json",
    ]
    assert "as recorded" in fpmatrix(*check, cwd=samples).stdout
    source = samples / "third.c"
    source.write_text(
        source.read_text().replace("five / 3", "five * (1. / 3)").replace("1 tick", "2 ticks")
    )
    moved = fpmatrix(*check, cwd=samples, status=1).stdout
    assert "1 result moved" in moved and "third.c:4" in moved


def test_a_kernels_baseline_passes(fpmatrix, samples):
    run = fpmatrix(
        "check", "--kernel", "division", "--baseline", "kernel-baseline.json", cwd=samples
    )
    assert "as recorded" in run.stdout


def test_a_baseline_is_recorded_with_the_same_digests(fpmatrix, samples):
    options = [
        "--output-file",
        "third.bin",
        "--ignore",
        r"^C++C\ t",
        "--record",
        "--baseline",
        "new.json",
    ]
    fpmatrix("check", "third.c", "--with", "gcc -O2", *options, cwd=samples)
    old, new = (
        json.loads((samples / name).read_text()) for name in ("program-baseline.json", "new.json")
    )
    assert new["sources"] == old["sources"]
    assert new["builds"][0]["outputs"] == old["builds"][0]["outputs"]
