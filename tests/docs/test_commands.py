"""Runs the commands of docs/guide/*.md, docs/check.md and docs/install.md.

- A page's ```sh blocks run in order, on one copy of examples/, with fpmatrix installed on PATH.
  Each is a `bash -e` of its own, and starts at the top of that copy. Other blocks are not run.
- A ```text block right after one is what it prints: each line must be a line of its stdout, in that
  order. A line of "..." is passed over.
- A comment on the line before one may say `<!-- exit 1 -->` for the status of its last command,
  `<!-- needs gpu -->` for a GPU or `<!-- needs NAME -->` for a program on PATH; or several,
  with commas. A block whose need is not met is skipped, and the test says so.
- A command of fpmatrix in a ```yaml block must also stand in a ```sh block of that page.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
BLOCK = re.compile(
    r"^(?:<!-- ([^\n]*) -->\n)?```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.M | re.S
)
PAGES = [DOCS / "check.md", DOCS / "install.md", *sorted(DOCS.glob("guide/*.md"))]


@pytest.fixture(scope="session")
def environment(prefix):
    path = f"{prefix / 'bin'}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    return os.environ | {"PATH": path, "FPMATRIX_PYTHON": sys.executable}


def is_met(need):
    if need != "gpu":
        return shutil.which(need)
    return is_met("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"]).returncode == 0


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```sh\n" in page.read_text()], ids=lambda page: page.stem
)
def test_the_page_s_commands_do_what_it_says(page, environment, tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    skipped = []
    for remarks, script, shown in BLOCK.findall(page.read_text()):
        status, unmet = 0, []
        for remark in filter(None, remarks.split(", ")):
            word, value = re.fullmatch(r"(exit|needs) (\S+)", remark).groups()
            if word == "exit":
                status = int(value)
            elif not is_met(value):
                unmet.append(value)
        if unmet:
            skipped.append(f"no {' or '.join(unmet)} for `{script.splitlines()[0]}`")
            continue
        result = subprocess.run(
            ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert result.returncode == status, script + result.stdout + result.stderr
        printed = iter(result.stdout.splitlines())
        for line in shown.splitlines():
            assert line == "..." or line in printed, f"{script}lacks {line!r}:\n{result.stdout}"
    if skipped:
        pytest.skip("all else ran, but there is " + "; ".join(skipped))


def test_the_ci_example_s_commands_are_among_those_that_run():
    found = 0
    for page in PAGES:
        text = page.read_text()
        run = [line for _, script, _ in BLOCK.findall(text) for line in script.splitlines()]
        for block in re.findall(r"^```yaml\n(.*?)^```", text, re.M | re.S):
            for command in re.findall(r"fpmatrix \w+ .*", block):
                assert command in run
                found += 1
    assert found
