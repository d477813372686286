import random
import shutil
import subprocess
from pathlib import Path

import pytest
from cluster.small_study import ARGUMENTS, results, script, substance

FULL = "No space left on device"


class SmallDisk:
    """A tmpfs that only one process's namespace has, so that nothing stays mounted."""

    def __init__(self, holder, folder):
        self.inside = ["nsenter", "-t", str(holder.pid), "-U", "-m", "--preserve-credentials"]
        self.folder = folder
        self.seen_from_here = Path(f"/proc/{holder.pid}/root{folder}")

    def run(self, *command, cwd):
        words = [*self.inside, "env", "-C", cwd, *command]
        return subprocess.run(words, capture_output=True, text=True, timeout=600)

    def leave_room(self, kilobytes):
        ballast = self.seen_from_here / "ballast"
        ballast.write_bytes(b"")
        ballast.write_bytes(bytes(max(0, shutil.disk_usage(ballast).free - 1024 * kilobytes)))


@pytest.fixture
def disk(tmp_path):
    mount = 'mount -t tmpfs -o size=8m none "$0" && echo mounted && cat'
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", mount, tmp_path], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip(f"no rights to mount a tmpfs: {holder.stderr.read().decode().strip()}")
        yield SmallDisk(holder, tmp_path)


def test_a_full_disk_stops_the_study_wherever_it_strikes(
    fpmatrix_path, disk, sources, finished, expected
):
    out = disk.seen_from_here / "out"
    shutil.copytree(finished, out, ignore=shutil.ignore_patterns("work", "code"))
    page = (out / "report.html").read_bytes()
    study = [fpmatrix_path, "study", *ARGUMENTS, "-o", disk.folder / "out", "--no-report"]
    chance, stops = random.Random(6), 0
    while True:
        disk.leave_room(chance.randint(0, 40 + 12 * stops))
        run = disk.run(*study, cwd=sources)
        assert substance(results(out)) == expected
        if run.returncode == 0:
            break
        assert run.returncode == 2 and FULL in run.stderr, run.stderr
        stops += 1
    assert stops >= 4 and results(out)["probes"] == results(finished)["probes"]

    disk.leave_room(60)
    run = disk.run(fpmatrix_path, "report", "out", cwd=disk.folder)
    assert run.returncode == 2 and FULL in run.stderr and "cannot write" in run.stderr
    assert (out / "report.html").read_bytes() == page


def test_a_compiler_without_room_has_not_rejected_the_flag(fpmatrix, sources, tmp_path):
    """As when it is the disk for temporary files that is full."""
    compiler = script(
        tmp_path / "g++",
        f"""case "$*" in *-mfpmath=387*) mkdir "$0.once" 2>&- && echo "{FULL}" && exit 1;; esac
        exec g++ "$@" """,
    )
    study = ["study", "thirds.hpp", "--compiler", compiler, "--matrix", "m.json", "--no-report"]
    study += ["--axis", "fpmath=x87", "--precision", "f32", "--size", "8", "-o", tmp_path / "out"]
    assert "a disk is full" in fpmatrix(*study, cwd=sources, status=2).stderr
    fpmatrix(*study, cwd=sources)
    assert {each["status"] for each in results(tmp_path / "out")["variants"]} == {"ran"}


def test_a_programs_file_that_did_not_fit_is_not_its_result(fpmatrix_path, disk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    (folder / "main.c").write_text(
        '#include <stdio.h>\nint main(void) { FILE* f = fopen("x", "w");\n'
        'for (int i = 0; i < 9000000; ++i) fputs("1\\n", f); }\n'
    )
    options = ["--variant", "gcc", "--output-file", "x", "-o", disk.folder / "out"]
    run = disk.run(fpmatrix_path, "study", "main.c", *options, cwd=folder)
    assert run.returncode == 2 and "a disk is full" in run.stderr
    assert not (disk.seen_from_here / "out/results.json").exists()
