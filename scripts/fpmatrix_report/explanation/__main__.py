"""python -m fpmatrix_report.explanation ANSWER: what `fpmatrix explain -o DIR` runs."""

import argparse
import json
import sys
from pathlib import Path

from ..files import exit_status, write_files
from .html_page import html_page
from .markdown_page import markdown_page


def main() -> None:
    parser = argparse.ArgumentParser(prog="fpmatrix_report.explanation", description=__doc__)
    parser.add_argument("answer", type=Path)
    path = parser.parse_args().answer
    answer = json.loads(path.read_bytes())
    write_files(
        path.parent, {"explain.html": html_page(answer), "explain.md": markdown_page(answer)}
    )


if __name__ == "__main__":
    sys.exit(exit_status(main))
