"""The campaign's table, and whether it met its targets."""

from collections.abc import Sequence
from statistics import fmean

from .kinds import KINDS
from .trial import Record

TARGET = 0.97
ROW = "{:20} {:>8} {:>6} {:>6} {:>9} {:>6} {:>10}"


def explained_share(records: Sequence[Record]) -> float:
    differing = [record for record in records if record.differs]
    return fmean(record.is_explained for record in differing) if differing else 1


def table_row(name: str, records: Sequence[Record]) -> str:
    differing = sum(record.differs for record in records)
    return ROW.format(
        name,
        len(records),
        differing,
        sum(bool(record.false_claims) for record in records),
        f"{explained_share(records):.1%}" if differing and any(x.verdict for x in records) else "",
        f"{fmean(record.cpu_seconds for record in records):.2f}",
        f"{fmean(record.explain_cpu_seconds for record in records):.2f}",
    )


def summary(records: Sequence[Record]) -> str:
    lines = [ROW.format("kind", "programs", "differ", "false", "to a line", "CPU s", "in explain")]
    for kind in KINDS:
        if chosen := [record for record in records if record.kind == kind]:
            lines.append(table_row(kind, chosen))
    lines.append(table_row("all", records))
    sections = {
        "False claims": [x.false_claims for x in records],
        "Not explained to a line": [[] if x.false_claims else x.omissions for x in records],
        "Faults of the generator": [x.generator_faults for x in records],
        "Planted causes with no effect": [x.dormant for x in records],
    }
    for title, notes in sections.items():
        rows = [
            f"  {record.seed} {' '.join([record.kind, *record.decoys])}: {'; '.join(texts)}"
            for record, texts in zip(records, notes, strict=True)
            if texts
        ]
        lines += ["", f"{title}: {len(rows)}", *rows]
    return "\n".join(lines)


def meets_targets(records: Sequence[Record]) -> bool:
    is_sound = not any(record.false_claims or record.generator_faults for record in records)
    return is_sound and explained_share([x for x in records if x.verdict]) >= TARGET
