import json
import shlex
import shutil

import pytest
from cluster.small_study import ARGUMENTS, results, script, substance


def test_each_run_and_each_compile_goes_behind_its_launcher(fpmatrix, sources, expected, tmp_path):
    logger = script(tmp_path / "it's $logged", 'echo "$2" >>"$0.$1"; shift; exec "$@"')
    launchers = ["--launcher", shlex.join([str(logger), "runs"])]
    launchers += ["--compiler-launcher", shlex.join([str(logger), "compiles"])]
    fpmatrix("study", *ARGUMENTS, *launchers, "-o", tmp_path / "out", "--no-report", cwd=sources)
    document = results(tmp_path / "out")
    assert substance(document) == expected
    assert document["machine"]["launcher"] == [str(logger), "runs"]
    assert "logged" not in json.dumps(document["variants"])
    compiles = logger.with_suffix(".compiles").read_text().splitlines()
    assert len(compiles) == 1 + len(document["variants"])  # With the reference.
    assert (
        sum(line.endswith(".exe") for line in logger.with_suffix(".runs").open().read().split()) > 3
    )


def test_a_wait_in_the_queue_is_no_timeout(fpmatrix, built, expected, tmp_path):
    queue = script(tmp_path / "queue", 'echo queued; sleep 0.8; exec "$@"')
    options = ["--launcher", queue, "--timeout", "0.5", "-j", "8", "--no-report"]
    fpmatrix("study", "--resume", built, "-o", tmp_path / "out", *options)
    assert substance(results(tmp_path / "out")) == expected


def test_runs_are_not_remembered_across_launchers(fpmatrix, built, expected, tmp_path):
    def run(*launcher):
        fpmatrix("study", "--resume", built, "-o", tmp_path, "--no-report", *launcher)
        return substance(results(tmp_path))

    assert run() == expected
    assert run("--launcher", "env ODD_NODE=1") != expected
    assert run() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("echo 'no such partition' >&2; exit 1", "no such partition"),
        ('[ "$2" != doctor ] || exec "$@"; echo revoked >&2; exit 1', "revoked"),
        ('"$@"; "$@"', "starts 2 copies"),
    ],
)
def test_a_launchers_fault_is_not_a_variants(fpmatrix, built, tmp_path, text, message):
    options = ["-o", tmp_path / "out", "--launcher", script(tmp_path / "launcher", text)]
    error = fpmatrix("study", "--resume", built, *options, status=2).stderr
    assert "the launcher" in error and message in error
    assert not (tmp_path / "out/results.json").exists()


def test_the_machine_is_the_one_behind_the_launcher(fpmatrix, fpmatrix_path):
    if not shutil.which("qemu-x86_64") or b"__asan_init" in fpmatrix_path.read_bytes():
        pytest.skip("needs qemu-user, and a build without AddressSanitizer")
    options = ["--variant", "gcc,isa=avx2", "--list", "--launcher"]
    assert "lacks avx2" in fpmatrix("study", *options, "qemu-x86_64 -cpu Nehalem").stdout
    assert "lacks" not in fpmatrix("study", *options, "qemu-x86_64 -cpu Haswell").stdout
