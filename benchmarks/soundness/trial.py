"""Tries one seed: generates its program, asks fpmatrix, and has the oracle judge the answer."""

import json
import os
import shlex
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .answer import Answer, NoAnswerError, explain, explain_arguments
from .generator import generate
from .oracle import judge
from .planted_claims import live_causes
from .program import Program, write_files
from .rebuild import BuildError, Rebuilder


@dataclass
class Record:
    """The outcome for one seed, as it is logged."""

    seed: int
    kind: str
    a: str
    b: str
    decoys: list[str]
    differs: bool = False
    verdict: str | None = None
    false_claims: list[str] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)
    # Faults of the campaign itself, which say nothing about fpmatrix.
    generator_faults: list[str] = field(default_factory=list)
    # Planted causes that have no effect with these compilers.
    dormant: list[str] = field(default_factory=list)
    cpu_seconds: float = 0
    explain_cpu_seconds: float = 0

    @property
    def problems(self) -> list[str]:
        return self.generator_faults + self.false_claims + self.omissions

    @property
    def is_explained(self) -> bool:
        return self.differs and self.verdict is not None and not self.problems


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def generator_faults(builds: Rebuilder) -> Iterator[str]:
    """Checks that both builds finish, and that only the planted causes' outputs differ."""
    program, a, b = builds.program, builds.side("a"), builds.side("b")
    if a["status"] != ["0"] or b["status"] != ["0"]:
        yield f"the program ends with {a['status'][0]} and {b['status'][0]}"
    elif not program.expressions:
        labels = [cause.label for cause in program.causes]
        for stream in a:
            for line in set(a[stream]) ^ set(b.get(stream, [])):
                if not any(label in line for label in labels):
                    yield f"`{line}` differs with no planted cause"


def keep(folder: Path, program: Program, record: Record, answer: Answer | None) -> None:
    write_files(program.files, folder / "sources")
    command = shlex.join(["fpmatrix", *explain_arguments(program)])
    notes = {"problems.txt": "\n".join([command, *record.problems, ""])}
    if answer:
        notes["answer.json"] = json.dumps(answer.document, indent=1)
    write_files(notes, folder)


def try_seed(tool: Path | None, seed: int, keep_in: Path | None = None) -> Record:
    """Without a tool, only builds the program and checks the generator."""
    start, program, answer = cpu_seconds(), generate(seed), None
    record = Record(seed, program.kind, program.a, program.b, list(program.decoys))
    with tempfile.TemporaryDirectory() as scratch:
        builds = Rebuilder(program, Path(scratch))
        try:
            record.differs = builds.side("a") != builds.side("b")
            record.generator_faults += generator_faults(builds)
            live = live_causes(builds)
            record.dormant = [each.mechanisms[0] for each in program.causes if each not in live]
            if tool and not record.generator_faults:
                before = cpu_seconds()
                answer = explain(tool, program, Path(scratch))
                record.explain_cpu_seconds = round(cpu_seconds() - before, 2)
                judgement = judge(builds, answer)
                record.verdict = answer.verdict
                record.false_claims, record.omissions = judgement.false_claims, judgement.omissions
        except NoAnswerError as error:
            record.false_claims.append(f"no answer: {error}")
        except BuildError as error:
            record.generator_faults.append(str(error))
    if keep_in and record.problems:
        keep(keep_in / str(seed), program, record, answer)
    record.cpu_seconds = round(cpu_seconds() - start, 2)
    return record
