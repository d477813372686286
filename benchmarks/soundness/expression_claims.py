"""Checks mechanisms and lines in random expressions. Nothing is planted, so experiments decide."""

from collections.abc import Collection, Iterator

from .answer import Answer, Json, confirmed_lines
from .fix_claims import amended
from .rebuild import Output, Rebuilder
from .reversals import outputs_without


def output_with_strict_lines(builds: Rebuilder, numbers: Collection[int]) -> Output:
    """Returns what B prints when these lines are built with A's compiler and flags."""
    program = builds.program
    assert program.expressions
    main, strict = (name + program.expressions.suffix for name in ("main", "strict"))
    files = dict(zip((main, strict), program.expressions.split(numbers), strict=True))
    return builds.output(program.b, files, {strict: program.a})


def line_matters(builds: Rebuilder, number: int, named: set[int]) -> bool:
    """Says whether the line moves the output while the named lines, all or none are strict."""
    assert builds.program.expressions
    every_line = set(range(1, len(builds.program.expressions.lines) + 1))

    def output(numbers: set[int]) -> Output:
        return output_with_strict_lines(builds, numbers) if numbers else builds.side("b")

    return any(
        output(others | {number}) != output(others - {number})
        for others in (named, every_line, set())
    )


def is_at_work(builds: Rebuilder, cause: Json) -> bool:
    """Undoes the mechanism in B. Another cause may hide it there, so A's trigger is tried too."""
    program = builds.program
    return any(
        output != builds.output(command)
        for command in (program.b, amended(program.a, cause["flags"], cause.get("drop", [])))
        for output in outputs_without(builds, cause["mechanism"], command, program.files)
    )


def named_lines(answer: Answer) -> set[int]:
    return {number for cause in answer.causes for _, number in confirmed_lines(cause)}


def cause_faults(builds: Rebuilder, answer: Answer) -> Iterator[str]:
    for cause in answer.causes:
        if cause["confirmed"] and not is_at_work(builds, cause):
            yield f"mechanism: {cause['mechanism']} is confirmed, but undoing it changes nothing"
    named = named_lines(answer)
    for number in sorted(named):
        if not line_matters(builds, number, named):
            yield f"line: {number} is confirmed, but building it as A changes nothing"


def omissions(builds: Rebuilder, answer: Answer) -> Iterator[str]:
    named = named_lines(answer)
    for cause in answer.causes:
        if not (cause["confirmed"] and confirmed_lines(cause)):
            yield f"no confirmed line for {cause['mechanism']}"
    if not named or output_with_strict_lines(builds, named) != builds.side("a"):
        yield f"B with lines {sorted(named)} built as A does not print what A prints"
