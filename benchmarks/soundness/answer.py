"""Runs `fpmatrix explain` on a generated program, and reads its answer."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .program import Location, Program, read_files, sources_of, write_files

EXPLAIN_SECONDS = 300

Json = dict[str, Any]


class NoAnswerError(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    document: Json
    status: int
    # What `--patch` wrote.
    patch: str = ""
    changed_sources: bool = False

    @property
    def verdict(self) -> str:
        return str(self.document["verdict"])

    @property
    def causes(self) -> list[Json]:
        return list(self.document["causes"])


def confirmed_lines(cause: Json) -> list[Location]:
    return [(Path(line["file"]).name, line["line"]) for line in cause["lines"] if line["confirmed"]]


def explain_arguments(program: Program, *options: str) -> list[str]:
    words = ["explain", *sources_of(program.files), "--a", program.a, "--b", program.b, *options]
    return words + (["--", *program.arguments] if program.arguments else [])


def explain(tool: Path, program: Program, scratch: Path) -> Answer:
    folder, patch = scratch / "sources", scratch / "fix.patch"
    write_files(program.files, folder)
    options = ["--json", "--causes-only", "-j", "1", "--patch", str(patch)]
    words = [str(tool), *explain_arguments(program, *options)]
    try:
        ran = subprocess.run(
            words,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=EXPLAIN_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise NoAnswerError(f"explain did not end in {EXPLAIN_SECONDS} s") from None
    if ran.returncode not in (0, 1):
        raise NoAnswerError(f"explain ended with {ran.returncode}: {ran.stderr[-300:].strip()}")
    try:
        document = json.loads(ran.stdout)
    except ValueError:
        raise NoAnswerError(f"explain printed no JSON: {ran.stdout[:300]}") from None
    text = patch.read_text() if patch.exists() else ""
    return Answer(document, ran.returncode, text, read_files(folder) != program.files)
