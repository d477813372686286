import json
import shutil
import subprocess

import pytest
from cluster.small_study import AWKWARD, BARE, MATRIX, REPORTING, results, script, substance

PROGRAM = r"""#include <stdio.h>
#include <stdlib.h>
#include "divisor.h"
double given(void);
int main(int argc, char** argv) {
  double x, y;
  if (fscanf(fopen(argv[1], "r"), "%lf", &x) != 1 || scanf("%lf", &y) != 1) return 1;
  printf("%s %g\n", argv[2], given());
  printf("third %a\n", (x + y) / DIVISOR);
  printf("node %d\n", getenv("ODD_NODE") != NULL);
}
"""
STUDY = ["study", "main.c", "-Llib", "-lgiven", "--stdin", "y", "--matrix", "m.json"]
ARGUMENTS = ["--", "x é.txt", 'it\'s "$HOME"']


def write_program(parent):
    folder = parent / AWKWARD
    (folder / "lib").mkdir(parents=True)
    files = {"main.c": PROGRAM, "divisor.h": "#define DIVISOR 3\n", "x é.txt": "2", "y": "3"}
    for name, text in (files | {"m.json": json.dumps(MATRIX)}).items():
        (folder / name).write_text(text)
    library = ["gcc", "-shared", "-xc", "-", "-Wl,-soname,libgiven.so.1", "-o", "lib/libgiven.so.1"]
    subprocess.run(library, input=b"double given(void) { return 42; }", cwd=folder, check=True)
    (folder / "lib/libgiven.so").symlink_to("libgiven.so.1")
    return folder


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return write_program(tmp_path_factory.mktemp("program"))


@pytest.fixture(scope="module")
def plain(fpmatrix, program):
    fpmatrix(*STUDY, "-o", "plain", "--no-report", *ARGUMENTS, cwd=program)
    document = results(program / "plain")
    assert [(f["mechanisms"], f["status"]) for f in document["findings"]] == [
        (["reciprocal"], "confirmed")
    ]
    assert document["cases"][0]["results"][0]["output_start"][0] == 'it\'s "$HOME" 42'
    return program / "plain"


@pytest.fixture(scope="module")
def packed(fpmatrix, program):
    fpmatrix(*STUDY, "--build-only", "-o", "packed", *ARGUMENTS, cwd=program)
    return program / "packed"


def proofs(folder):
    """How many builds an explanation needed depends on what was there already."""
    found = substance(results(folder))
    for finding in found["findings"]:
        finding["explanation"] = finding["explanation"]["causes"]
    return found


def test_a_program_runs_without_its_folder_and_is_explained_later(
    fpmatrix, program, plain, packed, tmp_path
):
    moved = shutil.copytree(packed, tmp_path / "moved", ignore=shutil.ignore_patterns("program"))
    away = program.rename(tmp_path / "away")
    try:
        run = fpmatrix("study", "--resume", moved, env=BARE)
    finally:
        away.rename(program)
    document = results(moved)
    assert document["cases"] == results(plain)["cases"] and "Not finished" in run.stdout
    (finding,) = document["findings"]
    assert (finding["status"], finding["mechanisms"], finding["pending"]) == (
        "unexplained",
        [],
        True,
    )
    fpmatrix("report", moved, env=REPORTING)
    assert "Not yet confirmed" in (moved / "report.md").read_text()

    fpmatrix("study", "--resume", "moved", "--no-report", cwd=tmp_path)
    assert proofs(moved) == proofs(plain)


def test_a_programs_shards_merge_into_the_same_findings(fpmatrix, program, plain, tmp_path):
    for index in (1, 2):
        fpmatrix(*STUDY, "--shard", f"{index}/2", "-o", f"shards/{index}", *ARGUMENTS, cwd=program)
    error = fpmatrix("report", "shards/2", status=2, cwd=program).stderr
    assert "--shard 1/2 -o shards/1 -- 'x é.txt'" in error
    fpmatrix("report", "shards/1", "shards/2", "-o", tmp_path, cwd=program, env=REPORTING)
    assert proofs(tmp_path) == proofs(plain)


def test_machines_differ_though_each_agrees_with_its_baseline(fpmatrix, plain, packed, tmp_path):
    odd = tmp_path / "odd"
    launcher = ["--launcher", f"{shutil.which('env')} ODD_NODE=1"]
    fpmatrix("study", "--resume", packed, "-o", odd, *launcher, env=BARE)
    run = fpmatrix("report", plain, odd, "-o", tmp_path / "out", env=REPORTING)
    machines = results(tmp_path / "out")["machines"]
    assert machines["variants_that_differ"] == 4 and '"node 1"' in run.stdout
    for difference in machines["differences"]:
        assert [side["line"] for side in difference["sides"]] == ["node 0", "node 1"]


@pytest.mark.parametrize(
    ("file", "text", "more", "reason"),
    [
        ("divisor.h", "#define DIVISOR 5\n", [], "other sources"),
        ("x é.txt", "7", [], "other inputs"),
        ("y", "7", [], "other inputs"),
        ("unused", "", ["again"], "differ in arguments"),
    ],
)
def test_another_question_is_not_comparable(fpmatrix, plain, tmp_path, file, text, more, reason):
    folder = write_program(tmp_path)
    (folder / file).write_text(text)
    fpmatrix(*STUDY, "--variant", "gcc", "-o", "out", "--no-report", *ARGUMENTS, *more, cwd=folder)
    assert reason in fpmatrix("report", plain, "out", status=2, cwd=folder).stderr


def test_a_queue_and_a_passing_fault_of_the_launcher_are_no_results(
    fpmatrix, plain, packed, tmp_path
):
    launcher = script(
        tmp_path / "srun",
        """PATH=/usr/bin:/bin
        [ "$2" != doctor ] || exec "$@"
        mkdir "$0.failed" 2>&- && exit 1
        echo 'srun: job 7 queued and waiting for resources' >&2
        sleep 0.7
        echo 'srun: job 7 has been allocated resources' >&2
        exec "$@" """,
    )
    options = ["-o", tmp_path / "out", "--launcher", launcher, "--timeout", "0.5"]
    fpmatrix("study", "--resume", packed, *options, env=BARE)
    assert results(tmp_path / "out")["cases"] == results(plain)["cases"]


def test_a_projects_shared_library_goes_along(fpmatrix, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_library(third SHARED third.c)\n"
        "add_executable(app main.c)\ntarget_link_libraries(app third)\n"
    )
    (project / "third.c").write_text("double third(double x) { return x / 3; }\n")
    (project / "main.c").write_text(
        '#include <stdio.h>\ndouble third(double);\nint main(void) { printf("%a", third(5)); }\n'
    )
    options = ["--variant", "gcc,opt=O1,reciprocal-math=on", "--build-only", "-o", "out"]
    fpmatrix("study", ".", *options, cwd=project)
    moved = (project / "out").rename(tmp_path / "moved")
    shutil.rmtree(project)
    fpmatrix("study", "--resume", moved, env=BARE)
    printed = [result["output_start"] for result in results(moved)["cases"][0]["results"]]
    assert printed == [[(5 / 3).hex()], [(5 * (1 / 3)).hex()]]
