"""Lays the charts out: one by one for the page, and as sheets for Markdown."""

from functools import partial

from matplotlib.figure import Figure

from .chart_memory import Charts, recalled_or_drawn
from .charts import CAPTIONS, CASE_CHARTS, draw_mechanisms, lone_findings
from .parallel import results_of
from .study import Json, Study, case_name
from .style import figure_style, page_svg, png

_PANEL = (3.9, 2.9)
_SHEET_COLUMNS, _SHEET_PANELS = 3, 6
_CASES_A_TASK = 6


def _mechanism_figure(study: Study, titled: bool) -> Figure | None:
    rows = lone_findings(study)
    if not rows:
        return None
    top = 0.45 if titled else 0.1
    height = 0.7 + top + 0.27 * len(rows)
    figure = Figure(figsize=(8.6, height))
    axes = figure.add_axes((0.28, 0.7 / height, 0.7, 1 - (0.7 + top) / height))
    draw_mechanisms(axes, study, rows)
    if titled:
        axes.set_title(CAPTIONS["mechanisms"][0])
        if axes.get_legend_handles_labels()[1]:
            axes.legend(loc="lower right", bbox_to_anchor=(1, 0.99), ncols=2, handletextpad=0)
    return figure


def mechanism_svg(study: Study) -> str:
    with figure_style():
        figure = _mechanism_figure(study, titled=False)
        return page_svg(figure) if figure else ""


def _svgs_of(study: Study, cases: list[Json]) -> list[Charts]:
    found: list[Charts] = [{} for _ in cases]
    with figure_style():
        # A figure is slow to create, so every chart reuses this one.
        figure = Figure(figsize=_PANEL)
        axes = figure.add_axes((0.16, 0.15, 0.81, 0.82))
        for case, charts in zip(cases, found, strict=True):
            for name, (applies, draw) in CASE_CHARTS.items():
                if applies(case):
                    draw(axes, study, case)
                    charts[name] = page_svg(figure)
                    for artist in (*axes.lines, *axes.patches, *axes.texts):
                        artist.remove()
    return found


def case_svgs(study: Study) -> list[Charts]:
    """Returns each case's SVG charts by name."""

    def draw(cases: list[Json]) -> list[Charts]:
        starts = range(0, len(cases), _CASES_A_TASK)
        tasks = [partial(_svgs_of, study, cases[at : at + _CASES_A_TASK]) for at in starts]
        return [charts for part in results_of(tasks) for charts in part]

    return recalled_or_drawn(study, draw)


def featured(cases: list[Json]) -> list[Json]:
    """Sorts cases by most results, but lists each kernel once before repeating any."""
    ranked = sorted(cases, key=lambda case: -len(case["results"]))
    firsts = {case["kernel"]: case for case in reversed(ranked)}
    return sorted(ranked, key=lambda case: firsts[case["kernel"]] is not case)


def sheet_cases(study: Study, chart: str) -> list[Json]:
    applies, _ = CASE_CHARTS[chart]
    return featured([case for case in study.cases if applies(case)])[:_SHEET_PANELS]


def _overview(study: Study) -> bytes:
    with figure_style():
        figure = _mechanism_figure(study, titled=True)
        return png(figure) if figure else b""


def _sheet(study: Study, chart: str) -> bytes:
    cases = sheet_cases(study, chart)
    if not cases:
        return b""
    _, draw = CASE_CHARTS[chart]
    columns = min(len(cases), _SHEET_COLUMNS)
    rows = -(-len(cases) // columns)
    with figure_style():
        figure = Figure(figsize=(_PANEL[0] * columns, (_PANEL[1] + 0.2) * rows))
        for index, case in enumerate(cases):
            row, column = divmod(index, columns)
            corner = ((column + 0.17) / columns, (rows - row - 0.83) / rows)
            axes = figure.add_axes((*corner, 0.79 / columns, 0.72 / rows))
            draw(axes, study, case)
            axes.set_title(case_name(case)[:40])
        return png(figure)


def sheets(study: Study) -> dict[str, bytes]:
    """Returns PNG images by name, omitting any kind of chart that no case has."""
    tasks = [partial(_overview, study), *(partial(_sheet, study, name) for name in CASE_CHARTS)]
    images = zip(("mechanisms", *CASE_CHARTS), results_of(tasks), strict=True)
    return {name: image for name, image in images if image}
