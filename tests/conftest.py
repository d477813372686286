import os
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
