import subprocess
from functools import partial

import pytest
from explain.conftest import check_schema, explain, write

__all__ = ["check_schema", "explain", "write"]


@pytest.fixture
def shell(tmp_path):
    return partial(subprocess.run, shell=True, check=True, cwd=tmp_path)


@pytest.fixture
def commands(explain):
    """Explains two commands."""
    return lambda a, b, *more: explain("--run-a", a, "--run-b", b, *more, a=None, b=None)


@pytest.fixture
def marked(tmp_path):
    """Returns the places of the lines that end in a comment with this word."""

    def places(word="here"):
        return [
            f"{file.name}:{number}"
            for file in sorted(tmp_path.glob("*.[cf]*"))
            for number, line in enumerate(file.read_text().splitlines(), 1)
            if line.endswith((f"// {word}", f"! {word}"))
        ]

    return places
