"""Writes a page for each reported problem, from the runs of one machine or several."""

import argparse
import gzip
import json
import sys
from pathlib import Path

from .. import markdown as md
from ..files import ReportError, exit_status, write_files
from ..style import figure_style, png
from ..wording import Code
from . import complex_product, cube, gemv_sweep, gram, strided_dot
from .parts import Page, machine_words
from .runs import Runs, read_run

_PAGES = {
    "cube.md": cube.page,
    "strided-dot.md": strided_dot.page,
    "gram.md": gram.page,
    "complex-product.md": complex_product.page,
    "gemv-sweep.md": gemv_sweep.page,
}


def _front_page(runs: Runs, pages: dict[str, Page]) -> str:
    machines = (
        md.blocks(
            f"**Machine {number}**: {machine_words(run)}; {md.inline(run['machine']['system'])}. "
            f"The data are in [run-{number}.json.gz](run-{number}.json.gz).",
            md.bullets([Code(name), f": {text}"] for name, text in run["toolchains"].items()),
        )
        for number, run in enumerate(runs, 1)
    )
    return md.blocks(
        "# Five reported problems",
        "Each is from a public forum thread about CPU and GPU results that disagree. "
        "`cmake --workflow --preset problems` runs them all again.",
        md.table(
            ["Problem", "Answer"],
            ([md.link(page.title, name), page.answer] for name, page in pages.items()),
        ),
        md.section(
            "Where they ran",
            "Inputs are the same bits on every machine. A row of a table comes from the first "
            "machine that could run it.",
            *machines,
        ),
    )


def render(runs: Runs) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    with figure_style():
        pages = {name: make(runs) for name, make in _PAGES.items()}
        for name, page in pages.items():
            files[name] = page.text(runs) + "\n"
            files.update({image: png(figure) for image, figure in page.figures.items()})
    files["README.md"] = _front_page(runs, pages) + "\n"
    for number, run in enumerate(runs, 1):
        data = json.dumps(run, separators=(",", ":")).encode()
        files[f"run-{number}.json.gz"] = gzip.compress(data, mtime=0)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(prog="fpmatrix_report.problems", description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+", help="problems.json or run-N.json.gz")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    runs = [read_run(path) for path in options.runs]
    try:
        files = render(runs)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise ReportError(f"{' or '.join(map(str, options.runs))}: damaged: {error!r}") from error
    write_files(options.output, files)
    for name in ("README.md", *_PAGES):
        print(options.output / name)


if __name__ == "__main__":
    sys.exit(exit_status(main))
