"""Checks mechanisms and lines against the causes that the generator planted."""

from collections.abc import Iterator

from .answer import Answer, confirmed_lines
from .program import UNDEFINED, PlantedCause
from .rebuild import Rebuilder, labelled_line
from .reversals import outputs_without


def live_causes(builds: Rebuilder) -> list[PlantedCause]:
    """Returns the planted causes whose own output differs between A and B."""
    program = builds.program
    a, b = (builds.output(program.command(side), program.separated) for side in "ab")
    return [x for x in program.causes if labelled_line(a, x.label) != labelled_line(b, x.label)]


def is_at_work(builds: Rebuilder, mechanism: str, planted: PlantedCause) -> bool:
    if mechanism in planted.mechanisms:
        return True
    if mechanism not in planted.incidental:
        return False
    program = builds.program
    files = program.separated or program.files
    return any(
        labelled_line(output, planted.label)
        != labelled_line(builds.output(command, files), planted.label)
        for command in (program.b, program.a)
        for output in outputs_without(builds, mechanism, command, files)
    )


def cause_faults(builds: Rebuilder, answer: Answer) -> Iterator[str]:
    live = live_causes(builds)
    for cause in answer.causes:
        mechanism, is_confirmed = cause["mechanism"], cause["confirmed"]
        if is_confirmed and not any(is_at_work(builds, mechanism, each) for each in live):
            names = ", ".join(each.mechanisms[0] for each in live)
            yield f"mechanism: {mechanism} is confirmed, but the cause is {names}"
            continue
        for place in confirmed_lines(cause):
            owners = [
                each
                for each in live
                if place in each.lines or (UNDEFINED in each.mechanisms and place in each.uses)
            ]
            where = f"{place[0]}:{place[1]}"
            if not owners:
                yield f"line: {where} is confirmed for {mechanism}, but does not matter"
            elif is_confirmed and not any(is_at_work(builds, mechanism, each) for each in owners):
                yield f"mechanism: {mechanism} at {where}, which has {owners[0].mechanisms[0]}"


def omissions(builds: Rebuilder, answer: Answer) -> Iterator[str]:
    named = {x for cause in answer.causes if cause["confirmed"] for x in confirmed_lines(cause)}
    for planted in live_causes(builds):
        if not named & planted.lines:
            yield f"no confirmed line for {planted.mechanisms[0]}"
