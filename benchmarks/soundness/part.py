"""A part is one function of a generated program: a planted cause or a decoy.

Its text is a template. `$f` is the function's name, `$T` its real type, and `$x`, `$y`, `$z`, `$w`,
`$t` and `$u` are variables. A line that starts with `@` is one that may be blamed. A C function
returns a double, and a Fortran function sets `res`.
"""

import random
from dataclasses import dataclass, field

PLANTED = "@"


@dataclass(frozen=True)
class Setting:
    """The random choices, the language, and the compiler family of the loose build."""

    random: random.Random
    language: str
    family: str

    @property
    def is_fortran(self) -> bool:
        return self.language == "fortran"

    def text(self, c: str, fortran: str) -> str:
        return fortran if self.is_fortran else c

    def number(self, low: float = 0.5, high: float = 9.5) -> str:
        return f"{self.random.uniform(low, high):.4f}"

    def whole(self, low: int = 2, high: int = 40) -> str:
        return f"{self.random.randint(low, high)}.0"


@dataclass(frozen=True)
class Contrast:
    """How the strict build and the loose build must differ."""

    loose: str = ""
    strict: str = ""
    both: str = ""
    # The optimisation levels of the strict and the loose build, if they matter.
    levels: tuple[str, str] | None = None
    two_compilers: bool = False


OPTIMISED = Contrast(levels=("-O0", "-O2"))
TWO_COMPILERS = Contrast(two_compilers=True)


@dataclass(frozen=True)
class Part:
    body: str
    # Each parameter's value: a decimal number, "nan" or "inf", or a list for an array.
    inputs: dict[str, str | list[str]]
    mechanisms: tuple[str, ...] = ()
    contrast: Contrast = field(default_factory=Contrast)
    incidental: tuple[str, ...] = ()
    single: bool = False
    # Text that goes before the function, and Fortran procedures that need a file of their own.
    helpers: str = ""
    other_file: str = ""
    headers: tuple[str, ...] = ()
    may_inline: bool = True
    # What the strict build returns, if the generator can compute it.
    strict_value: float | None = None
