"""Checks fixes and patches, by applying them and rebuilding."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from .answer import Answer, Json
from .program import sources_of
from .rebuild import BuildError, Output, Rebuilder, patched


def amended(command: str, flags: Sequence[str], drop: Sequence[str] = ()) -> str:
    return " ".join([*(word for word in command.split() if word not in drop), *flags])


def flag_faults(builds: Rebuilder, fix: Json) -> Iterator[str]:
    program, link_flags = builds.program, fix.get("link_flags", [])
    if not (fix.get("flags") or fix.get("drop") or link_flags):
        return
    command = amended(program.b, fix["flags"], fix.get("drop", []))
    link, sources = amended(command, link_flags), sources_of(program.files)
    whole = dict.fromkeys(sources, command) if link_flags else {}
    if builds.output(link, per_source=whole) != builds.side("a"):
        yield f"fix: `{link}` does not print what A prints"
    elif scope := [Path(name).name for name in fix.get("files", [])]:
        scoped = {name: command if name in scope else program.b for name in sources}
        if builds.output(link, per_source=scoped) != builds.side("a"):
            yield f"fix: `{link}` is not enough on {', '.join(scope)}"


def agreement_faults(builds: Rebuilder, agreement: Json) -> Iterator[str]:
    a, b = (amended(builds.program.command(side), agreement[side]) for side in "ab")
    if builds.output(a) != builds.output(b):
        yield f"fix: `{a}` and `{b}` do not agree"


def selected(output: Output, places: Sequence[Json]) -> list[list[str]]:
    """Returns the lines that hold these outputs."""
    chosen = []
    for place in places:
        lines = output.get(place["stream"], output["status"])
        chosen.append(lines[place["line"] - 1 : place["line"]] if "line" in place else lines)
    return chosen


def patch_faults(
    builds: Rebuilder, patch: str, causes: Sequence[Json], is_whole: bool, is_file: bool = False
) -> Iterator[str]:
    """Checks a patch for these causes. If they are all the causes, every output must agree."""
    program, files = builds.program, patched(builds.program.files, patch)
    outputs = {side: builds.side(side) for side in "ab"}
    for side in sorted({cause["side"] for cause in causes}):
        own = [cause["fix"] for cause in causes if cause["side"] == side]
        flags = dict.fromkeys(flag for fix in own for flag in fix.get("patch_flags", []))
        outputs[side] = builds.output(amended(program.command(side), list(flags)), files)
    places = [place for cause in causes for place in cause["outputs"]["first"]]

    def agree(a: Output, b: Output) -> bool:
        return a == b if is_whole else selected(a, places) == selected(b, places)

    # A fault is in both builds, and a patch file is applied to the source of both.
    mends_both = is_file or causes[0]["mechanism"] == "undefined-behaviour"
    if agree(outputs["a"], outputs["b"]):
        return
    if not mends_both or not agree(*(builds.output(program.command(side), files) for side in "ab")):
        names = " and ".join(cause["mechanism"] for cause in causes)
        yield f"patch: with the patch for {names}, the builds still differ"


def fix_faults(builds: Rebuilder, answer: Answer) -> Iterator[str]:
    causes = answer.causes
    with_patch = [cause for cause in causes if cause["fix"].get("patch")]
    explains_all = answer.verdict == "explained"
    try:
        yield from flag_faults(builds, answer.document.get("fix", {}))
        if "agreement" in answer.document:
            yield from agreement_faults(builds, answer.document["agreement"])
        for cause in with_patch:
            is_whole = explains_all and len(causes) == 1
            yield from patch_faults(builds, cause["fix"]["patch"], [cause], is_whole)
        if answer.patch.strip():
            is_whole = not with_patch or (explains_all and with_patch == causes)
            yield from patch_faults(
                builds, answer.patch, with_patch or causes, is_whole, is_file=True
            )
    except BuildError as error:
        yield f"fix: {error}"
