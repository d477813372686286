"""The table of what each flag does in each compiler, and the pages with its instructions."""

import re
from itertools import groupby, pairwise

from .. import markdown as md
from ..study import Json
from ..wording import Code, Phrase, counted

_LABELS = {
    "fma-contraction": "FMA",
    "reassociation": "regroups",
    "reciprocal": "1/y",
    "approximate-instruction": "estimates",
    "finite-math": "no NaN",
    "signed-zero": "no −0",
    "flush-to-zero": "flushes",
    "complex-range": "complex",
    "math-library": "library",
    "constant-folding": "folds",
}
_FAMILIES = {
    "gcc": "gcc",
    "clang": "clang",
    "icx": "Intel's icx",
    "aarch64": "clang for AArch64, under qemu",
    "nvcc": "nvcc",
    "clangcuda": "clang as a CUDA compiler",
    "hip": "HIP for gfx90a, read and not run",
}

Row = tuple[str, ...]


def _label(mechanism: str) -> str:
    return _LABELS.get(mechanism, mechanism)


def _cells(compiler: Json) -> dict[Row, Json]:
    return {tuple(cell["choices"]): cell for cell in compiler["cells"]}


def _build(cell: Json) -> str | Phrase:
    """Returns the flags without those that only make the build strict, or name its GPU."""
    if not cell["choices"]:
        return "strict flags, against gcc's"
    flags = re.sub(r"(-fveclib=none|\S*arch=\S+|-ffp-contract=off|-fmad=false)", "", cell["flags"])
    return Code(" ".join(flags.split())) if flags.strip() else "no flags"


def _heading(cell: Json, mechanism: str) -> str:
    return f"{', '.join(cell['choices']) or 'strict'}: {mechanism}"


def _cell_text(compiler: Json, cell: Json | None) -> str | Phrase:
    if cell is None:
        return ""
    if not cell["effects"]:
        return "–" if cell["status"] in ("ran", "built") else str(cell["status"])
    links = []
    for mechanism in cell["effects"]:
        anchor = re.sub(r"[^\w -]", "", _heading(cell, mechanism).lower()).replace(" ", "-")
        links.append(md.link(_label(mechanism), f"compilers/{compiler['id']}.md#{anchor}"))
    return md.Raw(", ".join(links))


def _table(versions: list[Json], of_defaults: bool) -> str:
    columns = [_cells(compiler) for compiler in versions]
    rows = {
        row: cell
        for column in columns
        for row, cell in column.items()
        if ("defaults=own" in row or not row) == of_defaults
    }
    return md.table(
        ["By default, with" if of_defaults else "Added to a strict build"]
        + [compiler["version"] for compiler in versions],
        [
            [_build(cell)]
            + [_cell_text(x, column.get(row)) for x, column in zip(versions, columns, strict=True)]
            for row, cell in rows.items()
        ],
    )


def _change(old: Json, new: Json) -> str:
    if old["status"] != new["status"]:
        return (
            f"was {old['status']}, and now works"
            if new["status"] == "ran"
            else f"is now {new['status']}"
        )
    words = _LABELS | {"unexplained": "an unexplained change"}
    gained = [words.get(x, x) for x in new["effects"] if x not in old["effects"]]
    lost = [words.get(x, x) for x in old["effects"] if x not in new["effects"]]
    parts = [
        f"{verb} {', '.join(labels)}"
        for verb, labels in (("gains", gained), ("loses", lost))
        if labels
    ]
    counts = [
        f"{_label(x)} in {counted(effect['kernels'], 'kernel')}, from {before}"
        for x, effect in new["effects"].items()
        if (before := old["effects"].get(x, effect)["kernels"]) != effect["kernels"]
    ]
    return "; ".join(parts + counts)


def _changes(versions: list[Json]) -> str:
    rows: list[list[str | Phrase]] = []
    for old, new in pairwise(versions):
        before = _cells(old)
        for row, cell in _cells(new).items():
            if row in before and (change := _change(before[row], cell)):
                rows.append([f"{old['version']} to {new['version']}", _build(cell), change])
    return md.folded("Where it changed", md.table(["Versions", "Flags", "Change"], rows))


def _instructions(compiler: Json) -> str:
    parts = [
        md.section(
            _heading(cell, mechanism),
            f"It shows in {counted(effect['kernels'], 'kernel')}, such as this one.",
            md.fenced(effect["diff"].splitlines()),
        )
        for cell in compiler["cells"]
        for mechanism, effect in cell["effects"].items()
    ]
    return md.blocks(
        f"# The instructions of {compiler['family']} {compiler['version']}",
        f"These are the cells of [the table](../compilers.md), made on {compiler['machine']}.",
        *parts,
    )


def compiler_pages(compilers: list[Json], mechanisms: Json) -> dict[str, str]:
    order = [*_FAMILIES, *(compiler["family"] for compiler in compilers)]
    compilers = sorted(
        compilers,
        key=lambda x: (order.index(x["family"]), [int(n) for n in x["version"].split(".")]),
    )
    seen = {name for x in compilers for cell in x["cells"] for name in cell["effects"]}
    legend: list[list[str | Phrase]] = [
        [md.link(_label(name), f"mechanisms/{name}.md"), entry["summary"]]
        for name, entry in mechanisms.items()
        if name in seen
    ]
    sections = []
    for family, group in groupby(compilers, key=lambda compiler: compiler["family"]):
        versions = list(group)
        tables = md.blocks(_table(versions, True), _table(versions, False), _changes(versions))
        sections.append(md.section(_FAMILIES.get(family, family), tables))
    front = md.blocks(
        "# What each compiler does to floating-point results",
        "Every cell is measured. The built-in kernels were built with the row's flags, and "
        "compared with a strict build by the same compiler, at the same level and for the same "
        "instruction set. A cell names what changed their bits, each confirmed by undoing it, and "
        "links to the instructions. A dash means that no kernel changed. A flag may also be "
        "ignored or rejected. *Unexplained* marks a change for which no mechanism was confirmed. "
        "The first row of each compiler shows what even its strict build does, unlike gcc's.",
        md.table(["Word", "Meaning"], legend),
        *sections,
        "[docs/reports.md](../docs/reports.md#the-table-of-compilers) says how to make it again.",
    )
    return {
        "compilers.md": front,
        **{f"compilers/{x['id']}.md": _instructions(x) for x in compilers},
    }
