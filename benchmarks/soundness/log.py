"""The JSON-lines log, from which a campaign is resumed."""

import json
from dataclasses import asdict
from pathlib import Path

from .trial import Record


def read_log(path: Path) -> dict[int, Record]:
    """Returns each seed's last record. A line that was cut short is left out."""
    records = {}
    for line in path.read_text().splitlines() if path.exists() else []:
        try:
            record = Record(**json.loads(line))
        except json.JSONDecodeError:
            continue
        records[record.seed] = record
    return records


def append_to_log(path: Path, record: Record) -> None:
    with path.open("ab+") as log:
        log.seek(max(log.tell() - 1, 0))
        start = b"" if log.read(1) in (b"", b"\n") else b"\n"
        log.write(start + json.dumps(asdict(record)).encode() + b"\n")
