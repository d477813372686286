"""Writes the reference study from a finished study that ran on a GPU."""

import argparse
import gzip
import json
import re
import sys
from pathlib import Path

from ..figures import sheets
from ..files import ReportError, exit_status, write_files
from ..findings import all_views
from ..loading import opened_study
from ..page import page
from ..study import DEFAULT_ULP_BUDGET, Json, Study
from .compiler_effects import compiler_effects
from .compiler_pages import compiler_pages
from .mechanism_page import mechanism_page
from .overview import flags_page, front_page
from .paths import CHECKOUT, without_paths

_MECHANISMS = CHECKOUT / "variants/mechanisms.json"
_WORDS = ("title", "summary", "explanation", "turn_off")
_DATA = "results.json.gz"
_EFFECTS = "compilers/effects.json.gz"
_MOST_BYTES = 4_000_000  # reports/ may hold 5 MB, and problems/ needs one of them.


def _check(study: Study, path: Path) -> None:
    if study.is_program:
        raise ReportError(f"{path}: a study of a program; the reference study is of kernels")
    results = (result for case in study.cases for result in case["results"])
    ran = any(study.on_gpu(variant) for result in results for variant in result["variants"])
    if not ran or not study.machine["gpu"]:
        why = study.machine.get("why_no_gpu", "it has no GPU variant that gave a result")
        raise ReportError(f"{path}: the reference study needs a real GPU run, but {why}")
    for name in study.document["mechanisms"]:
        if not re.fullmatch(r"[a-z0-9-]+", name):
            raise ReportError(f"{path}: damaged: {name!r} is not a mechanism's id")


def _render(study: Study, has_problems: bool) -> dict[str, bytes]:
    images = sheets(study)
    pages = {
        "README.md": front_page(study, list(images), has_problems),
        "flags.md": flags_page(study),
        "report.html": page(study, all_views(study), DEFAULT_ULP_BUDGET),
        **{f"mechanisms/{n}.md": mechanism_page(study, n) for n in study.document["mechanisms"]},
    }
    data = json.dumps(study.document, separators=(",", ":"))
    return {
        _DATA: gzip.compress(data.encode(), mtime=0),
        **{f"figures/{name}.png": image for name, image in images.items()},
        **{name: f"{text}\n".encode() for name, text in pages.items()},
    }


def _compiler_files(studies: list[Path], saved: Path) -> dict[str, bytes]:
    """Returns the table of compilers, from these studies or else from its saved data."""
    if not studies and not saved.exists():
        return {}
    compilers: dict[str, Json] = {}
    for folder in studies:
        with opened_study(folder / "results.json") as study:
            for entry in compiler_effects(study, folder, CHECKOUT / "build/release/bin/fpmatrix"):
                compilers[entry["id"]] = entry
    data = (
        json.dumps(list(compilers.values()))
        if studies
        else gzip.decompress(saved.read_bytes()).decode()
    )
    pages = compiler_pages(json.loads(data), json.loads(_MECHANISMS.read_text()))
    return {
        _EFFECTS: gzip.compress(data.encode(), mtime=0),
        **{name: f"{text}\n".encode() for name, text in pages.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/publish", description=__doc__)
    parser.add_argument("study", type=Path, help=f"a folder with results.json or {_DATA}")
    parser.add_argument("-o", "--output", type=Path, default=CHECKOUT / "reports")
    parser.add_argument(
        "--compilers", type=Path, nargs="+", default=[], help="studies of the matrix `compilers`"
    )
    options = parser.parse_args()
    path, folder = options.study, options.output
    if path.is_dir():
        path = path / _DATA if (path / _DATA).exists() else path / "results.json"
    with opened_study(path) as study:
        _check(study, path)
        document = without_paths(study.document, str(CHECKOUT))
        # A mechanism that was added after the study ran gets its page too.
        for name, entry in json.loads(_MECHANISMS.read_text()).items():
            document["mechanisms"].setdefault(name, {key: entry[key] for key in _WORDS})
        public = Study(document)
        files = _render(public, (folder / "problems").is_dir())
    files |= _compiler_files(options.compilers, path.parent / _EFFECTS)
    size = sum(map(len, files.values()))
    if size > _MOST_BYTES:
        raise ReportError(f"{path}: it would take {size:,} bytes; the limit is {_MOST_BYTES:,}")
    write_files(folder, files)
    print(f"Published {len(files)} files, {size / 1e6:.1f} MB: {folder / 'README.md'}")


if __name__ == "__main__":
    sys.exit(exit_status(main))
