"""What is missing is said before the work."""

import os
import shutil
from pathlib import Path

import pytest
from installations import system_programs

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
STUDY = ["study", "--kernel", "cube", "--precision", "f64", "--variant", "gcc", "-o", "out"]
EXPLAIN = ["explain", "tiles.c", "--a", "gcc", "--b", "gcc -O1", "-o", "out"]


@pytest.fixture
def bare_python(run, tmp_path):
    """The environment of a Python that has no packages."""
    run("python3", "-m", "venv", "--without-pip", tmp_path / "bare")
    return os.environ | {"FPMATRIX_PYTHON": str(tmp_path / "bare/bin/python3")}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    shutil.copy(EXAMPLES / "program/tiles.c", tmp_path / "work")
    return tmp_path / "work"


def refusal(fpmatrix, words, folder, environment):
    """Returns the error of a command that must print and write nothing else."""
    result = fpmatrix(*words, status=2, cwd=folder, env=environment)
    assert (result.stdout, list(folder.iterdir())) == ("", [folder / "tiles.c"])
    (error,) = result.stderr.splitlines()
    return error


@pytest.mark.parametrize("words", [STUDY, ["compare", "tiles.c", "tiles.c", "--plot", "a.png"]])
def test_without_the_packages_nothing_is_begun(fpmatrix, words, folder, bare_python):
    error = refusal(fpmatrix, words, folder, bare_python)
    assert "lacks matplotlib jinja2 pygments" in error and "pip install" in error


def test_explain_says_first_that_there_will_be_no_page(fpmatrix, folder, bare_python):
    said = fpmatrix(*EXPLAIN, cwd=folder, env=bare_python).stderr
    assert "there will be no page" in said.splitlines()[0]
    assert (folder / "out/explain.json").exists()


@pytest.mark.parametrize("words", [STUDY, EXPLAIN, ["order", "dot"]], ids=lambda words: words[0])
def test_without_ninja_nothing_is_begun(fpmatrix, words, folder, tmp_path):
    path = system_programs(tmp_path / "path", "ninja")
    words = [*words, "--no-report"] if words is STUDY else words
    error = refusal(fpmatrix, words, folder, {"PATH": path})
    assert "ninja was not found" in error and "apt install ninja-build" in error


def test_a_study_says_first_that_objdump_is_missing(fpmatrix, folder, tmp_path):
    path = system_programs(tmp_path / "path", "objdump")
    said = fpmatrix(*STUDY, "--no-report", cwd=folder, env={"PATH": path}).stderr
    assert "objdump was not found" in said.splitlines()[0]


def test_the_build_names_every_missing_library(run, tmp_path):
    configure = ["cmake", "-S", EXAMPLES.parent, "-B", tmp_path, "-GNinja"]
    configure += [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
    configure += ["-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON"]
    said = " ".join(run("sh", "-c", '"$@" 2>&1', "-", *configure, status=1).split())
    assert "without these libraries: fmt, MPFR, PCRE2, XXHASH." in said and "conda create" in said
