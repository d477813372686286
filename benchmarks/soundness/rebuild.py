"""The oracle's own builds and runs."""

import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from .program import Files, Program, read_files, sources_of, write_files

RUN_SECONDS = 10
TIMING = "<timing>"

# The lines of stdout, stderr and each written file, and the exit status.
Output = dict[str, list[str]]


class BuildError(Exception):
    pass


def call(words: Sequence[str], folder: Path, stdin: str = "") -> None:
    ran = subprocess.run(words, cwd=folder, input=stdin, capture_output=True, text=True)
    if ran.returncode:
        raise BuildError(f"`{' '.join(words)}` failed: {(ran.stderr or ran.stdout)[:400].strip()}")


def patched(files: Files, patch: str) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        write_files(files, Path(scratch))
        call(["patch", "-p1", "--batch", "--no-backup-if-mismatch"], Path(scratch), patch)
        after = read_files(Path(scratch))
    return {name: after[name] for name in [*files, *after] if name in after}


def labelled_line(output: Output, label: str) -> str | None:
    return next((line for lines in output.values() for line in lines if label in line), None)


class Rebuilder:
    """Builds one program in many ways, each of them once."""

    def __init__(self, program: Program, scratch: Path) -> None:
        self.program = program
        self.scratch = scratch
        self.outputs: dict[str, Output] = {}

    def side(self, side: str) -> Output:
        return self.output(self.program.command(side))

    def output(
        self, command: str, files: Files | None = None, per_source: Mapping[str, str] | None = None
    ) -> Output:
        """Builds and runs. `per_source` overrides the command that compiles a file."""
        files, per_source = files or self.program.files, per_source or {}
        key = repr((command.split(), files, per_source))
        if key not in self.outputs:
            self.outputs[key] = self.run(self.build(command, files, per_source))
        return self.outputs[key]

    def build(self, command: str, files: Files, per_source: Mapping[str, str]) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        write_files(files, folder)
        inputs = sources_of(files)
        if per_source:
            for source in inputs:
                compiler = per_source.get(source, command).split()
                call([*compiler, "-w", "-c", source, "-o", source + ".o"], folder)
            inputs = [source + ".o" for source in inputs]
        call([*command.split(), "-w", *inputs, "-lm", "-o", "program"], folder)
        return folder / "program"

    def run(self, executable: Path) -> Output:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        words = [str(executable), *self.program.arguments]
        try:
            ran = subprocess.run(
                words, cwd=folder, capture_output=True, errors="replace", timeout=RUN_SECONDS
            )
        except subprocess.TimeoutExpired:
            return {"status": ["no end"]}
        streams = {"stdout": ran.stdout, "stderr": ran.stderr, **read_files(folder)}
        output = {name: list(map(self.steady, text.splitlines())) for name, text in streams.items()}
        return {**output, "status": [str(ran.returncode)]}

    def steady(self, line: str) -> str:
        for pattern in self.program.timings:
            line = re.sub(pattern, TIMING, line)
        # A NaN's sign has no meaning, and follows the order of the operands.
        return line.replace("-nan", "nan")
