"""What the tests of `explain` share."""

import shutil
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).resolve().parent / "programs"

HAS_GPU = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"]).returncode == 0
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="no GPU")
needs_fma = pytest.mark.skipif(
    " fma " not in Path("/proc/cpuinfo").read_text(), reason="this CPU has no FMA"
)


def program(*body, top=""):
    """A C program whose `body` starts on line 6. Dividing x by 49 shows -freciprocal-math."""
    head = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n"
    main = f"volatile double x = 49; {top}\nint main(int argc, char **argv) {{\n"
    return head + main + "\n".join(body) + "\nreturn 0;\n}\n"


def blame(answer):
    """Each cause's mechanism, with its confirmed lines."""
    return {
        cause["mechanism"]: [f"{x['file']}:{x['line']}" for x in cause["lines"] if x["confirmed"]]
        for cause in answer["causes"]
    }
