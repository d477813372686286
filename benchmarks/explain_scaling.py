"""Counts the builds that `fpmatrix explain` needs to find one line among more and more."""

import argparse
import random
import tempfile
from pathlib import Path

from explain_check import Subject, explain, named_lines

LINES_PER_FILE = 64


def write_program(folder: Path, count: int, culprit: int) -> tuple[Subject, tuple[str, int]]:
    """Writes a program in which B fuses every line, but only the culprit's product is inexact."""
    names = []
    for first in range(0, count, LINES_PER_FILE):
        names.append(f"part{first}")
        body = "".join(
            f"    out[{i}] = in[{i}] * in[{count}] - {i % 7 + 1};\n"
            for i in range(first, min(first + LINES_PER_FILE, count))
        )
        head = f"void {names[-1]}(const volatile double* in, volatile double* out) {{\n"
        (folder / f"{names[-1]}.c").write_text(head + body + "}\n")
    inputs = [f"{i % 7 + 1}.0 / 10 + 1e-9" if i == culprit else "0.25" for i in range(count)]
    (folder / "main.c").write_text(
        "#include <stdio.h>\n"
        + "".join(f"void {name}(const volatile double*, volatile double*);\n" for name in names)
        + f"double in[] = {{{', '.join(inputs)}, 10}}, out[{count}];\nint main(void) {{\n"
        + "".join(f"    {name}(in, out);\n" for name in names)
        + f'    for (int i = 0; i < {count}; i++) printf("%a\\n", out[i]);\n}}\n'
    )
    sources = ("main.c", *(f"{name}.c" for name in names))
    place = f"{names[culprit // LINES_PER_FILE]}.c", culprit % LINES_PER_FILE + 2
    return Subject(folder, sources, "gcc -O2", "gcc -O2 -mfma"), place


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("--lines", type=int, nargs="+", default=[4, 16, 64, 256, 1024])
    options = parser.parse_args()
    print("lines  files  builds  CPU-seconds  line found")
    all_found = True
    for count in options.lines:
        with tempfile.TemporaryDirectory() as scratch:
            subject, place = write_program(
                Path(scratch), count, random.Random(count).randrange(count)
            )
            answer = explain(options.fpmatrix.resolve(), subject)
            found = [named_lines(subject, cause) for cause in answer.causes] == [{place}]
        all_found &= found
        builds = answer.document["builds"]
        print(f"{count:5}{len(subject.inputs):7}{builds:8}{answer.cpu_seconds:13.1f}  {found}")
    return 0 if all_found else 1


if __name__ == "__main__":
    raise SystemExit(main())
