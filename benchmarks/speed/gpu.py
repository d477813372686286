"""Times a study's jobs for distinct CUDA variants, in one process and in a process each."""

import subprocess
import time
from pathlib import Path

from .measuring import Row, cost, named, planned

WANTED = 100
# This kernel has code that each of nvcc's flags changes.
KERNEL = """\
#include <fpmatrix/kernel.hpp>
struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    return {.about = "all", .items = size, .inputs = {{"a", size, fpmatrix::uniform(1, 2)}},
            .outputs = {{"b"}}};
  }
  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int, const T* a, T* b) {
    b[i] = a[i] * a[i] + fpmatrix::sqrt(a[i]) / fpmatrix::exp(a[i]);
  }
};
"""


def gpu(fpmatrix: Path, folder: Path) -> list[Row]:
    variants = [v for v in planned(fpmatrix, "--matrix", "full") if v[0].startswith("nvcc")]
    runnable = [variant for variant in variants if len(variant) == 2]
    if not runnable:
        return [Row("Distinct CUDA variants", "", "", "no GPU here", "at least 20×", None)]
    (folder / "all.hpp").write_text(KERNEL)
    launcher = f"sh -c 'tee -a {folder}/jobs | \"$@\"' sh"
    options = ["--precision", "f32", "--launcher", launcher, "--no-report", "-o", "out"]
    cost([fpmatrix, "study", "all.hpp", *options, *named(runnable)], folder)

    work = folder / "out/work"
    by_code: dict[bytes, str] = {}
    for job in (folder / "jobs").read_text().splitlines(keepends=True):
        program = work / job.split()[0]
        if program.suffix == ".cubin":  # Skips the baseline, which runs on the host.
            by_code.setdefault(program.read_bytes(), job)
    jobs = list(by_code.values())[:WANTED]

    def seconds(batches: list[str]) -> float:
        runner = fpmatrix.parents[1] / "libexec/fpmatrix/fpmatrix-cuda-runner"
        start = time.monotonic()
        for batch in batches:
            subprocess.run(runner, cwd=work, input=batch.encode(), capture_output=True, check=True)
        return time.monotonic() - start

    together, apart = seconds(["".join(jobs)]), seconds(jobs)
    figures = f"{together:.2f} s", f"{apart:.1f} s", f"{apart / together:.0f}× faster"
    met = apart / together >= 20
    return [Row(f"{len(jobs)} distinct CUDA variants", *figures, "at least 20×", met)]
