"""Checks what `fpmatrix explain` claims, by rebuilding the program with no help from fpmatrix."""

import json
import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "tests/corpus/programs"
RUN_SECONDS = 5

Json = dict[str, Any]


@dataclass(frozen=True)
class Subject:
    """A program, and the two ways to build it."""

    folder: Path
    inputs: tuple[str, ...]
    a: str
    b: str
    arguments: tuple[str, ...] = ()
    noise: str | None = None


@dataclass(frozen=True)
class Case:
    name: str
    subject: Subject
    truth: Json = field(compare=False)


@dataclass(frozen=True)
class Answer:
    document: Json
    status: int
    seconds: float
    cpu_seconds: float

    @property
    def causes(self) -> list[Json]:
        return list(self.document["causes"])


class BuildError(Exception):
    pass


def load_cases(folder: Path) -> list[Case]:
    """Returns the case in truth.json, and a copy for each compiler that its `also` lists."""
    truth = json.loads((folder / "truth.json").read_text())
    inputs = (*truth["sources"], *(f"-I{name}" for name in truth.get("include_dirs", [])))
    first = Subject(folder, inputs, truth["a"], truth["b"], noise=truth.get("noise"))
    subjects = [first]
    for compiler in truth.get("also", []):
        a, b = (" ".join([compiler, *side.split()[1:]]) for side in (first.a, first.b))
        subjects.append(replace(first, a=a, b=b))
    return [Case(f"{folder.name}:{each.b.split()[0]}", each, truth) for each in subjects]


def cases_under(root: Path) -> list[Case]:
    return [
        case for truth in sorted(root.glob("*/truth.json")) for case in load_cases(truth.parent)
    ]


def output_of(subject: Subject, command: str, extra: Sequence[str] = ()) -> str:
    """Builds the program with `command` and `extra`, and returns its output and exit status."""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "program"
        words = [*command.split(), *extra, *subject.inputs, "-lm", "-o", str(program)]
        built = subprocess.run(words, cwd=subject.folder, capture_output=True, text=True)
        if built.returncode:
            raise BuildError(f"{' '.join(words)}\n{built.stderr}")
        try:
            ran = subprocess.run(
                [program, *subject.arguments], capture_output=True, text=True, timeout=RUN_SECONDS
            )
        except subprocess.TimeoutExpired:
            return "no end"
    kept = [
        x for x in ran.stdout.splitlines() if not (subject.noise and re.match(subject.noise, x))
    ]
    # A NaN's sign has no meaning, and follows the order of the operands.
    return "\n".join([*kept, f"status {ran.returncode}"]).replace("-nan", "nan")


def explain(tool: Path, subject: Subject, *options: str) -> Answer:
    words = [str(tool), "explain", *subject.inputs, "--a", subject.a, "--b", subject.b, "--json"]
    words += options
    if subject.arguments:
        words += ["--", *subject.arguments]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    ran = subprocess.run(words, cwd=subject.folder, capture_output=True, text=True, timeout=1800)
    seconds, after = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if ran.returncode not in (0, 1):
        raise RuntimeError(f"explain ended with {ran.returncode}: {ran.stderr}")
    cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Answer(json.loads(ran.stdout), ran.returncode, seconds, cpu_seconds)


def named_lines(subject: Subject, cause: Json) -> set[tuple[str, int]]:
    root = subject.folder.resolve()
    return {
        (str((root / x["file"]).resolve().relative_to(root)), x["line"]) for x in cause["lines"]
    }


def without(command: str, flags: Sequence[str]) -> str:
    return " ".join(word for word in command.split() if word not in flags)


def trigger_faults(subject: Subject, cause: Json, output_a: str) -> Iterator[str]:
    flags, command = cause["flags"], without(subject.a, cause.get("drop", []))
    triggered = output_of(subject, command, flags)
    if triggered == output_a:
        yield f"A with {flags} prints what A prints"
        return
    for index, flag in enumerate(flags):
        try:
            if output_of(subject, command, flags[:index] + flags[index + 1 :]) == triggered:
                yield f"{flag} is not needed among {flags}"
        except BuildError:
            continue  # The other flags do not build without it.


def fix_faults(subject: Subject, causes: list[Json], output_a: str) -> Iterator[str]:
    fixes = [cause["fix"] for cause in causes]
    flags, drop, link = (
        [flag for fix in fixes for flag in fix.get(key, [])]
        for key in ("flags", "drop", "link_flags")
    )
    if (flags or drop or link) and linked_output(
        subject, [*without(subject.b, drop).split(), *flags], link
    ) != output_a:
        yield f"B with {flags + link} and without {drop} does not print what A prints"
    for cause, fix in zip(causes, fixes, strict=True):
        # With several causes, one patch alone restores only the outputs of its own cause.
        if "patch" not in fix or (len(fixes) > 1 and "patch_flags" not in fix):
            continue
        sides = replace(subject, a=subject.b, b=subject.a) if cause.get("side") == "a" else subject
        if patched_output(sides, fix) != output_of(sides, sides.a):
            yield "the side with the patch does not print what the other prints"


def linked_output(subject: Subject, command: list[str], link_flags: list[str]) -> str:
    if not link_flags:
        return output_of(subject, " ".join(command))
    options = [word for word in subject.inputs if word.startswith("-")]
    with tempfile.TemporaryDirectory() as scratch:
        objects: list[str] = []
        for source in (word for word in subject.inputs if word not in options):
            objects.append(f"{scratch}/{len(objects)}.o")
            words = [*command, *options, "-c", source, "-o", objects[-1]]
            subprocess.run(words, cwd=subject.folder, check=True, capture_output=True)
        return output_of(replace(subject, inputs=tuple(objects)), " ".join(command), link_flags)


def patched_output(subject: Subject, fix: Json) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "copy"
        shutil.copytree(subject.folder, copy, copy_function=shutil.copyfile)
        command = ["patch", "-p1", "--batch"]
        ran = subprocess.run(command, cwd=copy, input=fix["patch"], capture_output=True, text=True)
        if ran.returncode:
            raise BuildError(f"the patch does not apply: {ran.stdout}")
        return output_of(replace(subject, folder=copy), subject.b, fix.get("patch_flags", []))


def claim_faults(subject: Subject, answer: Answer) -> list[str]:
    """Returns the claims about flags, fixes and patches that a rebuild does not confirm."""
    if answer.document["verdict"] != "explained":
        return []
    output_a = output_of(subject, subject.a)
    faults: list[str] = []
    try:
        for cause in answer.causes:
            if cause["flags"] or "drop" in cause:
                faults += trigger_faults(subject, cause, output_a)
        for fault in fix_faults(subject, answer.causes, output_a):
            faults.append(fault)
    except BuildError as error:
        faults.append(str(error))
    return faults


def has_confirmed_lines(cause: Json) -> bool:
    return (
        cause["confirmed"] and bool(cause["lines"]) and all(x["confirmed"] for x in cause["lines"])
    )


def label_faults(case: Case, answer: Answer) -> list[str]:
    """Returns the ways in which the answer differs from the case's truth.json."""
    truth, verdict = case.truth, answer.document["verdict"]
    faults = []
    if (verdict, answer.status) != (truth["verdict"], truth["verdict"] != "identical"):
        faults.append(f"verdict {verdict} with exit status {answer.status}")
    mechanisms = {cause["mechanism"] for cause in answer.causes}
    if mechanisms != set(truth["mechanisms"]):
        faults.append(f"mechanisms {sorted(mechanisms)}")
    for cause in answer.causes:
        lines = {f"{file}:{line}" for file, line in named_lines(case.subject, cause)}
        if not lines or not lines <= set(truth["lines"]):
            faults.append(f"{cause['mechanism']} at {sorted(lines)}")
        if verdict == "explained" and not has_confirmed_lines(cause):
            faults.append(f"{cause['mechanism']} has no confirmed line")
    if verdict == "explained" and not any(cause["fix"]["flags"] for cause in answer.causes):
        faults.append("no flags to fix it")
    return faults


def reason_to_skip(case: Case) -> str | None:
    """Returns why the case must be skipped, if it does not build or its builds wrongly agree."""
    subject = case.subject
    try:
        agree = output_of(subject, subject.a) == output_of(subject, subject.b)
    except (BuildError, FileNotFoundError) as error:
        return f"it does not build here: {error}"
    return "the two builds agree here" if agree and case.truth["mechanisms"] else None
