"""Says which flags a program can ship, for a report's opening."""

from .study import Json, Study
from .wording import Code, Phrase, Strong, counted, listed


def _time(time: Json) -> str:
    if time["runs"] == 1:
        return f"{time['seconds']:.3g} s in one run"
    return f"{time['seconds']:.3g} s, between {time['low']:.3g} and {time['high']:.3g}"


def _timed(study: Study, name: str) -> Phrase:
    return [Code(study.build(name)), f" ({_time(study.variants[name]['time'])})"]


def _fastest(study: Study, best: Json) -> Phrase:
    if best["identical"] is None:
        return ["None: the baseline fails, or its results move between runs."]
    text = [Strong("With the baseline's bits:"), " ", *_timed(study, best["identical"])]
    if ties := best["ties"]["identical"]:
        text += [f", which ties with {counted(len(ties), 'other')}"]
    text += [". ", Strong("Within rounding:"), " "]
    if best["within_rounding"] == best["identical"]:
        return [*text, "the same."]
    is_tie = best["identical"] in best["ties"]["within_rounding"]
    return [
        *text,
        *_timed(study, best["within_rounding"]),
        ", a tie with the first." if is_tie else ".",
    ]


def _mixture(study: Study, mixed: Json) -> Phrase:
    text = [Code(study.build(mixed["variant"])), " has the baseline's bits"]
    if mixed["files"]:
        text += [
            " if ",
            *listed(map(Code, mixed["files"]), most=4),
            " also get" + "s" * (len(mixed["files"]) == 1),
            " ",
        ]
        text += [Code(" ".join(mixed["strict_flags"]))]
    if mixed["link_flags"] != study.variants[mixed["variant"]]["link_flags"]:
        text += [", when it is linked without its fast-maths flags"]
    strict = _time(mixed["time_of_identical"])
    return [*text, f". That takes {_time(mixed['time'])}; the strict build takes {strict}."]


def _agreement(study: Study, agreed: Json) -> Phrase:
    if not agreed["variants"]:
        return ["Under none of the choices that all were given."]
    text = ["With ", *listed(Code(study.build(name)) for name in agreed["variants"]), "."]
    if "slowdown" in agreed:
        text += [
            f" That takes at most {agreed['slowdown']:.2f} times as long as each one's fastest."
        ]
    return text


def shipping_answers(study: Study) -> list[tuple[str, Phrase]]:
    """Returns questions with their answers. A study of kernels has none."""
    summary = study.summary
    found: list[tuple[str, Phrase]] = []
    if "fastest" in summary:
        found.append(("Which flags can I ship?", _fastest(study, summary["fastest"])))
    if failing := summary.get("failing"):
        builds = listed((Code(study.build(name)) for name in failing), most=2)
        count = Strong(f"Under {counted(len(failing), 'variant')}")
        found.append(("Where does the program fail?", [count, ": ", *builds, "."]))
    if study.cases and "mixture" in study.cases[0]:
        found.append(("Can I have both?", _mixture(study, study.cases[0]["mixture"])))
    if "agreement" in summary:
        found.append(("When do the compilers agree?", _agreement(study, summary["agreement"])))
    return found
