"""Errors for the user, and output that is never left half written."""

import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path


class ReportError(Exception):
    """Bad input. The message names the file and the cause."""


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_bytes(
                content.encode(errors="replace") if isinstance(content, str) else content
            )
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def exit_status(command: Callable[[], None]) -> int:
    """Runs a command, and turns its trouble into one line on stderr."""
    try:
        command()
    except ReportError as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
    except OSError as error:
        print(f"{error.filename2 or error.filename}: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 2
