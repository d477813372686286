import json
import shutil

import pytest
from cluster.small_study import BARE, REPORTING, results, script, substance, write_sources

SMALL = ["--precision", "f32", "--size", "64"]


def test_a_copied_folder_runs_without_compilers(fpmatrix, built, expected, tmp_path):
    assert not (built / "results.json").exists() and not list(built.glob("work/*.runs"))
    moved = tmp_path / "on the node's $disk"
    shutil.copytree(built, moved, copy_function=shutil.copy)
    run = fpmatrix("study", "--resume", moved, env=BARE)
    assert substance(results(moved)) == expected
    assert "Not finished" not in run.stdout and "No reports" in run.stdout

    next(moved.glob("work/*.exe")).unlink()
    for listing in moved.glob("work/*.x86"):
        listing.unlink()
    assert "copy all of the folder" in fpmatrix("study", "--resume", moved, status=2).stderr


def test_what_was_not_built_ahead_is_pending_until_it_is(fpmatrix, tmp_path):
    sources, out, moved = write_sources(tmp_path), tmp_path / "out", tmp_path / "moved"
    many = "gcc,opt=O1,ftz=on,no-math-errno=on,finite-math=on,reciprocal-math=on"
    fpmatrix(
        "study", "thirds.hpp", "--variant", many, *SMALL, "--build-only", "-o", out, cwd=sources
    )
    out.rename(moved)
    away = sources.rename(tmp_path / "away")

    run = fpmatrix("study", "--resume", moved, env={**REPORTING, "PATH": "/usr/bin:/bin"})
    (finding,) = results(moved)["findings"]
    assert (finding["status"], finding["pending"]) == ("confirmed", True)
    assert len(finding["causes"][0]["choices"]) == 5
    assert "hpp is missing" in run.stdout and "--build-only" in run.stdout
    assert "Not finished" in (moved / "report.md").read_text()

    away.rename(sources)
    (sources / "divisor.hpp").write_text("#define DIVISOR 7\n")
    error = fpmatrix("study", "--resume", moved, "--build-only", status=2).stderr
    assert "divisor.hpp has changed" in error
    (sources / "divisor.hpp").write_text("#define DIVISOR 3\n")
    fpmatrix("study", "--resume", moved, "--build-only")
    fpmatrix("study", "--resume", moved, env=BARE)
    document = results(moved)
    (finding,) = document["findings"]
    assert "pending" not in finding and "pending" not in document["study"]
    assert finding["causes"][0]["choices"] == ["opt=O1", "reciprocal-math=on"]


def pretending(fpmatrix, folder, **facts):
    """A launcher that describes another machine."""
    machine = json.loads(fpmatrix("doctor", "--machine").stdout) | facts
    (folder / "node.json").write_text(json.dumps(machine, separators=(",", ":")))
    return script(folder / "node", '[ "$2" != doctor ] || exec cat "$0.json"; exec "$@"')


def test_another_machines_results_are_not_replaced(fpmatrix, built, tmp_path):
    launcher, out = pretending(fpmatrix, tmp_path, cpu="Big Iron"), tmp_path / "out"
    fpmatrix("study", "--resume", built, "-o", out, "--launcher", launcher, "--no-report")
    assert "results from Big Iron" in fpmatrix("study", "--resume", out, status=2).stderr
    assert results(out)["machine"]["cpu"] == "Big Iron"


def test_cuda_is_built_for_the_gpu_that_is_named(fpmatrix, tmp_path):
    if fpmatrix("study", "--variant", "nvcc", "--list", status=None).returncode:
        pytest.skip("nvcc is not installed")
    out = tmp_path / "out"
    options = ["--kernel", "cube", "--variant", "nvcc", *SMALL, "--gpu", "SM_90"]
    fpmatrix("study", *options, "--build-only", "-o", out)
    older = pretending(
        fpmatrix, tmp_path, gpu={"name": "A", "architecture": "sm_80", "driver": "1"}
    )
    fpmatrix("study", "--resume", out, "--launcher", older, "--no-report")
    (variant,) = (each for each in results(out)["variants"] if each["on_gpu"])
    assert all("-arch=sm_90" in command for command in variant["commands"])
    assert variant["status"] == "built" and "--gpu sm_80" in variant["reason"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--resume", "nowhere"], "nowhere holds no study to resume"),
        (["--resume", "BUILT", "--seed", "2"], "takes no --seed"),
        (["--resume", "BUILT", "--shard", "1/2"], "needs -o"),
        (["--shard", "0/4"], "K from 1 to N"),
        (["--shard", "3"], "not K/N"),
        (["--variant", "gcc", "--shard", "1/9"], "cannot fill 9 shards"),
        (["--gpu", "hopper"], "such as sm_90"),
        (["--launcher", "no-srun"], "no-srun"),
        (["--compiler-launcher", "no-ccache"], "no-ccache was not found"),
    ],
)
def test_a_bad_option_is_refused_with_nothing_made(fpmatrix, built, tmp_path, arguments, message):
    arguments = [built if word == "BUILT" else word for word in arguments]
    assert message in fpmatrix("study", *arguments, status=2, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []
