"""Writes a CMake project of any size with two planted causes, one of them in a header template.

All its other arithmetic is on small multiples of a quarter, so fusing or regrouping it changes the
instructions and no result. The instructions alone therefore do not give the causes away.
"""

import random
from dataclasses import dataclass
from pathlib import Path

A = "g++ -O2"
B = "g++ -O3 -march=haswell -ffast-math"
LIBRARIES = {"mesh": "STATIC", "flux": "STATIC", "solve": "SHARED", "post": "STATIC"}
FUNCTIONS_IN_A_FILE = 8

HEADER = """\
#pragma once

#include "scale.h"

template <class T>
T cross(T a, T b, T c, T d) {
  return a * b - c * d;
}

template <class T>
T blend(T a, T b, T weight) {
  return a + (b - a) * weight;
}
"""
TEMPLATE_LINE = 7
# The compiler cannot tell that the two products are equal. If one is fused, their difference is its
# rounding error.
PLANTED_CROSS = (
    "  total += 1000 * (cross(x[0] + 0.1, x[1] + 0.1, x[n - 8] + 0.1, x[n - 7] + 0.1) != 0);"
)
PLANTED_DIVISION = "  total += static_cast<int>(tiles / 49.0);"


@dataclass
class Planted:
    """Where each mechanism was put, as "file:line"."""

    lines: dict[str, str]
    files: int
    line_count: int


def statement(chance: random.Random) -> str:
    i, j, k = (chance.randrange(8) for _ in range(3))
    factor = chance.randrange(1, 12) / 4
    return chance.choice(
        [
            f"total += x[{i}] * x[{j}] + {factor};",
            f"total -= x[{i}] * {factor} - x[{k}];",
            f"total += cross(x[{i}], x[{j}], x[{k}], {factor});",
            f"total += blend(x[{i}], x[{j}], SCALE);",
            f"if (x[{i}] > x[{j}]) total += x[{k}] / 4;",
            f"for (int i = 0; i < n; ++i) total += x[i] * {factor};",
        ]
    )


def source(index: int, chance: random.Random) -> list[str]:
    lines = ['#include "maths.hpp"', "", "extern double tiles;", ""]
    for part in range(FUNCTIONS_IN_A_FILE):
        lines += [f"double part_{index}_{part}(const double* x, int n) {{", "  double total = 0;"]
        lines += [f"  {statement(chance)}" for _ in range(7)]
        lines += ["  return total;", "}"]
    lines += ["", f"double stage_{index}(const double* x, int n) {{", "  double total = 0;"]
    for first in range(0, FUNCTIONS_IN_A_FILE, 2):
        calls = " + ".join(f"part_{index}_{part}(x, n)" for part in (first, first + 1))
        lines.append(f"  total += {calls};")
    return [*lines, "  return total;", "}"]


def main_source(stages: int, outputs: int) -> list[str]:
    lines = ["#include <stdio.h>", "", "double tiles = 49;"]
    lines += [f"double stage_{i}(const double*, int);" for i in range(stages)]
    lines += ["", "int main(int argc, char**) {", f"  double x[8], sums[{outputs}] = {{}};"]
    lines.append("  for (int i = 0; i < 8; ++i) x[i] = (i * 5 % 8 + argc) / 4.0;")

    lines += [f"  sums[{i * outputs // stages}] += stage_{i}(x, 7 + argc);" for i in range(stages)]
    return [*lines, '  for (double one : sums) printf("%.17g\\n", one);', "}"]


def cmake_lists(files: list[str]) -> list[str]:
    lines = [
        "cmake_minimum_required(VERSION 3.16)",
        "project(generated CXX)",
        'file(CONFIGURE OUTPUT made/scale.h CONTENT "#define SCALE 0.25\\n")',
        "include_directories(include ${CMAKE_BINARY_DIR}/made)",
    ]
    for name, kind in LIBRARIES.items():
        members = " ".join(file for file in files if file.startswith(name))
        lines.append(f"add_library({name} {kind} {members})")
    lines.append(f"set_source_files_properties({files[1]} PROPERTIES COMPILE_OPTIONS -fno-inline)")
    lines.append("add_executable(simulate main.cpp)")
    return [*lines, f"target_link_libraries(simulate {' '.join(LIBRARIES)})"]


def generate(folder: Path, seed: int, files: int = 200, outputs: int = 1) -> Planted:
    chance = random.Random(seed)
    stages = files - 1
    names = list(LIBRARIES)
    paths = [f"{names[i * len(names) // stages]}/stage_{i}.cpp" for i in range(stages)]
    texts = {path: source(i, chance) for i, path in enumerate(paths)}
    with_cross, with_division = chance.sample(paths, 2)

    texts[with_cross].insert(-2, PLANTED_CROSS)
    texts[with_division].insert(-2, PLANTED_DIVISION)
    division_line = len(texts[with_division]) - 2
    texts["main.cpp"] = main_source(stages, outputs)
    line_count = sum(map(len, texts.values()))
    texts["include/maths.hpp"] = HEADER.splitlines()
    texts["CMakeLists.txt"] = cmake_lists(paths)
    for path, lines in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("\n".join(lines) + "\n")
    planted = {
        "fma-contraction": f"include/maths.hpp:{TEMPLATE_LINE}",
        "reciprocal": f"{with_division}:{division_line}",
    }
    return Planted(planted, files, line_count)
