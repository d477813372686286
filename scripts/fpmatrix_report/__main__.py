"""python -m fpmatrix_report RESULTS: what `fpmatrix study` and `fpmatrix report` run."""

import argparse
import gc
import math
import sys
from contextlib import suppress
from pathlib import Path

from . import chart_memory, parallel
from .figures import sheets
from .files import ReportError, exit_status, write_files
from .findings import all_views
from .loading import opened_study
from .markdown_report import markdown_report
from .page import page
from .spreadsheets import spreadsheets
from .study import DEFAULT_ULP_BUDGET, Study, case_name, fastest_within
from .wording import amount, timing


def render(study: Study, budget: float) -> dict[str, str | bytes]:
    views = all_views(study)
    images = sheets(study)
    return {
        # This is written first, because it marks the figures as fpmatrix's own.
        "report.md": markdown_report(study, views, list(images), budget),
        **{f"figures/{name}.png": image for name, image in images.items()},
        **spreadsheets(study, views),
        "report.html": page(study, views, budget),
    }


def _fastest(study: Study, budget: float) -> list[str]:
    lines = []
    for case in study.cases:
        if "frontier" in case and case["results"]:
            within = fastest_within(case, budget)
            answer = "none"
            if within:
                time = timing(case["nanoseconds"][within[0]])
                answer = f"{study.build(within[0])}: {amount(within[1])} ULP, {time}"
            lines.append(f"  {case_name(case):<28} {answer}")
    return [f"Fastest within {amount(budget)} ULP:", *lines] if lines else []


def _budget(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise ReportError(f"--ulp-budget: '{text}' is not a number of at least 0")


def main() -> None:
    parser = argparse.ArgumentParser(prog="fpmatrix_report", description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--output", type=Path)
    parser.add_argument("--ulp-budget")
    parser.add_argument("--jobs", type=int, default=parallel.jobs)
    parser.add_argument("--chart-memory", type=Path)
    options = parser.parse_args()
    parallel.jobs, chart_memory.file = options.jobs, options.chart_memory
    gc.set_threshold(200_000)  # Otherwise the collector rescans the whole document repeatedly.
    budget = DEFAULT_ULP_BUDGET if options.ulp_budget is None else _budget(options.ulp_budget)
    with opened_study(options.results) as study:
        files = render(study, budget)
        lines = [] if options.ulp_budget is None else _fastest(study, budget)
    folder = options.output or options.results.parent
    write_files(folder, files)
    tables = ", ".join(name for name in files if name.endswith(".csv"))
    lines += [f"Report:  {folder / 'report.html'}", f"         {folder / 'report.md'}"]
    print(*lines, f"         and beside them {tables}", sep="\n")


if __name__ == "__main__":
    sys.exit(exit_status(main))
