"""Lists what an installation must copy from a virtual environment in order to write reports.

It takes the environment's folder. It prints the interpreter, its name such as python3.11, and then
each file or folder to copy. It fails if this Python cannot write reports.
"""

import re
import sys
from importlib import metadata
from pathlib import Path

PACKAGES = ("matplotlib", "jinja2", "pygments")


def with_dependencies(names: tuple[str, ...]) -> list[metadata.Distribution]:
    found = {name: metadata.distribution(name) for name in names}
    waiting = list(found.values())
    while waiting:
        for requirement in waiting.pop().requires or []:
            name = re.split(r"[^\w.-]", requirement)[0].lower()
            if name in found or re.search(r"\bextra\s*==", requirement):
                continue
            # One that is not installed is for another platform or version of Python.
            for distribution in metadata.distributions(name=name):
                found[name] = distribution
                waiting.append(distribution)
                break
    return list(found.values())


def top_entries(distribution: metadata.Distribution) -> set[Path]:
    names = {file.parts[0] for file in distribution.files or []} - {"..", "__pycache__"}
    return {Path(str(distribution.locate_file(name))).resolve() for name in names}


def main() -> None:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("Python 3.11 or later is needed")
    environment = Path(sys.argv[1]).resolve()
    distributions = with_dependencies(PACKAGES)
    is_own = Path(sys.prefix).resolve() == environment
    print(Path(sys.executable).resolve() if is_own else sys.executable)
    print(f"python{sys.version_info.major}.{sys.version_info.minor}")
    for distribution in distributions:
        # What apt or conda has installed depends on their libraries, and stays where it is.
        if is_own and (distribution.read_text("INSTALLER") or "").strip() in ("pip", "uv"):
            for entry in sorted(filter(Path.exists, top_entries(distribution))):
                print(entry)


if __name__ == "__main__":
    main()
