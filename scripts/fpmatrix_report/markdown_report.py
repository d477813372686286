"""Renders report.md, with long lists collapsed so that it fits in a pull request."""

from collections.abc import Sequence

from . import markdown as md
from .answers import STATUS_WORDS, answers, headline, notices, setup
from .charts import CAPTIONS, shown_results
from .effects import STATUSES, columns, tally
from .figures import sheet_cases
from .findings import CAVEATS, FindingView
from .machines import LEAD, UNLIKE, machines_view
from .markdown_finding import finding_block
from .study import Study, case_name, fastest_within, frontier, result_label
from .wording import Code, Phrase, Strong, amount, counted, listed, timing

GITHUB_LIMIT = 65_536
Rows = Sequence[Sequence[str | Phrase]]


def _capped(header: list[str], rows: Rows, most: int, right: Sequence[int] = ()) -> str:
    rest = f"{len(rows) - most:,} more are in report.html." if len(rows) > most else ""
    return md.blocks(md.table(header, rows[:most], right), rest)


def opening(study: Study) -> str:
    return md.blocks(
        md.bullets([Strong(each.question), " ", *each.text] for each in answers(study)),
        *(f"> {md.inline(notice)}" for notice in notices(study)),
    )


def _title(study: Study, most: int) -> str:
    """Returns the report's title. With several machines, their comparison comes first."""
    view = machines_view(study)
    if view is None:
        return f"# fpmatrix: {md.inline(headline(study))}"
    links = (md.link(name, f"{link}.md") for name, link in zip(view.names, view.links, strict=True))
    unlike = md.table(["", *view.names], ([part, *each] for part, each in view.unlike.items()))
    rows: Rows = [[Code(row.case), row.variants, *row.sides] for row in view.rows]
    return md.blocks(
        f"# fpmatrix: {md.inline(view.answer)}",
        md.inline(["Each has its own report: ", *listed(links, most=len(view.names)), "."]),
        unlike and md.blocks(UNLIKE, unlike),
        md.blocks(LEAD, _capped(["Case", "Variants", *view.names], rows, most)) if rows else "",
        f"# {md.inline(view.names[0])} alone: {md.inline(headline(study))}",
    )


def _mechanisms(study: Study) -> str:
    rows = [
        [
            Strong(study.titles([entry["mechanism"]])),
            study.mechanism(entry["mechanism"])["summary"],
            Code(study.spelling(entry["choices"][0])) if entry["choices"] else "",
            f"{len(entry['kernels']):,}",
            f"{entry['findings']:,}",
        ]
        for entry in study.summary["mechanisms"]
    ]
    return md.table(
        ["Mechanism", "What happens", "Commonest cause", "Kernels", "Findings"], rows, [3, 4]
    )


def _finding_rows(views: list[FindingView], first: int) -> Rows:
    return [
        [
            str(rank),
            Code(view.case),
            view.title,
            Code("".join(view.causes[:1])),
            view.impact,
            view.status,
        ]
        for rank, view in enumerate(views, first)
    ]


def _findings(views: list[FindingView], most: int) -> str:
    """Renders the worst finding of each mechanism and status in full, and the rest as a table."""
    firsts: dict[tuple[str, str], int] = {}
    for index, view in enumerate(views):
        if len(view.mechanisms) <= 1 or index == 0:
            firsts.setdefault((view.title, view.status), index)
    detailed = range(len(views)) if len(views) <= most // 8 else list(firsts.values())[: most // 8]
    parts = []
    for index in detailed:
        view = views[index]
        title = f"{index + 1}. {view.title} in {view.case} ({view.status}): {view.impact}"
        body = finding_block(view)
        parts.append(
            md.folded(title, body) if index else md.blocks(f"### {md.inline(title)}", body)
        )
    if len(detailed) < len(views):
        header = ["#", "Case", "Mechanism", "Minimal choices", "Against the baseline", "Status"]
        table = _capped(header, _finding_rows(views, 1), most // 2)
        parts.insert(0, f"The worst of each mechanism, out of {counted(len(views), 'finding')}.")
        parts.append(md.folded("All findings, worst first", table))
    return md.blocks(*parts)


def _static(views: list[FindingView], most: int) -> str:
    rows = [
        [Code(view.case), view.title, Code(view.causes[0]), view.steps[0].evidence]
        for view in views
    ]
    table = _capped(["Case", "Mechanism", "Choice", "In the code"], rows, most // 4)
    title = f"{counted(len(views), 'static finding')} (not run)"
    return md.folded(title, md.blocks(CAVEATS["static"], table)) if views else ""


def effect_table(study: Study, tried: list[tuple[str, str]]) -> tuple[list[str], Rows]:
    """Tabulates how many kernels each compiler and choice changed, or why it changed none."""
    toolchains = list(dict.fromkeys(toolchain for toolchain, _ in tried))

    def cell(toolchain: str, choice: str) -> str:
        if (toolchain, choice) not in tried:
            return ""
        total = tally(study, study.cases, toolchain, choice)
        if total.status != "effect":
            return STATUSES[total.status].removesuffix(" by the compiler")
        if len(study.cases) == 1:
            return Strong(STATUSES["effect"])
        return Strong(f"{len(total.changed)} of {counted(len(total.measured), 'kernel')}")

    def flags(choice: str) -> Phrase:
        spellings = (
            study.spelling([choice], name) for name in toolchains if (name, choice) in tried
        )
        return [part for each in dict.fromkeys(spellings) for part in (" or ", Code(each))][1:]

    rows: Rows = [
        [Code(choice), flags(choice), *(cell(toolchain, choice) for toolchain in toolchains)]
        for choice in dict.fromkeys(choice for _, choice in tried)
    ]
    return ["Choice", "Flags", *toolchains], rows


def _speed(study: Study, budget: float, most: int) -> str:
    rows: list[list[str | Phrase]] = []
    for case in study.cases:
        if not case.get("frontier"):
            continue
        within = fastest_within(case, budget)
        variant, ulp = within or frontier(case)[-1]
        build = ["" if within else "none; the nearest is ", Code(study.build(variant))]
        rows.append(
            [Code(case_name(case)), build, amount(ulp), timing(case["nanoseconds"][variant])]
        )
    table = _capped(["Case", "Variant", "Max ULP", "Median time (range)"], rows, most, [2, 3])
    return md.folded(f"The fastest variant within {amount(budget)} ULP of exact", table)


def _absent(study: Study, most: int) -> str:
    rows = [
        [Code(each["id"]), STATUS_WORDS.get(each["status"], each["status"]), Code(reason[:200])]
        for each in sorted(study.matrix, key=lambda each: each["status"] in ("built", "ignored"))
        if each["status"] != "ran"
        for reason in [each.get("reason", "")]
    ]
    table = _capped(["Variant", "Status", "Reason"], rows, most // 4)
    return md.folded(f"{counted(len(rows), 'variant')} without a full set of results", table)


def _result_key(study: Study, chart: str) -> str:
    """Returns the legend for the letters in a sheet of charts."""
    rows = []
    for case in sheet_cases(study, chart):
        names: list[list[str]] = []
        for index, result in enumerate(case["results"]):
            if chart == "speed" or (chart == "ulp" and index in shown_results(case)):
                causes = (study.titles(f["mechanisms"]) for f in study.findings_of(case, result))
                names.append([Strong(result_label(index)), " ", next(causes, "baseline")])
            for variant in case.get("frontier", []) if chart == "tradeoff" else []:
                if variant in result["variants"]:
                    names.append([Strong(result_label(index)), " ", Code(variant)])
        rows.append([Code(case_name(case)), ": ", *listed(names)])
    return md.bullets(rows)


def picture(study: Study, chart: str) -> str:
    title, caption = CAPTIONS[chart]
    key = _result_key(study, chart) if chart in ("ulp", "tradeoff", "speed") else ""
    return md.blocks(md.image(title, f"figures/{chart}.png"), caption, key)


def _report(
    study: Study, views: list[FindingView], figures: list[str], budget: float, most: int
) -> str:
    pictures = {name: picture(study, name) for name in figures}
    reach = pictures.pop("mechanisms", "")
    measured = len(study.findings)
    return md.blocks(
        _title(study, most),
        opening(study),
        md.section("Mechanisms", md.blocks(_mechanisms(study), reach)),
        md.section(
            "Findings",
            md.blocks(_findings(views[:measured], most), _static(views[measured:], most)),
        ),
        md.section(
            "Choices, accuracy and speed",
            md.blocks(
                md.folded(
                    "What each choice did", _capped(*effect_table(study, columns(study)), most)
                ),
                *(md.folded(CAPTIONS[name][0], body) for name, body in pictures.items()),
                _speed(study, budget, most),
            ),
        ),
        md.section(
            "Setup", md.blocks(md.table(["Part", "Version"], setup(study)), _absent(study, most))
        ),
    )


def markdown_report(
    study: Study, views: list[FindingView], figures: list[str], budget: float
) -> str:
    for most in (128, 96, 64, 32, 16, 8, 0):
        text = _report(study, views, figures, budget, most) + "\n"
        if len(text.encode(errors="replace")) <= GITHUB_LIMIT:
            return text
    return f"# fpmatrix: {md.inline(headline(study))}\n\nThe names are too long: see report.html.\n"
