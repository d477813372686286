#!/usr/bin/env python3
"""Installs fpmatrix in each way, and uses it in an empty environment outside the checkout.

prefix  `cmake --install` of build/release, which is then moved.
deb     /usr/bin/fpmatrix, once you have installed the .deb with apt.
wheel   `pipx install` of a wheel of the last commit.
git     `pipx install` of the checkout's git URL.
conda   scripts/study in a clone, with no compiler, CMake, Ninja or Python on PATH, and then
        `cmake --install`. The clone is deleted before the installation is used.

The last three each compile the whole project, and need a network.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD_TOOLS = r"ninja|cmake|ctest|cpack"
TOOLCHAINS = (
    r"(.*-)?(g\+\+|gcc|c\+\+|cc|clang|clang\+\+|python|objdump|ld|ld.gold|as|nvcc|sudo)[-.\d]*"
)


def run(
    *words: str | Path, cwd: Path, env: dict[str, str] | None = None, status: int = 0
) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True)
    if result.returncode != status:
        said = result.stdout + result.stderr
        raise RuntimeError(f"{words[0]} exited with {result.returncode}:\n{said[-4000:]}")
    return result


def system_programs(folder: Path, without: str) -> str:
    """Returns a PATH with the programs of /usr/bin whose names do not match the pattern."""
    folder.mkdir()
    for program in Path("/usr/bin").iterdir():
        if not re.fullmatch(without, program.name):
            (folder / program.name).symlink_to(program)
    return str(folder)


def require_report(study: Path) -> None:
    findings = json.loads((study / "results.json").read_text())["findings"]
    if not findings or "<svg" not in (study / "report.html").read_text():
        raise RuntimeError(f"the report in {study} has no finding or no chart")


def use(command: Path, folder: Path, path: str, study: tuple[str, ...]) -> None:
    """Runs a study to its HTML report, and explains the example project to its line."""
    empty = {"PATH": path, "HOME": str(folder)}
    run(command, "study", *study, "-o", "out", cwd=folder, env=empty)
    require_report(folder / "out")

    examples = command.resolve().parents[1] / "share/doc/fpmatrix/examples"
    shutil.copytree(examples / "project", folder / "project")
    builds = ["--a", "gcc -O2", "--b", "gcc -O2 -freciprocal-math", "--json", "-o", "why"]
    explained = run(command, "explain", ".", *builds, cwd=folder / "project", env=empty, status=1)
    answer = json.loads(explained.stdout)
    lines = [
        (line["file"], line["line"], line["confirmed"])
        for cause in answer["causes"]
        for line in cause["lines"]
    ]
    if lines != [("src/rod.c", 6, True)] or not (folder / "project/why/explain.html").exists():
        raise RuntimeError(f"the project was explained to {lines}:\n{explained.stderr}")
    # A line can also be confirmed in the assembly, but a patch needs libclang.
    if not answer["causes"][0]["fix"].get("patch"):
        raise RuntimeError(f"no patch was made: {answer['notes']}")


def install_and_move(cmake: str | Path, checkout: Path, folder: Path) -> Path:
    run(cmake, "--install", "build/release", "--prefix", folder / "first", cwd=checkout)
    return (folder / "first").rename(folder / "moved") / "bin/fpmatrix"


def with_pipx(package: str | Path, folder: Path) -> tuple[Path, str]:
    places = {f"PIPX_{name}": str(folder / name.lower()) for name in ("HOME", "BIN_DIR", "MAN_DIR")}
    run("pipx", "install", package, cwd=folder, env=os.environ | places)
    return folder / "bin_dir/fpmatrix", system_programs(folder / "path", BUILD_TOOLS)


def git_url() -> str:
    """Gives the name and the commit too, so that pip builds the wheel only once."""
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).stdout.strip()
    return f"fpmatrix @ git+{ROOT.as_uri().replace('file://', 'file://localhost')}@{commit}"


def from_prefix(folder: Path) -> tuple[Path, str]:
    return install_and_move("cmake", ROOT, folder), "/usr/bin"


def from_deb(_: Path) -> tuple[Path, str]:
    return Path("/usr/bin/fpmatrix"), "/usr/bin"


def from_wheel(folder: Path) -> tuple[Path, str]:
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", git_url(), cwd=folder)
    return with_pipx(next(folder.glob("*.whl")), folder)


def from_git(folder: Path) -> tuple[Path, str]:
    return with_pipx(git_url(), folder)


def from_conda(folder: Path) -> tuple[Path, str]:
    conda = shutil.which("micromamba") or shutil.which("conda")
    if not conda or os.geteuid() == 0:
        raise RuntimeError("this needs micromamba or conda, and a user other than root")
    path = system_programs(folder / "bare", f"{BUILD_TOOLS}|{TOOLCHAINS}")
    if not shutil.which(Path(conda).name, path=path):
        Path(path, Path(conda).name).symlink_to(conda)
    clone = folder / "clone"
    run("git", "clone", ROOT, clone, cwd=folder)
    run("scripts/study", "quick", cwd=clone, env=os.environ | {"PATH": path})
    require_report(clone / "reports/latest")
    command = install_and_move(clone / ".conda/bin/cmake", clone, folder)
    shutil.rmtree(clone)
    return command, system_programs(folder / "path", r"ninja|python.*")


ROUTES: dict[str, Callable[[Path], tuple[Path, str]]] = {
    "prefix": from_prefix,
    "deb": from_deb,
    "wheel": from_wheel,
    "git": from_git,
    "conda": from_conda,
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("routes", nargs="+", choices=ROUTES)
    status = 0
    for route in parser.parse_args().routes:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                start = time.monotonic()
                command, path = ROUTES[route](Path(scratch))
                installed = time.monotonic()
                use(command, Path(scratch), path, ("--matrix", "quick"))
                used = time.monotonic() - installed
                print(f"{route}: installed in {installed - start:.0f} s, and used in {used:.0f} s")
            except (RuntimeError, OSError) as error:
                print(f"{route}: {error}")
                status = 1
    return status


if __name__ == "__main__":
    raise SystemExit(main())
