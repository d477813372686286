"""Command lines are read as the compilers read them."""

import json
import re
import shutil
import subprocess

import pytest
from explain.answers import blame, needs_fma
from explain_check import ROOT
from toolchains.conftest import COMPILERS
from toolchains.samples import FUSED, QUOTIENT

# How each family lists an option whose value is the next word.
LISTS = {
    "gcc": ("--help", r"^  (-\S+) <"),
    "clang": ("--help-hidden", r"^  (-[\w+-]+) <"),
    "icx": ("--help-hidden", r"^  (-[\w+-]+) <"),
    "nvcc": ("--help", r"^(--[\w-]+) [<{].*\((-[\w-]+)\)|^(--[\w-]+) \{.*\((-[\w-]+)\)"),
}
INSTALLED = [
    (family, path)
    for family in LISTS
    for path in (shutil.which(family), *sorted(COMPILERS.glob(f"*/bin/{family}")))
    if path
]


def options_with_values(name):
    data = json.loads((ROOT / f"variants/compilers/{name}.json").read_text())
    known = options_with_values(data["extends"]) if "extends" in data else set()
    for option, row in data.get("options", {}).items():
        if "value" in row or option in known:
            known |= {option, *row.get("spellings", ())}
    return known.union(*data.get("other_options", {}).values())


@pytest.mark.parametrize(("family", "path"), INSTALLED, ids=str)
def test_the_tables_have_every_option_that_takes_a_value(family, path):
    flag, pattern = LISTS[family]
    text = subprocess.run([path, flag], capture_output=True, text=True).stdout
    listed = {x for match in re.finditer(pattern, text, re.M) for x in match.groups() if x}
    assert len(listed) > 4
    # -G takes a value only on MIPS and Hexagon.
    assert listed - options_with_values(family) <= {"-G"}


@pytest.fixture
def database(write, explain, tmp_path):
    def run(command):
        entry = {"directory": str(tmp_path), "file": "main.c", "command": command}
        write({"compile_commands.json": json.dumps([entry])}, main_c=FUSED)
        return explain("compile_commands.json", a=None, b=None)

    return run


@needs_fma
@pytest.mark.parametrize("flags", ["-B /usr/bin -O2 -mfma", "@outer.rsp", "-O2 -gz -mfma"])
def test_no_flag_is_lost(write, database, marked, flags):
    write(outer_rsp="-O2 @inner.rsp", inner_rsp="-mfma")
    answer = database(f"gcc {flags} -c main.c -o main.o")
    assert blame(answer) == {"fma-contraction": marked()}
    assert answer["causes"][0]["instructions"]["hunks"]


def test_response_files_in_a_circle_are_refused(write, fpmatrix, tmp_path):
    write(main_c=FUSED, flags_rsp="@flags.rsp")
    result = fpmatrix("explain", "main.c", "--b", "gcc @flags.rsp", status=2, cwd=tmp_path)
    assert "includes itself" in result.stderr


@needs_fma
def test_a_linter_in_cmake_s_command(write, explain, marked):
    lists = """cmake_minimum_required(VERSION 3.20)
project(p C)
set(CMAKE_C_CLANG_TIDY true)
add_executable(app main.c)
target_compile_options(app PRIVATE -O2 -mfma)"""
    write({"CMakeLists.txt": lists}, main_c=FUSED)
    assert blame(explain(".", a=None, b=None)) == {"fma-contraction": marked()}


def test_a_flag_that_no_table_knows_is_probed(write, explain, marked, tmp_path):
    script = """#!/bin/bash
exec gcc "${@/-fquick-division/-fcx-limited-range}"
"""
    write({"future-gcc": script}, main_c=QUOTIENT)
    (tmp_path / "future-gcc").chmod(0o755)
    compiler = tmp_path / "future-gcc"
    answer = explain("main.c", a=f"{compiler} -O2", b=f"{compiler} -O2 -fquick-division")
    assert (answer["verdict"], blame(answer)) == ("explained", {"complex-range": marked()})
    assert answer["causes"][0]["flags"] == ["-fquick-division"]


def test_libclang_gets_the_headers_of_a_wrapper(write, explain, marked, tmp_path):
    write(
        {
            "private/limit.h": "typedef float real;",
            "mpicc": f'#!/bin/sh\nexec gcc -I{tmp_path}/private "$@"\n',
        }
    )
    write(main_c=QUOTIENT.replace("volatile float", "#include <limit.h>\nvolatile real"))
    (tmp_path / "mpicc").chmod(0o755)
    sides = {"a": f"{tmp_path}/mpicc -O2", "b": f"{tmp_path}/mpicc -O2 -fcx-limited-range"}
    assert blame(explain("main.c", **sides)) == {"complex-range": marked()}


@pytest.mark.parametrize(
    "text",
    ["np.float64(0.1)\nnp.float64(2.5)\n", "[np.float64(0.1), np.float64(2.5)]\n"],
)
def test_scalars_as_numpy_2_prints_them(write, fpmatrix, tmp_path, text):
    write(a_txt=text, b_txt="0.1\n2.5\n", c_txt="0.1\n2.75\n")
    fpmatrix("compare", "a.txt", "b.txt", cwd=tmp_path)
    assert "2.75" in fpmatrix("compare", "a.txt", "c.txt", status=1, cwd=tmp_path).stdout
