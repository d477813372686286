"""Seeded random floating-point programs, with one expression to a line.

A program can also be written with chosen lines moved into a second file. Building that file as A
and the rest as B tests a claim about those lines without fpmatrix's own pinning.
"""

import random
import re
from collections.abc import Collection
from dataclasses import dataclass

COMPILERS = ("gcc", "clang", "g++", "clang++")
UNARY = ("sqrt", "exp", "log", "log10", "sin", "cos", "atan", "asin", "sinh", "cosh", "tanh")
EXACT = ("fabs", "floor", "ceil")
BINARY = ("pow", "fmod", "atan2", "fmin")
ARRAY_LENGTH = 16
OPERAND = re.compile(r"\b(?:total|parsed|[xt]\d+|row\[i\d\])")

STRICT_FUNCTION = """static {result} body_{line}({parameters}) {{ return {expression}; }}
{result} line_{line}({parameters}) {{
    unsigned modes = _mm_getcsr();
    _mm_setcsr(modes & ~0x8040u);
    {result} value = body_{line}({operands});
    _mm_setcsr(modes);
    return value;
}}
"""


@dataclass(frozen=True)
class Line:
    """A line of source: `before`, `expression` and `after`.

    With an `update`, the expression is written as `total update= expression`.
    """

    before: str
    expression: str = ""
    after: str = ""
    result: str = ""
    update: str = ""

    def text(self) -> str:
        assignment = f"total {self.update}= " if self.update else ""
        return self.before + assignment + self.expression + self.after

    def whole_expression(self) -> str:
        return f"total {self.update} ({self.expression})" if self.update else self.expression


@dataclass(frozen=True)
class ExpressionProgram:
    compiler: str
    real: str
    lines: list[Line]
    arguments: list[str]

    @property
    def suffix(self) -> str:
        return ".cpp" if "++" in self.compiler else ".c"

    def source(self) -> str:
        return "".join(line.text() + "\n" for line in self.lines)

    def split(self, numbers: Collection[int]) -> tuple[str, str]:
        """Returns the program with these lines replaced by calls, and a file that computes them.

        The functions in that file do not flush subnormals.
        """
        prototypes, calls = "", ""
        functions = "#include <math.h>\n#include <xmmintrin.h>\n"
        for number, line in enumerate(self.lines, 1):
            if number not in numbers or not line.expression:
                calls += line.text() + "\n"
                continue
            expression = line.whole_expression()
            operands = list(dict.fromkeys(OPERAND.findall(expression)))
            names = [re.sub(r"\W", "_", operand) for operand in operands]
            for operand, name in zip(operands, names, strict=True):
                expression = expression.replace(operand, name)
            types = ["double" if name == "parsed" else self.real for name in names]
            parameters = ", ".join(map(" ".join, zip(types, names, strict=True))) or "void"
            prototypes += f"{line.result} line_{number}({parameters});\n"
            functions += STRICT_FUNCTION.format(
                result=line.result,
                line=number,
                parameters=parameters,
                expression=expression,
                operands=", ".join(names),
            )
            assignment = "total = " if line.update else ""
            calls += f"{line.before}{assignment}line_{number}({', '.join(operands)}){line.after}\n"
        return prototypes + calls, functions


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.compiler = COMPILERS[seed % len(COMPILERS)]
        self.real = self.random.choice(["double", "double", "float"])
        self.letter = "f" if self.real == "float" else ""
        # The share of extreme numbers. With many, most programs end in a NaN.
        self.wildness = self.random.choice([0.03, 0.1, 0.4])
        self.inputs = [f"x{index}" for index in range(self.random.randint(4, 10))]
        self.lines: list[Line] = []

    def is_wild(self) -> bool:
        return self.random.random() < self.wildness

    def number(self) -> str:
        """Returns a literal: usually ordinary, or else zero, subnormal, tiny or nearly infinite."""
        tiny, least, huge = (-37, -44, 37) if self.letter else (-307, -322, 307)
        kinds = [(-12, 12), (least, tiny - 2), (tiny, tiny + 3), (huge - 3, huge), None]
        exponents = self.random.choices(kinds, [2, 3, 1, 1, 1])[0] if self.is_wild() else (-1, 1)
        sign = self.random.choice(["", "", "-"])
        if exponents is None:
            return sign + "0.0"
        return f"{sign}{self.random.uniform(1, 2):.4f}e{self.random.randint(*exponents)}"

    def expression(self, names: list[str], size: int) -> str:
        if size <= 1:
            literal = self.random.random() < 0.3
            return self.number() + self.letter if literal else self.random.choice(names)
        kind, left = self.random.random(), self.random.randint(1, size - 1)
        if kind < 0.14:
            function = self.random.choice(UNARY + EXACT) + self.letter
            argument = self.expression(names, size - 1)
            if function.startswith(("sqrt", "log")) and not self.is_wild():
                argument = f"fabs{self.letter}({argument})"
            return f"{function}({argument})"
        first, second = self.expression(names, left), self.expression(names, size - left)
        if kind < 0.18:
            return f"{self.random.choice(BINARY)}{self.letter}({first}, {second})"
        text = f"{first} {self.random.choice('++--**/')} {second}"
        return f"({text})" if kind < 0.55 else text

    def block(self, names: list[str], depth: int, statements: int) -> None:
        indent = "    " * (depth + 1)
        for _ in range(statements):
            kind = self.random.random()
            value = self.expression(names, self.random.randint(2, 9))
            if kind < 0.15 and depth < 3:
                test = f"total {self.random.choice(['<', '>', '<=', '>=', '==', '!='])} {value}"
                self.lines.append(Line(f"{indent}if (", test, ") {", "int"))
                self.inner_block(names, depth)
            elif kind < 0.3 and depth < 3:
                index = f"i{depth}"
                self.lines.append(Line(f"{indent}for (int {index} = 0; {index} < n; ++{index}) {{"))
                self.inner_block([*names, f"row[{index}]"], depth)
            elif kind < 0.34 and depth == 0:
                self.print_total()
            elif kind < 0.6:
                name = f"t{len(self.lines)}"
                self.lines.append(Line(f"{indent}{self.real} {name} = ", value, ";", self.real))
                names = [*names, name, name]
            else:
                self.lines.append(Line(indent, value, ";", self.real, self.random.choice("+++-*")))
        value = self.expression(names, self.random.randint(1, 4))
        self.lines.append(Line(indent, value, ";", self.real, "+"))

    def inner_block(self, names: list[str], depth: int) -> None:
        self.block(names, depth + 1, self.random.randint(0, 3))
        self.lines.append(Line("    " * (depth + 1) + "}"))

    def print_total(self) -> None:
        self.lines.append(Line('    printf("%.17g\\n", ', "total", ");", "double"))

    def plain(self, *texts: str) -> None:
        self.lines += map(Line, texts)

    def program(self) -> ExpressionProgram:
        real = self.real
        parameters = ", ".join(f"{real} {name}" for name in ["total", *self.inputs])
        self.plain("#include <math.h>", "#include <stdio.h>", "#include <stdlib.h>", "")
        self.plain(f"void compute(int n, const {real}* row, {parameters}) {{")
        self.block(self.inputs, 0, self.random.randint(2, 7))
        self.print_total()
        self.plain("}", "", "int main(int argc, char** argv) {", f"    {real} in[64];")
        self.plain("    for (int i = 2; i < argc; ++i) {", "        double parsed = atof(argv[i]);")
        self.lines.append(Line("        in[i - 2] = ", "parsed", ";", real))
        scalars = ", ".join(f"in[{ARRAY_LENGTH + i}]" for i in range(len(self.inputs) + 1))
        self.plain("    }", f"    compute(atoi(argv[1]), in, {scalars});", "    return 0;", "}")
        numbers = [self.number() for _ in range(ARRAY_LENGTH + len(self.inputs) + 1)]
        count = str(self.random.randint(1, ARRAY_LENGTH))
        return ExpressionProgram(self.compiler, real, self.lines, [count, *numbers])


def generate(seed: int) -> ExpressionProgram:
    return Writer(seed).program()
