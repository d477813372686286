import json

import pytest


@pytest.fixture
def study(fpmatrix, tmp_path):
    """Studies among the test's own files, and gives the results."""

    def run(*arguments, out="out", **options):
        fpmatrix("study", "--no-report", "-o", out, *arguments, cwd=tmp_path, **options)
        return json.loads((tmp_path / out / "results.json").read_text())

    return run
