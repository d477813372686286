"""The five reported problems: a short run on this machine, and the published pages."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PUBLISHED = ROOT / "reports/problems"


def render(*arguments):
    command = [sys.executable, "-m", "fpmatrix_report.problems", *arguments]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "scripts")}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@pytest.fixture(scope="module")
def folder(fpmatrix_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("five problems")
    command = [fpmatrix_path.with_name("fpmatrix-problems"), folder, "100"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def run(folder):
    return json.loads((folder / "problems.json").read_text())


def ran(case):
    return [row for row in case["rows"] if row["status"] == "ran"]


def test_the_run_follows_its_schema(run, validate):
    validate(run, "problems")


def test_cube_differs_by_contraction_unless_the_product_is_stored(run):
    cube, product_first, sum_first = run["cube"]["cases"]
    fused = [row for row in ran(cube) if row["differing"]]
    if not fused:
        pytest.skip("nothing here has FMA")
    for row in fused:
        assert 0.10 < row["differing"] / cube["elements"] < 0.13
        assert row["finding"] == {"status": "confirmed", "mechanisms": ["fma-contraction"]}
    assert [row["result"] for row in ran(sum_first)] == [row["result"] for row in ran(cube)]
    assert not any(row["differing"] for row in ran(product_first))


def test_decisions_go_wrong_only_where_they_were_called_unsafe(run):
    case = run["strided_dot"]["near_zero"]
    wrong = {k for row in ran(case) for k in row["wrong_decisions"]}
    unsafe = {k for k, output in enumerate(case["outputs"]) if output["unsafe"]}
    assert wrong and wrong < unsafe
    assert max(abs(case["outputs"][k]["exact"]) for k in unsafe) < 0.0219


def test_only_an_11_bit_mode_gives_the_reported_gram_matrix(run):
    assert run["gram"]["reported"]["gpu"]["outputs_matched"] == 36
    for row in ran(run["gram"]["case"]):
        assert (row["entries_as_reported"] == 36) == (row["verdict"].get("significand_bits") == 11)


def test_the_complex_product_is_right_every_way_and_saxpy_is_undone_by_float_store(run):
    problem = run["complex_product"]
    assert all(row["verdict"]["normwise_error"] < 1e-5 for row in ran(problem["case"]))
    for row in ran(problem["saxpy"]):
        keeps_80_bits = (row["axes"]["fpmath"], row["axes"]["float-store"]) == ("x87", "off")
        assert bool(row["differing"]) == keeps_80_bits, row["id"]


def test_the_sweep_tells_the_wrong_layout_from_rounding(run):
    points = run["gemv_sweep"]["points"]
    if not points:
        pytest.skip("no BLAS is installed")
    assert len({(point["precision"], point["stored"], point["told"]) for point in points}) == 8
    for point in points:
        wrong = point["told"] != point["stored"]
        assert point["verdict"]["kind"] == ("not-rounding" if wrong else "rounding")
        assert ("transposed" in point["verdict"]["hypotheses"]) == wrong


def test_a_page_claims_a_live_result_only_if_there_was_one(run, folder):
    live = any(row["entries_as_reported"] == 36 for row in ran(run["gram"]["case"]))
    assert ("rests on the model" in (folder / "gram.md").read_text()) != live


def test_the_published_pages_are_those_that_their_data_give(tmp_path):
    runs = sorted(PUBLISHED.glob("run-*.json.gz"))
    assert render(*runs, "-o", tmp_path).returncode == 0
    assert {f.name for f in tmp_path.iterdir()} == {f.name for f in PUBLISHED.iterdir()}
    for page in PUBLISHED.glob("*.md"):
        assert (tmp_path / page.name).read_text() == page.read_text()
        assert "Not run" not in page.read_text()
    assert json.loads(gzip.decompress(runs[0].read_bytes()))["machine"]["gpu"]


def test_runs_that_are_damaged_or_do_not_belong_together_are_refused(run, folder, tmp_path):
    other = json.loads(json.dumps(run))
    other["gram"]["case"]["rows"][0]["result"] = "0" * 16
    for text, cause in (
        (json.dumps(run)[:500], "not valid JSON"),
        ('{"schema": 1}', "not a problems.json"),
        (json.dumps({**run, "cube": {}}), "damaged"),
        (json.dumps(other), "baselines differ on gram"),
    ):
        (tmp_path / "other.json").write_text(text)
        done = render(folder / "problems.json", tmp_path / "other.json", "-o", tmp_path / "out")
        assert done.returncode == 2 and cause in done.stderr
    assert not (tmp_path / "out").exists()
