"""The outline of a program in any language: its functions, and how it reports their results."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import Template

from .part import PLANTED, Part


@dataclass(frozen=True)
class Function:
    part: Part
    name: str
    # The names that stand for the part's variables.
    variables: dict[str, str]


@dataclass(frozen=True)
class Result:
    """A line of output. With two functions, it says whether either lost its strict value."""

    label: str
    functions: tuple[Function, ...]
    stream: str = "stdout"
    has_timestamp: bool = False
    # Two checksums that are equal if they are read as numbers. The first is the strict one.
    checksums: tuple[str, str] | None = None


@dataclass(frozen=True)
class Outline:
    functions: tuple[Function, ...]
    results: tuple[Result, ...]
    # One of "one-file", "many-files" and "shared", which is a header or a module.
    layout: str
    timing_label: str | None
    indent: int


@dataclass(frozen=True)
class SourceLine:
    text: str
    # The function whose cause is planted here, or whose value is used here.
    planted_in: str | None = None
    uses: tuple[str, ...] = ()


Listing = dict[str, list[SourceLine]]


def plain(*texts: str, uses: Sequence[Function] = ()) -> list[SourceLine]:
    return [SourceLine(text, uses=tuple(each.name for each in uses)) for text in texts]


def expand(function: Function, template: str, real: str, indent: str = "") -> list[SourceLine]:
    """Fills in one of a part's templates."""
    text = Template(template).substitute(function.variables, f=function.name, T=real)
    lines = []
    for line in text.splitlines():
        code = line.removeprefix(PLANTED)
        code = code if code.startswith("#") else indent + code
        owner = function.name if line.startswith(PLANTED) else None
        lines.append(SourceLine(code, owner, (function.name,)))
    return lines
