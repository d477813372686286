"""Nothing writes among the user's files, and no scratch folder is left for ever."""

import json
import os
import signal
import subprocess
import time

SOURCE = (
    '#include <stdio.h>\nvolatile double x = 49;\nint main(void) { printf("%a\\n", x / 49); }\n'
)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_flags_that_name_a_file_write_nothing(fpmatrix, tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / "main.c").write_text(SOURCE)
    (work / "link.map").write_text("mine")
    before = files_in(tmp_path)
    flags = f"gcc -O2 -Wl,-Map=link.map -fopt-info-all=../notes -aux-info {work}/prototypes"
    fpmatrix("explain", "main.c", "--a", flags, "--b", flags + " -g", cwd=work)
    assert files_in(tmp_path) == before


def test_a_cmake_project_that_generates_among_its_sources(fpmatrix, tmp_path):
    (tmp_path / "main.c").write_text('#include "bins.h"\n' + SOURCE.replace("/ 49", "/ BINS"))
    (tmp_path / "bins.h").write_text("#define BINS 64\n")
    (tmp_path / "bins.h.in").write_text("#define BINS 49\n")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(p C)\n"
        "configure_file(bins.h.in ${CMAKE_SOURCE_DIR}/bins.h)\n"
        "file(REMOVE ${CMAKE_SOURCE_DIR}/bins.h.in)\nadd_executable(p main.c)\n"
    )
    before = files_in(tmp_path)
    sides = ["--a", "gcc -O2", "--b", "gcc -O2 -freciprocal-math"]
    answer = json.loads(fpmatrix("explain", ".", *sides, "--json", cwd=tmp_path, status=1).stdout)
    (cause,) = answer["causes"]
    assert [(line["file"], line["line"]) for line in cause["lines"]] == [("main.c", 4)]
    assert cause["fix"]["patch"].startswith("--- a/main.c\n")
    assert files_in(tmp_path) == before


def test_a_build_command_cannot_reach_the_original_by_its_absolute_path(fpmatrix, tmp_path):
    (tmp_path / "main.c").write_text(SOURCE)
    command = f"$CC main.c -o app && rm {tmp_path}/main.c"
    result = fpmatrix("explain", "--build", command, cwd=tmp_path, status=2)
    assert f"tried to change {tmp_path}/main.c" in result.stderr
    assert (tmp_path / "main.c").read_text() == SOURCE


def test_the_next_run_clears_what_a_killed_one_left(fpmatrix, fpmatrix_path, tmp_path):
    temporary = tmp_path / "tmp"
    (temporary / "fpmatrix-my-own").mkdir(parents=True)
    environment = os.environ | {"TMPDIR": str(temporary)}
    (tmp_path / "main.c").write_text(SOURCE)
    command = ["explain", "main.c", "--b", "gcc"]
    options = {"cwd": tmp_path, "env": environment}
    waiting = subprocess.Popen(
        [fpmatrix_path, *command, "--stdin", "-"], stdin=subprocess.PIPE, **options
    )
    while not list(temporary.glob("fpmatrix-*/w")):
        time.sleep(0.01)
    fpmatrix(*command, **options)
    assert len(list(temporary.glob("fpmatrix-*"))) == 2
    waiting.send_signal(signal.SIGKILL)
    waiting.communicate()
    fpmatrix(*command, **options)
    assert [path.name for path in temporary.glob("fpmatrix-*")] == ["fpmatrix-my-own"]


def test_an_unusable_temporary_folder_is_named(fpmatrix, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path / "absent")}
    result = fpmatrix("explain", "main.c", "--b", "gcc", env=environment, status=2)
    assert f"{tmp_path}/absent: No such file or directory; TMPDIR" in result.stderr
