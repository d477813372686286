import itertools
import json
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest

SCHEMA = json.loads((Path(__file__).parents[2] / "schemas/compare.schema.json").read_text())


@pytest.fixture
def random():
    return np.random.default_rng(5)


@pytest.fixture
def save(tmp_path):
    """Writes an array as .npy, bytes as .bin and a string as .txt. A path is left as it is."""
    numbers = itertools.count()

    def write(content):
        stem = tmp_path / f"file{next(numbers)}"
        if isinstance(content, Path):
            return content
        if isinstance(content, bytes):
            stem.with_suffix(".bin").write_bytes(content)
            return stem.with_suffix(".bin")
        if isinstance(content, str):
            stem.with_suffix(".txt").write_bytes(content.encode())
            return stem.with_suffix(".txt")
        np.save(stem, content)
        return stem.with_suffix(".npy")

    return write


@pytest.fixture
def compare(fpmatrix, save):
    """The JSON for two contents, checked against the schema and the exit status."""

    def run(a, b, *options, op=None, inputs=()):
        operation = ["--op", op, "--input", *map(save, inputs)] if op else []
        result = fpmatrix("compare", save(a), save(b), *operation, *options, "--json", status=None)
        assert result.returncode in (0, 1), result.stderr
        answer = json.loads(result.stdout)
        jsonschema.Draft202012Validator(SCHEMA).validate(answer)
        assert result.returncode == (answer["agreement"] == "different")
        return answer

    return run


@pytest.fixture
def parts(compare):
    """The parts that differ, the worst first, by their file and variable."""

    def run(a, b, *options):
        return {
            ":".join(part[key] for key in ("file", "variable") if key in part): part
            for part in compare(a, b, *options)["parts"]
            if part["agreement"] == "different"
        }

    return run


@pytest.fixture(scope="session")
def needs_libraries(fpmatrix_path):
    helper = fpmatrix_path.parents[1] / "libexec/fpmatrix/fpmatrix-variables"
    if not helper.exists() or not all(
        json.loads(subprocess.check_output([helper, "versions"])).values()
    ):
        pytest.skip("fpmatrix was built without HDF5 or netCDF")


@pytest.fixture
def refusal(fpmatrix, save):
    """The message with which two contents are refused."""

    def run(a, b, *options):
        result = fpmatrix("compare", save(a), save(b), *options, status=2)
        assert result.stdout == ""
        return result.stderr

    return run
