"""Caches the last report's charts, so that only the cases that changed are drawn again."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

import matplotlib

from .files import write_files
from .study import Json, Study

Charts = dict[str, str]

file: Path | None = None


def _keys(study: Study) -> list[str]:
    edition = hashlib.sha256(matplotlib.__version__.encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        edition.update(source.read_bytes())
    times = [variant for variant in study.variants.values() if "time" in variant]
    keys = []
    for case in study.cases:
        on_gpu = [study.on_gpu(name) for name in case.get("nanoseconds", ())]
        digest = edition.copy()
        digest.update(json.dumps([case, on_gpu, times]).encode())
        keys.append(digest.hexdigest())
    return keys


def recalled_or_drawn(study: Study, draw: Callable[[list[Json]], list[Charts]]) -> list[Charts]:
    """Returns each case's charts, drawing only those that are not cached."""
    if file is None:
        return draw(study.cases)
    known: dict[str, Charts] = json.loads(file.read_text()) if file.exists() else {}
    keys = _keys(study)
    new = {key: case for key, case in zip(keys, study.cases, strict=True) if key not in known}
    known.update(zip(new, draw(list(new.values())), strict=True))
    write_files(file.parent, {file.name: json.dumps({key: known[key] for key in keys})})
    return [known[key] for key in keys]
