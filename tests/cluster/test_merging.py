import json
import os
import shutil
import subprocess

import pytest
from cluster.small_study import ARGUMENTS, REPORTING, results, substance


@pytest.fixture(scope="module")
def shards(fpmatrix, sources):
    """Each is built by itself."""
    for index in (1, 2):
        options = ["--shard", f"{index}/2", "-o", f"part 0{index}"]
        assert f"shard {index} of 2" in fpmatrix("study", *ARGUMENTS, *options, cwd=sources).stdout
    return [sources / "part 01", sources / "part 02"]


def test_a_lost_shard_is_named_and_its_command_completes_the_study(
    fpmatrix, fpmatrix_path, shards, expected, tmp_path
):
    (shards[1] / "work/study.json").unlink()  # As if it had been killed.
    out = tmp_path / "out"
    for given in (shards, shards[:1]):
        error = fpmatrix("report", *given, "-o", out, status=2).stderr
        assert "shard 2/2 is missing" in error and not out.exists()
    path = {**os.environ, "PATH": f"{fpmatrix_path.parent}:{os.environ['PATH']}"}
    subprocess.run(error.splitlines()[1], shell=True, check=True, env=path, capture_output=True)

    fpmatrix("report", *reversed(shards), "-o", out, env=REPORTING)
    assert substance(results(out)) == expected
    assert "merged from 2 shards" in (out / "report.md").read_text()
    assert all(len(results(shard)["findings"]) < len(expected["findings"]) for shard in shards)


def test_shards_that_do_not_belong_together_are_refused(fpmatrix, shards, built, sources, tmp_path):
    def refusal(*given, out=tmp_path / "out"):
        return fpmatrix("report", *given, "-o", out, status=2).stderr

    def other(name, *options):
        fpmatrix("study", *options, "-o", tmp_path / name, cwd=sources)
        return tmp_path / name

    assert "both shard 1" in refusal(shards[0], *shards)
    assert "would replace" in refusal(*shards, out=shards[0])
    assert "number of shards" in refusal(shards[0], other("a", "--resume", built, "--shard", "2/3"))
    elsewhere = other("b", "--resume", built, "--shard", "2/2", "--launcher", "env")
    assert "machines that differ in launcher" in refusal(shards[0], elsewhere)
    assert "--seed" in refusal(shards[0], other("c", *ARGUMENTS, "--seed", "2", "--shard", "2/2"))


def test_machines_are_compared_variant_by_variant(fpmatrix, built, whole, tmp_path):
    odd, out = tmp_path / "<b>odd</b>".replace("/", ""), tmp_path / "out"
    fpmatrix("study", "--resume", built, "-o", odd, "--launcher", "env ODD_NODE=1", "--no-report")
    run = fpmatrix("report", whole, odd, "-o", out, env=REPORTING)
    machines = results(out)["machines"]
    assert (machines["variants_compared"], machines["variants_that_differ"]) == (4, 1)
    assert machines["unlike"] == {"Launcher": ["none", "env ODD_NODE=1"]}
    (difference,) = machines["differences"]
    (variant,) = difference["variants"]
    assert variant.endswith(",opt=O1,reciprocal-math=on")
    usual, other = difference["sides"]
    assert usual["mechanisms"] == ["reciprocal"] and usual["max_ulp"] < other["max_ulp"]
    assert "in 1 of 4 variants" in run.stdout and variant in run.stdout
    for name in ("report.html", "report.md"):
        text = (out / name).read_text()
        assert "2 machines disagree in 1 of the 4 variants" in text and variant in text
        assert "&lt;b&gt;odd" in text and "<b>odd" not in text
        assert f"machine-2/{name}" in text and (out / "machine-2" / name).exists()
    assert results(out / "machine-2") == results(odd)


@pytest.mark.parametrize(
    ("place", "value", "reason"),
    [
        (["study", "seed"], 2, "seed: 1 and 2"),
        (["study", "size"], 9, "size: 64 and 9"),
        (["study", "distribution"], "wide", "distribution: none and"),
        (["kernels", 0, "source"], "", "other sources for thirds"),
        (["kernels", 0, "digest"], "", "other sources for thirds"),
        (["cases", 0, "input_digest"], "", "other inputs for thirds"),
        (["cases", 0, "precision"], "f64", "in common"),
    ],
)
def test_results_that_are_not_comparable_are_refused(
    fpmatrix, whole, tmp_path, place, value, reason
):
    part = document = json.loads(
        shutil.copy(whole / "results.json", tmp_path / "a.json").read_text()
    )
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    (tmp_path / "b.json").write_text(json.dumps(document))
    error = fpmatrix("report", "a.json", "b.json", status=2, cwd=tmp_path).stderr
    assert "a.json and b.json are not comparable" in error and reason in error
    assert len(list(tmp_path.iterdir())) == 2
