import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def fpmatrix_path():
    return Path(os.environ.get("FPMATRIX", ROOT / "build/release/bin/fpmatrix")).resolve()


@pytest.fixture(scope="session")
def fpmatrix(fpmatrix_path):
    """Runs the real command, and checks its exit status unless `status` is None."""

    def run(*arguments, status=0, **options):
        command = [fpmatrix_path, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
        assert status is None or result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def options(fpmatrix):
    """Each command's long options, as its --help has them."""
    commands = re.findall(r"^  (\w+) ", fpmatrix("--help").stdout, re.M)
    assert "study" in commands
    declared = re.compile(r"^ {2,10}(?:-\w, *)?(--[\w-]+)", re.M)
    return {name: set(declared.findall(fpmatrix(name, "--help").stdout)) for name in commands}


@pytest.fixture(scope="session")
def prefix(fpmatrix_path, tmp_path_factory):
    """The build under test, installed without its bundle, and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    install = ["cmake", "--install", fpmatrix_path.parents[1], "--prefix", folder / "first"]
    subprocess.run([*install, "--component", "Unspecified"], check=True, stdout=subprocess.DEVNULL)
    return (folder / "first").rename(folder / "my prefix é")
