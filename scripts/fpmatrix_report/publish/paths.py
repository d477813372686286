"""Removes the absolute paths of the machine that ran a study from its document."""

import re
import shlex
from pathlib import Path
from typing import Any

from ..study import Json

CHECKOUT = Path(__file__).resolve().parents[3]

# The study may come from another machine, so the paths are found in its recorded commands.
_PLACES = (
    re.compile(r"(/.+)/work/[0-9a-f]{16,32}\.[\w.]+"),
    re.compile(r"(?:-I)?(/.+)/kernels/include"),
    re.compile(r"(?:-I)?(/.+)/share/fpmatrix/kernels/include"),
)


def _private_folders(document: Json) -> set[str]:
    commands = (command for variant in document["variants"] for command in variant["commands"])
    words = {word for command in commands for word in shlex.split(command)}
    return {found[1] for word in words for place in _PLACES if (found := place.fullmatch(word))}


def without_paths(document: Json, checkout: str) -> Json:
    """Makes paths relative to the study's folder, the checkout or the installation."""
    folders = sorted(_private_folders(document) | {checkout}, key=len, reverse=True)
    prefix = re.compile(rf"(?:(?<![\w./-])|(?<=-I))(?:{'|'.join(map(re.escape, folders))})/")

    def strip(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: strip(member) for key, member in value.items()}
        if isinstance(value, list):
            return [strip(entry) for entry in value]
        return prefix.sub("", value) if isinstance(value, str) and "/" in value else value

    return {key: strip(member) for key, member in document.items()}
