"""Builds the data for the page's scripts. It refers to variants and findings by index."""

from collections import defaultdict
from functools import cache

from pygments.lexers.c_cpp import CppLexer
from pygments.token import Token

from .answers import STATUS_WORDS
from .charts import CAPTIONS
from .effects import STATUSES, columns, refusal, tally
from .figures import case_svgs, featured
from .findings import FindingView
from .measures import impact, wrong_answers
from .study import Json, Study, case_name, frontier, result_label
from .wording import counted

_LEXER = CppLexer(stripnl=False, ensurenl=False)
_TOKEN_CLASSES = {
    Token.Comment.Preproc: "keyword",
    Token.Comment: "comment",
    Token.Keyword: "keyword",
    Token.Literal: "literal",
}
_MOST_HIGHLIGHTED = 20_000


@cache
def highlighted(source: str) -> list[list[str]]:
    """Returns the source as runs of [CSS class, text], for syntax highlighting."""
    if len(source) > _MOST_HIGHLIGHTED:
        return [["", source]]
    runs: list[list[str]] = []
    for token, text in _LEXER.get_tokens(source):
        kind = next((name for parent, name in _TOKEN_CLASSES.items() if token in parent), "")
        if runs and runs[-1][0] == kind:
            runs[-1][1] += text
        else:
            runs.append([kind, text])
    return runs


def _variant(study: Study, variant: Json) -> Json:
    keys = ("id", "toolchain", "role", "commands", "reason", "log", "control")
    return {key: variant[key] for key in keys if key in variant} | {
        "flags": study.flags(variant["id"]),
        "status": STATUS_WORDS.get(variant["status"], variant["status"]),
    }


def _findings(views: list[FindingView], index: dict[str, int]) -> Json:
    diffs: dict[int, Json] = {}
    findings = []
    for view in views:
        for step in view.steps:
            if step.diff and id(step.diff) not in diffs:
                hunks = [
                    hunk | {"source": highlighted(hunk["source"])} for hunk in step.diff["hunks"]
                ]
                diffs[id(step.diff)] = step.diff | {"hunks": hunks, "index": len(diffs)}
        steps = [
            vars(step) | {"diff": diffs[id(step.diff)]["index"] if step.diff else None}
            for step in view.steps
        ]
        lines = [vars(line) | {"source": highlighted(line.source)} for line in view.lines]
        variants = [index[name] for name in view.variants]
        findings.append(vars(view) | {"steps": steps, "lines": lines, "variants": variants})
    return {"findings": findings, "diffs": list(diffs.values())}


def _facts(case: Json) -> str:
    facts = [case["about"]]
    if "elements" in case:
        facts.append(counted(case["elements"], "element"))
    if case.get("n", 1) > 1:
        facts.append(f"n = {case['n']:,}")
    if kinds := dict.fromkeys(each["distribution"] for each in case.get("inputs", [])):
        facts.append(f"{' and '.join(kinds)} inputs")
    return " · ".join(filter(None, facts))


def _case(study: Study, case: Json, index: dict[str, int], ranks: dict[int, int]) -> Json:
    times = case.get("nanoseconds", {})

    def result_data(position: int, result: Json) -> Json:
        accuracy = result.get("accuracy", {})
        return {
            "label": result_label(position),
            "baseline": result["is_baseline"],
            "closest": result["id"] == case.get("closest"),
            "impact": "" if result["is_baseline"] else impact(result),
            "wrong": wrong_answers(accuracy) if accuracy else "",
            "max": accuracy.get("max_ulp"),
            "mean": accuracy.get("mean_ulp"),
            "share": result.get("difference", {"share": 0})["share"],
            "findings": [ranks[id(finding)] for finding in study.findings_of(case, result)],
            "rows": [[index[name], *times.get(name, [])] for name in result["variants"]],
        }

    return {
        "name": case_name(case),
        "kernel": case["kernel"],
        "precision": case["precision"],
        "facts": _facts(case),
        "results": [result_data(*entry) for entry in enumerate(case["results"])],
        "failures": [each | {"variant": index[each["variant"]]} for each in case["failures"]],
        "frontier": [
            {"variant": index[name], "ulp": ulp, "time": times[name]}
            for name, ulp in frontier(case)
        ],
    }


def _map(study: Study) -> Json:
    """Returns a grid of effects for each precision, and one for all precisions under ""."""
    tried = columns(study)
    groups: dict[str, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    for case in study.cases:
        for precision in dict.fromkeys(("", case["precision"])):
            groups[precision][case["kernel"]].append(case)

    def row(cases: list[Json]) -> list[tuple[str, int, int]]:
        totals = (tally(study, cases, *column) for column in tried)
        return [(total.status, total.changed_pairs, total.pairs) for total in totals]

    return {
        "statuses": STATUSES,
        "columns": [
            {
                "toolchain": toolchain,
                "choice": choice,
                "flags": study.spelling([choice], toolchain),
                "reason": refusal(study, toolchain, choice),
            }
            for toolchain, choice in tried
        ],
        "grids": [
            [precision, [[kernel, row(cases)] for kernel, cases in kernels.items()]]
            for precision, kernels in groups.items()
        ],
    }


def page_data(study: Study, views: list[FindingView], budget: float) -> Json:
    index = {name: position for position, name in enumerate(study.variants)}
    ranks = {id(finding): rank for rank, finding in enumerate(study.findings)}
    mechanisms = dict.fromkeys(name for view in views for name in view.mechanisms)
    return _findings(views, index) | {
        "budget": budget,
        "captions": CAPTIONS,
        "mechanisms": [[name, study.mechanism(name)] for name in mechanisms],
        "variants": [_variant(study, variant) for variant in study.variants.values()],
        "cases": [
            _case(study, case, index, ranks) | {"charts": charts}
            for case, charts in zip(study.cases, case_svgs(study), strict=True)
        ],
        "firstCase": study.cases.index(featured(study.cases)[0]) if study.cases else None,
        "sources": [
            [kernel["name"], {"file": kernel["file"], "text": highlighted(kernel["source"])}]
            for kernel in study.document["kernels"]
        ],
        "map": _map(study),
    }
