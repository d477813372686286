"""The choice of a libclang at run time."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXPLAIN = ["explain", "tiles.c", "--a", "gcc -O2", "--b", "gcc -O2 -freciprocal-math"]
EXPLAIN += ["--causes-only", "--json", "--patch", "fix.patch"]

# It gives its own version, and leaves every other function to the libclang that it is linked with.
OTHER_VERSION = """
typedef struct { const char* text; unsigned flags; } String;
String clang_getClangVersion(void) { return (String){"clang version VERSION", 0}; }
"""


@pytest.fixture(scope="module")
def installed_libclang():
    found = sorted(Path("/usr/lib").glob("llvm-*/lib/libclang.so"))
    return found[-1] if found else pytest.skip("needs libclang-dev")


@pytest.fixture
def clang_of_version(run, installed_libclang, tmp_path):
    """Makes a prefix with a bin/clang and a libclang, and returns the library."""

    def make(version):
        library = tmp_path / version / "lib/libclang.so.13"
        library.parent.mkdir(parents=True)
        (tmp_path / version / "bin").mkdir()
        (tmp_path / version / "bin/clang").touch()
        link = ["-shared", "-fPIC", "-o", library, "-Wl,--no-as-needed", installed_libclang]
        run("gcc", *link, "-xc", "-", input=OTHER_VERSION.replace("VERSION", version))
        return library

    return make


def libclang_line(fpmatrix, **environment):
    # With no compiler on PATH, doctor has nothing to probe.
    text = fpmatrix("doctor", env={"PATH": "/nonexistent", **environment}).stdout
    return " ".join(re.search(r"^.* libclang .*", text, re.M)[0].split())


def test_the_newest_that_loads_is_chosen(fpmatrix, clang_of_version):
    older, newer, broken = map(clang_of_version, ("98.2.0", "101.0.1", "102.0.0"))
    broken.write_text("not a library")
    path = ":".join(str(library.parents[1] / "bin") for library in (older, broken, newer))
    assert libclang_line(fpmatrix, PATH=path) == f"found libclang 101.0.1 {newer}"
    named = libclang_line(fpmatrix, PATH=path, FPMATRIX_LIBCLANG=str(older))
    assert named == f"found libclang 98.2.0 {older}"


def test_one_that_is_too_old_is_refused(fpmatrix, clang_of_version):
    old = clang_of_version("13.0.1")
    line = libclang_line(fpmatrix, FPMATRIX_LIBCLANG=str(old))
    assert line.startswith("missing") and f"{old} is clang version 13.0.1; install" in line


def test_a_patch_needs_a_libclang_and_any_will_do(fpmatrix, clang_of_version, tmp_path):
    shutil.copy(ROOT / "examples/program/tiles.c", tmp_path)

    def explain(library):
        environment = os.environ | {"FPMATRIX_LIBCLANG": str(library)}
        return fpmatrix(*EXPLAIN, status=1, cwd=tmp_path, env=environment)

    without = explain(tmp_path / "absent.so")
    assert "absent.so does not load" in without.stderr.splitlines()[0]
    assert json.loads(without.stdout)["causes"] and not (tmp_path / "fix.patch").exists()
    assert "libclang" not in explain(clang_of_version("99.0.0")).stderr
    assert "49.0" in (tmp_path / "fix.patch").read_text()


def test_our_declarations_agree_with_libclang_s_header(run, installed_libclang):
    ours = ROOT / "driver/intervene/source/sites/libclang_types.hpp"
    constants = re.findall(r"^  (CX\w+) = ", ours.read_text(), re.M)
    types = re.findall(r"^(?:using (CX\w+) = Opaque|struct (CX\w+) \{)", ours.read_text(), re.M)
    assert len(constants) > 50 and len(types) > 5
    values = [f"int(@{name})" for name in constants] + [f"sizeof(@{a or b})" for a, b in types]
    source = f'#include <clang-c/Index.h>\n#include "{ours}"\n' + "".join(
        f"static_assert({value.replace('@', '::')} == {value.replace('@', 'fpmatrix::sites::')});\n"
        for value in values
    )
    include = installed_libclang.parents[1] / "include"
    run("g++", "-std=c++20", "-fsyntax-only", "-I", include, "-xc++", "-", input=source)
