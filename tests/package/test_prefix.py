"""The build under test, installed with its bundle, and moved."""

import re
from pathlib import Path

import pytest
from installations import use

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def prefix(run, fpmatrix_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundled")
    run("cmake", "--install", fpmatrix_path.parents[1], "--prefix", "first", cwd=folder)
    return (folder / "first").rename(folder / "my prefix é")


def test_it_studies_reports_and_explains_in_an_empty_environment(prefix, tmp_path):
    study = ("--kernel", "cube", "--precision", "f64", "--variant", "gcc,opt=O2,fpmath=x87")
    use(prefix / "bin/fpmatrix", tmp_path, "/usr/bin", study)
    assert "Excess precision in cube f64 (confirmed)" in (tmp_path / "out/report.md").read_text()


def test_it_uses_nothing_in_the_checkout(run, prefix):
    assert not any(path.is_symlink() for path in prefix.rglob("*"))
    found = run("env", "-i", "PATH=/nonexistent", prefix / "bin/fpmatrix", "doctor")
    assert re.search(r"found +Python", found) and f"{ROOT}/" not in found


def test_it_brings_the_checkout_s_nvdisasm(run, prefix):
    if not list(ROOT.glob(".venv/lib/*/site-packages/nvidia/*/bin/nvdisasm")):
        pytest.skip("scripts/study has not installed nvdisasm")
    found = run("env", "-i", "PATH=/nonexistent", prefix / "bin/fpmatrix", "doctor")
    program = re.search(r"found +nvdisasm +(.*)", found)[1]
    assert Path(program).is_relative_to(prefix) and "nvdisasm" in run(program, "--version")


@pytest.mark.parametrize(
    ("program", "libraries"),
    [
        ("bin/fpmatrix", {"fmt", "pcre2", "xxhash"}),
        ("libexec/fpmatrix/fpmatrix-reference", {"mpfr", "gmp"}),
        ("libexec/fpmatrix/fpmatrix-sites", {"fmt"}),
    ],
)
def test_a_program_needs_only_the_system_s_c_and_cxx_libraries(run, prefix, program, libraries):
    loaded = dict(re.findall(r"lib([\w+]+)\S* => (.*) \(0x", run("ldd", prefix / program)))
    own = {name for name, file in loaded.items() if Path(file).is_relative_to(prefix)}
    assert own >= libraries and loaded.keys() - own <= {"c", "m", "stdc++", "gcc_s"}


def test_it_does_not_replace_a_folder_of_the_user_s(run, fpmatrix_path, tmp_path):
    mine = tmp_path / "lib/fpmatrix/bin/mine"
    mine.parent.mkdir(parents=True)
    mine.write_text("kept")
    install = ["cmake", "--install", fpmatrix_path.parents[1], "--component", "bundle"]
    run(*install, "--prefix", tmp_path, status=1)
    assert mine.read_text() == "kept"
