"""Writes a report's opening: the study's answers in plain sentences, and their limits."""

import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass

from .shipping import shipping_answers
from .study import Json, Study, case_name
from .wording import Code, Phrase, Strong, counted, in_sentence, listed

STATUS_WORDS = {"built": "built, not run", "timed-out": "timed out", "failed": "failed to build"}
_UNTROUBLED = ("ran", "built", "rejected", "ignored")
_VIEW_NAMES = {"x86": "x86 assembly", "ptx": "PTX", "sass": "SASS"}


@dataclass
class Answer:
    question: str
    text: Phrase


def _variants_with_results(study: Study) -> int:
    results = (result for case in study.cases for result in case["results"])
    return len({variant for result in results for variant in result["variants"]})


def headline(study: Study) -> str:
    summary = study.summary
    builds = _variants_with_results(study)
    if not builds:
        return "No variant gave a result"
    if builds == 1:
        return "Only one build ran, so there is nothing to compare"
    if not summary["cases_that_differ"]:
        return f"All {builds:,} builds agree, bit for bit"
    if len(study.cases) == 1:
        return f"{builds:,} builds give {summary['distinct_results']:,} different results"
    return (
        f"{builds:,} builds disagree in {summary['cases_that_differ']} of {summary['cases']} cases"
    )


def _distinct(study: Study) -> Phrase:
    summary = study.summary
    results = Strong(counted(summary["distinct_results"], "distinct result"))
    if len(study.cases) == 1:
        case = study.cases[0]
        text = [Code(case_name(case)), " gives ", results, "."]
        if len(case["results"]) > 1:
            same = counted(len(case["results"][0]["variants"]), "build")
            text += [" The baseline is ", Code(study.build(case["baseline"]))]
            text += [f", whose result comes from {same}."]
        return text
    text = [results, f" over {counted(summary['cases'], 'case')} (a kernel in one precision)."]
    if summary["cases_that_differ"] and (most := summary["most_results"]):
        text += [" ", Code(case_name(most)), f" alone has {most['results']}."]
        if steady := sum(len(case["results"]) == 1 for case in study.cases):
            text += [f" In {counted(steady, 'case')} every build gives the same bits."]
    return text


def _proof(counts: Json) -> str:
    total = sum(counts.values())
    if counts["confirmed"] == total:
        whole = {1: "The finding is", 2: "Both findings are"}.get(total)
        return f"{whole or f'All {total:,} findings are'} confirmed by undoing the choice."
    parts = [f"{count:,} {status}" for status, count in counts.items() if count]
    return f"Of {counted(total, 'finding')}: {''.join(listed(parts))}."


def _causes(study: Study) -> Phrase:
    if not study.findings:
        return ["None: no choice changed a result."]
    causes = []
    for entry in study.summary["mechanisms"]:
        cause: list[str] = [Strong(in_sentence(study.titles([entry["mechanism"]])))]
        if entry["choices"]:
            cause += [" from ", Code(study.spelling(entry["choices"][0]))]
        causes.append(cause)
    if not causes:
        return ["No cause was found. ", _proof(study.summary["findings"])]
    opening = "Most widely, " if len(causes) > 4 else "It is "
    rest = f" {len(causes) - 3} more mechanisms are listed below." if len(causes) > 4 else ""
    shown = listed(causes[:3] if rest else causes)
    return [opening, *shown, f".{rest} ", _proof(study.summary["findings"])]


def _closest(study: Study) -> Phrase:
    closest = study.summary["closest"]
    if closest is None:
        if study.is_program:
            return ["Not known: a program has no exact reference. The baseline is not the truth."]
        return ["No build is closer than another."]
    text = [Code(study.build(closest["variant"])), " is "]
    if closest["of"] == 1:
        same = (
            "It has the baseline's bits." if closest["baseline_cases"] else "The baseline is not."
        )
        return [*text, Strong("closest"), f". {same}"]
    return [
        *text,
        Strong(f"closest in {closest['cases']} of the {closest['of']} cases"),
        f" that differ. The strict baseline is closest in {closest['baseline_cases']}.",
    ]


def _without_gpu(study: Study) -> Phrase:
    devices = [variant for variant in study.matrix if study.on_gpu(variant["id"])]
    if not devices:
        return [Strong("Not measured"), ": this study has no GPU variant."]
    if study.machine["gpu"]:
        return [Strong("Not measured"), ": no case ran on both the CPU and the GPU."]
    text = [Strong("Not measured"), f": {study.machine.get('why_no_gpu', 'there was no GPU')}."]
    if built := sum(variant["status"] == "built" for variant in devices):
        static = counted(len(study.document["static_findings"]), "static finding")
        text += [f" {counted(built, 'GPU variant was', 'GPU variants were')} built but not run;"]
        text += [f" the code alone gives {static}."]
    return text


def _agreement(study: Study) -> Phrase:
    comparison = study.summary["cpu_gpu"]
    if comparison is None:
        return _without_gpu(study)
    best = comparison["best"]
    text = [Code(study.build(comparison["host"])), " and ", Code(study.build(best["variant"]))]
    text += [" agree ", Strong(f"bit for bit in {best['agree']} of {counted(best['of'], 'case')}")]
    kernels: dict[str, dict[str, None]] = defaultdict(dict)
    for obstacle in comparison["obstacles"]:
        for name in obstacle["mechanisms"] or [""]:
            title = in_sentence(study.titles([name])) if name else "something unexplained"
            kernels[title][obstacle["kernel"]] = None
    if kernels:
        text += [". No flag removes what prevents the rest"]
        for index, (title, names) in enumerate(kernels.items()):
            text += ["; " if index else ": ", f"{title} in ", *listed(map(Code, names), most=2)]
    return [*text, "."]


def answers(study: Study) -> list[Answer]:
    shipping = [Answer(*each) for each in shipping_answers(study)]
    usual = [
        Answer("How many results?", _distinct(study)),
        Answer("Which choices cause them?", _causes(study)),
        Answer("Which is closest to exact?", _closest(study)),
        Answer("Do CPU and GPU agree?", _agreement(study)),
    ]
    return shipping + (usual[:2] if "fastest" in study.summary else usual)


def missing_view(study: Study, view: str) -> str:
    tool = study.machine["missing_views"][view]
    return f"{tool} was not installed, so there is no {_VIEW_NAMES.get(view, view)}"


def notices(study: Study) -> list[Phrase]:
    """Returns the warnings that the reader must see before trusting the answers."""
    found: list[Phrase] = [
        [f"{missing_view(study, view)} in this report."]
        for view in study.machine["missing_views"]
        if view == "x86" or any(study.on_gpu(variant["id"]) for variant in study.matrix)
    ]
    asked = study.document["study"]
    if shard := asked.get("shard"):
        part = Strong(f"This is shard {shard['index']} of {shard['count']} alone.")
        found.append([part, " ", Code("fpmatrix report DIR..."), " merges them all."])
    if pending := asked.get("pending"):
        parts = (Code(part) if k % 2 else part for k, part in enumerate(pending.split("`")))
        found.append([Strong("Not finished."), " ", *parts])
    found += [[Strong("Not tried:"), f" {left_out}."] for left_out in asked.get("not_tried", ())]
    troubles = Counter(each["status"] for each in study.matrix if each["status"] not in _UNTROUBLED)
    if troubles:
        counts = [f"{n:,} {STATUS_WORDS.get(status, status)}" for status, n in troubles.items()]
        found.append(
            ["Some variants gave no result, in some cases or in all: ", *listed(counts), "."]
        )
    if unsettled := [case for case in study.cases if case.get("reference", {}).get("unsettled")]:
        names = listed((Code(case_name(case)) for case in unsettled), most=3)
        found.append(["The exact reference could not settle some elements of ", *names, "."])
    return found


def setup(study: Study) -> list[tuple[str, str]]:
    """Returns labelled rows for the hardware, the versions and the study's options."""
    machine, asked, gpu = study.machine, study.document["study"], study.machine["gpu"]
    statuses = Counter(STATUS_WORDS.get(each["status"], each["status"]) for each in study.matrix)
    options = [f"{key} {asked[key]}" for key in ("size", "seed", "distribution") if key in asked]
    if "merged_shards" in asked:
        options.append(f"merged from {counted(asked['merged_shards'], 'shard')}")
    tool = study.document["tool"]
    return [
        ("CPU", f"{machine['cpu']}, {counted(machine['cores'], 'core')}"),
        (
            "GPU",
            f"{gpu['name']} ({gpu['architecture']}), CUDA {gpu['driver']}" if gpu else "none",
        ),
        ("System", f"{machine['system']}, {machine['libc']}"),
        *([("Launcher", shlex.join(machine["launcher"]))] if "launcher" in machine else []),
        *((compiler["id"], compiler["banner"]) for compiler in study.document["compilers"]),
        ("Study", ", ".join([f"matrix {asked['matrix']}", *options])),
        ("Variants", "; ".join(f"{n:,} {status}" for status, n in statuses.most_common())),
        ("Made", f"{study.document['created']} by {tool['name']} {tool['version']}"),
    ]
