import json
from pathlib import Path

import jsonschema
import pytest

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas"


@pytest.fixture(scope="session")
def check_schema():
    def check(document, name="explain"):
        jsonschema.validate(document, json.loads((SCHEMAS / f"{name}.schema.json").read_text()))

    return check


@pytest.fixture
def write(tmp_path):
    """Writes the user's files, given as name=text with "_" for ".", or as a dictionary."""

    def write_files(files=None, **named):
        named = {name.replace("_", "."): text for name, text in named.items()}
        for name, text in {**(files or {}), **named}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write_files


@pytest.fixture
def explain(fpmatrix, check_schema, tmp_path):
    """Runs `explain --json` among the written files, and checks that it leaves them alone."""

    def snapshot():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(
        *arguments,
        a="gcc -O2",
        b="gcc -O2 -freciprocal-math",
        cwd=tmp_path,
        weighs=False,
        **options,
    ):
        before = snapshot()
        sides = [*(["--a", a] if a else []), *(["--b", b] if b else [])]
        sides += [] if weighs else ["--causes-only"]
        result = fpmatrix("explain", "--json", *sides, *arguments, status=None, cwd=cwd, **options)
        assert result.returncode in (0, 1), result.stderr
        print(result.stdout)
        answer = json.loads(result.stdout)
        check_schema(answer)
        assert result.returncode == (answer["verdict"] != "identical")
        assert snapshot() == before
        return answer

    return run
