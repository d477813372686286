"""A second study in one folder gives what a first would, whatever has changed in between."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from cluster.small_study import KERNEL, script, substance

SMALL = ["--precision", "f32", "--size", "64"]
SOLVER = """\
#include <stdio.h>
#include "divisor.hpp"
int main(void) {
  double x;
  if (fscanf(fopen("input.dat", "r"), "%lf", &x) != 1) return 1;
  printf("%a\\n", x / (DIVISOR + MORE));
}
"""


@pytest.fixture(autouse=True)
def sources(tmp_path):
    (tmp_path / "thirds.hpp").write_text(KERNEL)
    (tmp_path / "solver.c").write_text(SOLVER)
    (tmp_path / "divisor.hpp").write_text("#ifndef DIVISOR\n#define DIVISOR 49\n#endif\n")
    (tmp_path / "input.dat").write_text("49")
    wrap_compiler(tmp_path, "")


def bits(results):
    found = [result for case in results["cases"] for result in case["results"]]
    return [result.get("output_digest", result["id"]) for result in found]


def wrap_compiler(folder, flags):
    for name in ("gcc", "g++"):
        (folder / f"my-{name}").write_text(f'#!/bin/sh\nexec {name} "$@" {flags}\n')
        (folder / f"my-{name}").chmod(0o755)


def change_header(folder):
    (folder / "divisor.hpp").write_text("#define DIVISOR 64\n")


def restore_older_header(folder):
    change_header(folder)
    os.utime(folder / "divisor.hpp", (1e9, 1e9))


def change_compiler(folder):
    wrap_compiler(folder, "-DDIVISOR=7")


def change_data(folder):
    (folder / "input.dat").write_text("50")


def unchanged_then_changed(study, folder, options, change):
    """`change` edits files, or is a list of further options."""
    options = [*options, "--compiler", "./my-g++", "--variant", "gcc,opt=O1,reciprocal-math=on"]
    first, again = study(*options), study(*options)
    assert first["findings"] and again["study"]["compiles"] == 0
    assert substance(again) == substance(first)
    options += change if isinstance(change, list) else change(folder) or []
    changed = study(*options)
    assert bits(changed) != bits(first)
    assert substance(changed) == substance(study(*options, out="fresh"))


@pytest.mark.parametrize(
    "change",
    [
        change_header,
        restore_older_header,
        change_compiler,
        ["--variant", "gcc,fpmath=x87"],
        ["--seed", "2"],
    ],
    ids=["header", "older header", "compiler", "flag", "input"],
)
def test_a_kernel_study_notices(study, tmp_path, change):
    unchanged_then_changed(study, tmp_path, ["thirds.hpp", *SMALL], change)


@pytest.mark.parametrize(
    "change",
    [change_header, restore_older_header, change_compiler, ["-D", "MORE=1"], change_data],
    ids=["header", "older header", "compiler", "flag", "input"],
)
def test_a_program_study_notices(study, tmp_path, change):
    unchanged_then_changed(study, tmp_path, ["solver.c", "-D", "MORE=0"], change)


@pytest.mark.parametrize("subject", [["thirds.hpp", *SMALL], ["solver.c", "-DMORE=0"]])
def test_a_loaded_module_is_noticed(study, tmp_path, monkeypatch, subject):
    (tmp_path / "divisor.hpp").write_text("#include <site.h>\n")
    for divisor in (49, 7):
        (tmp_path / f"module{divisor}").mkdir()
        (tmp_path / f"module{divisor}/site.h").write_text(f"#define DIVISOR {divisor}\n")
    monkeypatch.setenv("CPATH", str(tmp_path / "module49"))

    def load_another(folder):
        monkeypatch.setenv("CPATH", str(folder / "module7"))

    unchanged_then_changed(study, tmp_path, subject, load_another)


def test_another_cpu_runs_everything_again_and_compiles_nothing(study, fpmatrix_path):
    if not shutil.which("qemu-x86_64") or b"__asan_init" in fpmatrix_path.read_bytes():
        pytest.skip("needs qemu-user, and a build without AddressSanitizer")
    options = ["thirds.hpp", *SMALL, "--variant", "gcc,isa=avx2", "--launcher", "qemu-x86_64"]

    def on(cpu):
        results = study(*options, env=os.environ | {"QEMU_CPU": cpu})
        return results["variants"][-1]["status"], results["study"]["compiles"]

    assert on("Haswell")[0] == "ran"
    assert on("Nehalem") == ("built", 0)


def test_an_edited_built_in_kernel_is_all_that_is_compiled_again(prefix, tmp_path):
    copy = shutil.copytree(prefix, tmp_path / "copy", symlinks=True)
    variants = ["--variant", "gcc,fpmath=x87"]
    variants += ["--variant", "nvcc,fmad=on"] if shutil.which("nvcc") else []

    def study(out):
        command = [copy / "bin/fpmatrix", "study", "--kernel", "cube,saxpy,horner", "-o", out]
        said = subprocess.run(
            [*command, *SMALL, *variants, "--no-report"],
            capture_output=True,
            text=True,
            check=True,
            env=os.environ | {"FPMATRIX_PYTHON": sys.executable},
        )
        return json.loads((out / "results.json").read_text()), said.stderr

    out = tmp_path / "out"
    first, _ = study(out)
    assert "nothing has changed" in study(out)[1]
    earlier = set(out.glob("work/*.cpp"))
    kernel = copy / "share/fpmatrix/kernels/cube.hpp"
    kernel.write_text(kernel.read_text().replace("= a[i] +", "= T(2) * a[i] +"))
    edited, _ = study(out)
    new_sources = [path.read_text() for path in set(out.glob("work/*.cpp")) - earlier]
    assert any("Kernel_cube::run" in text for text in new_sources)
    assert not any("Kernel_saxpy::run" in text for text in new_sources)
    assert bits(edited) != bits(first)
    assert substance(edited) == substance(study(tmp_path / "fresh")[0])


def test_remembered_charts_are_those_that_would_be_drawn(fpmatrix, tmp_path):
    command = ["study", "thirds.hpp", "--kernel", "cube", *SMALL, "--variant", "gcc,fpmath=x87"]

    def charts():
        fpmatrix(*command, "-o", "out", cwd=tmp_path)
        return set(json.loads((tmp_path / "out/work/charts.json").read_text()))

    first = charts()
    change_header(tmp_path)
    assert len(first) == 2 and len(first & charts()) == 1
    fpmatrix("report", "out", "-o", "afresh", cwd=tmp_path)
    pages = [(tmp_path / name / "report.html").read_text() for name in ("out", "afresh")]
    assert pages[0] == pages[1]


def test_a_rebuilt_static_library_is_linked(study, tmp_path):
    (tmp_path / "divisor.hpp").write_text("double part(void);\n#define DIVISOR part()\n")

    def printed(value):
        (tmp_path / "part.c").write_text(f"double part(void) {{ return {value}; }}\n")
        make = "gcc -c part.c && ar rc libpart.a part.o"
        subprocess.run(make, shell=True, cwd=tmp_path, check=True)
        return bits(study("solver.c", "-DMORE=0", "-L.", "-lpart", "--variant", "gcc"))

    assert printed(1) != printed(2)


def test_a_fortran_include_is_noticed(study, tmp_path):
    if not shutil.which("gfortran"):
        pytest.skip("gfortran is not installed")
    (tmp_path / "main.f90").write_text("INCLUDE 'outer.inc'\nprint *, n\nend\n")
    (tmp_path / "outer.inc").write_text('include "inner.inc"\n')

    def printed(value):
        (tmp_path / "inner.inc").write_text(f"integer, parameter :: n = {value}\n")
        return bits(study("main.f90", "--variant", "gcc"))

    assert printed(1) != printed(2)


def test_a_cmake_project_follows_the_environment(study, tmp_path):
    project = "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_executable(p solver.c)\n"
    (tmp_path / "CMakeLists.txt").write_text(project)

    def printed(more):
        return bits(study(".", "--variant", "gcc", env=os.environ | {"CFLAGS": f"-DMORE={more}"}))

    assert printed(0) != printed(1)


def test_a_failed_disassembly_is_tried_again(study, tmp_path):
    objdump = shutil.which("objdump")
    script(tmp_path / "objdump", f'[ -e {tmp_path}/mended ] && exec {objdump} "$@"')
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}

    def listings():
        return study("thirds.hpp", *SMALL, "--variant", "gcc", env=env)["variants"][0]["listings"]

    assert not listings()
    (tmp_path / "mended").touch()
    assert listings()


def test_a_mended_kernel_no_longer_fails_the_others(prefix, tmp_path):
    copy = shutil.copytree(prefix, tmp_path / "copy", symlinks=True)
    kernel = copy / "share/fpmatrix/kernels/cube.hpp"
    sound = kernel.read_text()

    def statuses(text):
        kernel.write_text(text)
        command = [copy / "bin/fpmatrix", "study", "--kernel", "cube,saxpy", "--no-report", *SMALL]
        command += ["--variant", "gcc,opt=O2", "-o", tmp_path / "out"]
        subprocess.run(command, capture_output=True, check=False)
        results = json.loads((tmp_path / "out/results.json").read_text())
        return {variant["status"] for variant in results["variants"]}

    assert "failed" in statuses(sound + "#ifdef __OPTIMIZE__\n#error broken\n#endif\n")
    assert statuses(sound) == {"ran"}


@pytest.mark.parametrize("change", ["new header", "link to a file", "link to a folder"])
def test_another_header_under_the_same_name_is_noticed(study, tmp_path, change):
    (tmp_path / "divisor.hpp").write_text("#include <site/value.h>\n")
    for divisor in (49, 64):
        header = tmp_path / f"v{divisor}/site/value.h"
        header.parent.mkdir(parents=True)
        header.write_text(f"#define DIVISOR {divisor}\n")
        os.utime(header, (1e9, 1e9))
    (tmp_path / "first/site").mkdir(parents=True)
    (tmp_path / "second").symlink_to("v49")
    own = tmp_path / "first/site/value.h"
    if change == "link to a file":
        own.symlink_to("../../v49/site/value.h")
    options = ["solver.c", "-DMORE=0", "-I", "first", "-I", "second", "--variant", "gcc,opt=O1"]
    before = bits(study(*options))
    link = tmp_path / "second" if change == "link to a folder" else own
    link.unlink(missing_ok=True)
    link.symlink_to("v64" if change == "link to a folder" else "../../v64/site/value.h")
    assert bits(study(*options)) != before
