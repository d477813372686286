"""Times a second study in the same folder against the first."""

import shutil
from pathlib import Path

from .measuring import Cost, Row, cost


def editable_copy(fpmatrix: Path, folder: Path) -> Path:
    """Copies the command and its data, so that a built-in kernel can be edited."""
    prefix = fpmatrix.parents[1]
    linked = (".venv", ".conda")
    for part in ("bin", "libexec", "share/fpmatrix"):
        shutil.copytree(prefix / part, folder / part, ignore=shutil.ignore_patterns(*linked))
    for name in linked:
        (folder / "share/fpmatrix" / name).symlink_to(prefix / "share/fpmatrix" / name)
    return folder / "bin/fpmatrix"


def _share_of(work: str, again: Cost, cold: Cost, most: float) -> Row:
    by_wall, by_cpu = again.seconds / cold.seconds, again.cpu_seconds / cold.cpu_seconds
    return Row(
        work,
        f"{again.seconds:.1f} s, {again.cpu_seconds:.1f} CPU-s",
        f"{cold.seconds:.0f} s, {cold.cpu_seconds:.0f} CPU-s",
        f"{by_wall:.1%}, {by_cpu:.1%}",
        f"at most {most:.0%}",
        max(by_wall, by_cpu) <= most,
    )


def reruns(fpmatrix: Path, folder: Path) -> list[Row]:
    study: list[str | Path] = [editable_copy(fpmatrix, folder / "copy"), "study", "-o", "out"]
    cold = cost(study, folder)
    unchanged = cost(study, folder)
    kernel = folder / "copy/share/fpmatrix/kernels/cube.hpp"
    kernel.write_text(kernel.read_text().replace("= a[i] +", "= T(2) * a[i] +"))
    return [
        _share_of("Unchanged rerun, with its report", unchanged, cold, 0.05),
        _share_of("One kernel edited, with its report", cost(study, folder), cold, 0.25),
    ]
