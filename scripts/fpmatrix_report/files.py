"""Reports errors to the user, and writes files so that none is left half written."""

import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path


class ReportError(Exception):
    """Bad input. The message names the file and the cause."""


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Writes all the files before replacing any, so a full disk leaves the old set intact."""
    drafts: dict[Path, Path] = {}
    try:
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".{path.name}.{os.getpid()}")
            try:
                drafts[path].write_bytes(
                    content.encode(errors="replace") if isinstance(content, str) else content
                )
            except OSError as error:
                raise ReportError(f"cannot write {path}: {error.strerror}") from error
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def exit_status(command: Callable[[], None]) -> int:
    """Runs a command and returns its exit status. An error becomes one line on stderr."""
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
