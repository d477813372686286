import shutil

import pytest
from explain_check import ROOT
from explain_compilers import installed
from runs.conftest import check_schema, explain, marked, shell, write

__all__ = ["check_schema", "explain", "marked", "shell", "write"]

COMPILERS = ROOT / "build/compilers"


@pytest.fixture(scope="session")
def gcc16():
    """The folder of conda's gcc 16, which is installed on first use."""
    if not (COMPILERS / "gcc16").exists() and not shutil.which("micromamba"):
        pytest.skip("gcc 16 is installed with micromamba, which is missing")
    return installed("gcc16", COMPILERS) / "bin"


@pytest.fixture
def optional():
    """Finds a compiler on PATH, or among those that benchmarks/explain_compilers.py installs."""

    def find(name):
        found = shutil.which(name) or shutil.which(COMPILERS / name.replace("/", "/bin/"))
        return str(found) if found else pytest.skip(f"{name} is not installed")

    return find
