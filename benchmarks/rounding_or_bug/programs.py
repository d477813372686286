"""Draws the program and the two builds for a seed."""

import random
import re
from dataclasses import dataclass

from .algorithms import ALGORITHMS

COMPILERS = ("gcc", "gcc", "clang", "g++", "gfortran")
LOOSE_FLAGS = (
    "-O2 -mfma",
    "-O3 -march=haswell",
    "-Ofast",
    "-Ofast -march=haswell",
    "-O2 -freciprocal-math",
)
C_TYPES = {4: "float", 8: "double", 10: "long double"}


@dataclass(frozen=True)
class Program:
    algorithm: str
    statements: tuple[str, ...]
    count: int
    compiler: str
    loose_flags: str
    real_bytes: int
    digits: int

    @property
    def file(self) -> str:
        return {"gfortran": "main.F90", "g++": "main.cpp"}.get(self.compiler, "main.c")

    def text(self, is_wide: bool = False, digits: int = 0) -> str:
        """The wide text has the same constants and inputs, and computes in the x87 format."""
        write = self._fortran if self.compiler == "gfortran" else self._c
        return write(10 if is_wide else self.real_bytes, digits or self.digits)

    def _c(self, real_bytes: int, digits: int) -> str:
        suffix = {4: "f", 8: "", 10: "l"}[real_bytes]
        lines = []
        for statement in self.statements:
            text = re.sub(r"\b([ab])\(([^)]*)\)", r"\1[\2]", statement)
            text = re.sub(r"\b(sin|cos|exp|sqrt)\(", rf"\1{suffix}(", text)
            text = re.sub(r"\d+\.\d+|\bK\b", r"(real)(stored)\g<0>", text)
            text = re.sub(r"^for (\w) (\d+)", r"for (int \1 = 1; \1 <= \2; \1++) {", text)
            text = re.sub(r"^if (.*)", r"if (\1) {", text)
            lines.append("}" if text == "end" else text if text.endswith("{") else text + ";")
        form = f"%.{digits}{'L' if real_bytes == 10 else ''}g"
        body = "\n".join(lines)
        return f"""#include <math.h>
#include <stdio.h>
typedef {C_TYPES[real_bytes]} real;
typedef {C_TYPES[self.real_bytes]} stored;
real a[{self.count + 2}], b[{self.count + 2}];
int main(int argc, char **argv) {{
real s = 1 + (real)argc / 65536, x = 0, y = 0, z = 0, u = 0, v = 0;
{body}
printf("x = {form}\\ny = {form}\\n", x, y);
}}
"""

    def _fortran(self, real_bytes: int, digits: int) -> str:
        lines, ends = [], []
        for statement in self.statements:
            text = re.sub(r"\d+\.\d+", rf"real(\g<0>_{self.real_bytes}, wp)", statement)
            text = re.sub(r"\bK\b", "factor", text)
            if text.startswith(("for ", "if ")):
                ends.append("end do" if text[0] == "f" else "end if")
                text = re.sub(r"^for (\w) (\d+)", r"do \1 = 1, \2", text)
                text = re.sub(r"^if (.*)", r"if (\1) then", text)
            lines.append(ends.pop() if text == "end" else text)
        body = "\n".join(lines)
        return f"""program main
implicit none
integer, parameter :: wp = {real_bytes}
real(wp), parameter :: factor = real(K, {self.real_bytes})
real(wp) :: a(0:{self.count + 1}) = 0, b(0:{self.count + 1}) = 0, s, x, y, z, u, v
integer :: i, j
s = 1 + real(command_argument_count() + 1, wp) / 65536
x = 0; y = 0; z = 0; u = 0; v = 0
{body}
write(*, '(a,es30.{digits - 1})') 'x =', x, 'y =', y
end program
"""

    def command(self, flags: str = "-O2", constant: float = 1) -> str:
        value = f"{constant:.17e}".replace("e", "d" if self.compiler == "gfortran" else "e")
        return f"{self.compiler} {flags} -DK={value}"


def generate(seed: int) -> Program:
    chance = random.Random(seed)
    name = sorted(ALGORITHMS)[seed % len(ALGORITHMS)]
    count = round(10 ** chance.uniform(1, 4))
    c, d = (f"{chance.uniform(0.1, 0.9):.3f}" for _ in "cd")
    compiler = chance.choice(COMPILERS)
    real_bytes = chance.choice([4, 8, 8])
    x87 = ["-O2 -mfpmath=387"] if compiler != "clang" else []
    return Program(
        name,
        tuple(ALGORITHMS[name].format(n=count, c=c, d=d).split("; ")),
        count,
        compiler,
        chance.choice([*LOOSE_FLAGS, *x87]),
        real_bytes,
        chance.choice([7, 9] if real_bytes == 4 else [15, 17, 17]),
    )
