"""A generated program, with what the generator knows about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .expressions import ExpressionProgram

UNDEFINED = "undefined-behaviour"

Files = Mapping[str, str]
Location = tuple[str, int]


@dataclass(frozen=True)
class PlantedCause:
    # The true names of the mechanism, the usual one first.
    mechanisms: tuple[str, ...]
    # Mechanisms that other flags may set to work on these lines. Each needs an experiment.
    incidental: tuple[str, ...]
    lines: frozenset[Location]
    # The lines that pass the value on and print it. A checker may see a bad value there.
    uses: frozenset[Location]
    # The label of the line of output that shows this cause alone.
    label: str


@dataclass(frozen=True)
class Program:
    kind: str
    files: Files
    a: str
    b: str
    causes: tuple[PlantedCause, ...] = ()
    decoys: tuple[str, ...] = ()
    # Regular expressions for the timings and timestamps in the output.
    timings: tuple[str, ...] = ()
    # Where two causes share an output, the same program with an output for each.
    separated: Files | None = None
    expressions: ExpressionProgram | None = None
    arguments: tuple[str, ...] = ()

    def command(self, side: str) -> str:
        return self.a if side == "a" else self.b

    @property
    def is_undefined(self) -> bool:
        return any(UNDEFINED in cause.mechanisms for cause in self.causes)


def sources_of(files: Files) -> list[str]:
    """Returns the files to compile. A Fortran module comes before the file that uses it."""
    return [name for name in files if not name.endswith(".h")]


def write_files(files: Files, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def read_files(folder: Path) -> dict[str, str]:
    return {
        str(path.relative_to(folder)): path.read_text(errors="replace")
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }
