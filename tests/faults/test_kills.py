import random
import shutil
import subprocess
import time
from pathlib import Path

from cluster.small_study import ARGUMENTS, results, script, substance


def files_in(folder):
    return len(list(folder.glob("work/*")))


def test_after_kill_9_the_results_open_and_the_next_run_finishes(
    fpmatrix_path, sources, finished, expected, rerun, tmp_path
):
    """Each run is killed once it has made a few more files, until one gets to the end."""
    shutil.copy(finished / "results.json", tmp_path)
    command = [fpmatrix_path, "study", *ARGUMENTS, "-o", tmp_path, "--no-report"]
    chance, kills = random.Random(6), 0
    while True:
        enough = files_in(tmp_path) + chance.randint(4, 14)
        with subprocess.Popen(command, cwd=sources, stdout=subprocess.DEVNULL) as study:
            while study.poll() is None and files_in(tmp_path) < enough:
                time.sleep(0.01)
            study.kill()
        assert substance(results(tmp_path)) == expected
        if study.returncode == 0:
            break
        assert study.returncode == -9
        kills += 1
    assert kills >= 3 and rerun(tmp_path) == expected
    assert not [path for path in tmp_path.glob("work/*") if ".partial" in path.name]


def test_a_compiler_that_outlives_the_study_cannot_spoil_the_next(
    fpmatrix, sources, expected, rerun, tmp_path
):
    """It kills Ninja and fpmatrix mid-write, and writes its output only after the next run."""
    orphan = script(
        tmp_path / "orphan",
        """case "$*" in *-mfpmath=387*) mkdir "$0.once" || exec "$@";; *) exec "$@";; esac
        for word; do [ "$last" != -MF ] || printf 'cut off' >"$word"; last=$word; done
        echo $PPID >"$0.shell"
        parent() { sed -n 's/^PPid:\\t//p' /proc/$1/status; }
        ninja=$(parent $PPID); study=$(parent $ninja); kill -STOP $study; kill -9 $ninja $study
        cat "$0.gate"; echo garbage >"$last" """,
    )
    subprocess.run(["mkfifo", f"{orphan}.gate"], check=True)
    out, options = tmp_path / "out", ["--compiler-launcher", orphan]
    fpmatrix("study", *ARGUMENTS, "-o", out, *options, cwd=sources, status=-9)
    with (out / "work/.ninja_log").open("a") as log:
        log.write("17\t4")
    try:
        assert rerun(out, *options) == expected
    finally:
        orphan.with_suffix(".gate").write_text("")
    shell = Path("/proc", orphan.with_suffix(".shell").read_text().strip())
    while (shell / "cwd").exists():
        time.sleep(0.01)
    assert rerun(out, *options) == expected
