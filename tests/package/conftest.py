import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def run():
    def run(*words, status=0, **options):
        environment = os.environ | {"FPMATRIX_PYTHON": sys.executable}
        result = subprocess.run(
            list(map(str, words)), capture_output=True, text=True, env=environment, **options
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    return run


@pytest.fixture(scope="session")
def project_at():
    """Copies the example project, with this text in place of its use of fpmatrix."""

    def copy(folder, text):
        listing = shutil.copytree(ROOT / "examples/project", folder) / "CMakeLists.txt"
        listing.write_text(listing.read_text().split("find_package")[0] + text)
        return folder

    return copy
