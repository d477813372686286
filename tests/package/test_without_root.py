"""What scripts/study asks of conda, with a script in its place."""

import shutil
import subprocess
from pathlib import Path

import pytest
from installations import system_programs

ROOT = Path(__file__).resolve().parents[2]

# It notes its arguments, and installs the system's Ninja and g++.
CONDA = """#!/bin/sh
echo "$@" >>asked
mkdir -p .conda/bin .conda/conda-meta
ln -sf /usr/bin/ninja /usr/bin/g++ .conda/bin
"""
ENSURE = """
source scripts/dependencies.sh
may_be_root() { false; }
apt_install() { false; }
ensure_system study
command -v ninja
"""


@pytest.fixture
def ensure(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")

    def ensure(without, conda=True):
        path = tmp_path / "path"
        if not path.exists():
            system_programs(path, f"{without}|micromamba|mamba|conda")
        if conda:
            (path / "conda").write_text(CONDA)
            (path / "conda").chmod(0o755)
        command = ["bash", "-euo", "pipefail", "-c", ENSURE]
        return subprocess.run(
            command, cwd=tmp_path, env={"PATH": str(path)}, capture_output=True, text=True
        )

    return ensure


def test_a_missing_tool_comes_from_conda_forge_once(ensure, tmp_path):
    for _ in range(2):
        assert ensure("ninja").stdout == f"{tmp_path}/.conda/bin/ninja\n"
    (asked,) = [line for line in (tmp_path / "asked").read_text().splitlines() if "ninja" in line]
    assert f"-p {tmp_path}/.conda --override-channels -c conda-forge" in asked
    assert "gxx" not in asked


def test_a_compiler_comes_with_all_the_libraries(ensure, tmp_path):
    assert ensure(r"g\+\+").returncode == 0
    assert {"gxx", "fmt", "mpfr", "cli11"} <= set((tmp_path / "asked").read_text().split())


def test_without_conda_it_says_what_to_do(ensure):
    result = ensure("ninja", conda=False)
    assert result.returncode == 2
    assert "run again: ninja-build" in result.stderr and "micromamba or conda" in result.stderr
