"""One build, which FetchContent makes from a git URL, serves all of these.

It is configured, linked, installed and packed for real, but its objects are copies of those of the
build under test.
"""

import json
import re
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = (
    "CMakeLists.txt LICENSE cmake docs driver examples host_ref kernels schemas scripts support "
    "variants"
)

USER = """
add_compile_options(-freciprocal-math)
set(FPMATRIX_CMAKE_ARGS {settings})
add_custom_target(problems)
add_library(fmt::fmt INTERFACE IMPORTED)
include(FetchContent)
FetchContent_Declare(fpmatrix GIT_REPOSITORY "{url}" GIT_TAG main)
FetchContent_MakeAvailable(fpmatrix)
fpmatrix_add(heat)
"""

# Runs in place of the compiler. {tested} is the folder of the build under test.
COPY_OBJECT = """#!/bin/bash
while (($#)); do
  [[ $1 == -o ]] && object=$2
  [[ $1 == -MF ]] && dependencies=$2
  shift
done
echo "$object:" >"$dependencies"
exec cp {tested}/"$object" "$object"
"""


def settings_that_reuse_objects(tested, launcher):
    launcher.write_text(COPY_OBJECT.format(tested=shlex.quote(str(tested))))
    launcher.chmod(0o755)
    names = r"CMAKE_(?:BUILD_TYPE|UNITY_BUILD\w*|CXX_COMPILER|CXX_FLAGS_\w+)"
    same = re.findall(rf"^({names}):\w+=(.*)", (tested / "CMakeCache.txt").read_text(), re.M)
    return " ".join(
        f'"-D{name}={value}"' for name, value in [*same, ("CMAKE_CXX_COMPILER_LAUNCHER", launcher)]
    )


@pytest.fixture(scope="module")
def made(run, fpmatrix_path, project_at, tmp_path_factory):
    """What is left once the repository, its clone and the build have been deleted."""
    doomed, kept = tmp_path_factory.mktemp("doomed"), tmp_path_factory.mktemp("kept")
    origin = doomed / "origin"
    origin.mkdir()
    run("cp", "-r", *SHIPPED.split(), origin, cwd=ROOT)
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Release"]):
        run(*git, *words)

    settings = settings_that_reuse_objects(fpmatrix_path.parents[1], doomed / "copy-object")
    user = project_at(doomed / "user", USER.format(url=origin.as_uri(), settings=settings))
    build = doomed / "build"
    run("cmake", "-S", user, "-B", build, "-G", "Ninja", "-DCMAKE_CXX_FLAGS=-ffast-math")
    run("cmake", "--build", build, "--target", "heat-fpmatrix-record")
    run("cmake", "--install", build, "--prefix", kept / "user")
    inner = build / "_deps/fpmatrix-build/build"
    run("cmake", "--install", inner, "--prefix", kept / "git")
    run("cpack", "-B", kept, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip", cwd=inner)
    facts = SimpleNamespace(
        folder=kept,
        gate=run("ctest", "--test-dir", build, "--verbose"),
        cache=(build / "CMakeCache.txt").read_text(),
        targets=run("ninja", "-C", build, "-t", "targets", "all"),
        user_commands=run("ninja", "-C", build, "-t", "commands", "heat"),
        own_commands=run("ninja", "-C", inner, "-t", "commands", "fpmatrix"),
    )
    shutil.rmtree(doomed)
    shutil.rmtree(kept / "_CPack_Packages")
    return facts


def test_fetch_content_gives_the_gate(made):
    assert "the project's build: 6 numbers, as recorded" in made.gate


def test_a_subproject_and_its_user_leave_each_other_alone(made):
    assert not re.findall(r"^(?:FPMATRIX_|CPACK_|MPFR_|CLI11_|fmt_)\w*", made.cache, re.M)
    assert not re.findall(r"^(?:study-\w+|package|fpmatrix):", made.targets, re.M)
    assert not (made.folder / "user").exists()
    assert "-ffp-contract" not in made.user_commands and "-Wall" not in made.user_commands
    assert not {"-freciprocal-math", "-ffast-math"} & set(made.own_commands.split())


def test_the_deb_asks_for_what_it_runs_and_links(made, run):
    (deb,) = made.folder.glob("fpmatrix_*.deb")
    depends = {entry.split()[0] for entry in run("dpkg-deb", "-f", deb, "Depends").split(",")}
    modules = {"python3-jinja2", "python3-matplotlib", "python3-pygments"}
    assert depends >= {"g++", "binutils", "ninja-build", "libc6", "libmpfr6", *modules}


def files_in(prefix):
    return {
        path.relative_to(prefix) for path in prefix.rglob("*") if "__pycache__" not in path.parts
    }


@pytest.mark.parametrize("way", ["deb", "git"])
def test_an_installation_studies_reports_and_explains_by_itself(made, run, way, tmp_path):
    prefix = made.folder / "git"
    if way == "deb":
        run("dpkg", "-x", *made.folder.glob("*.deb"), tmp_path / "un packed")
        prefix = tmp_path / "un packed/usr"
    assert not any(path.is_symlink() for path in prefix.rglob("*"))
    command = prefix / "bin/fpmatrix"
    kernel = ["--kernel", "cube", "--precision", "f64", "--variant", "gcc,opt=O2,fpmath=x87"]
    run(command, "study", *kernel, "-o", "out", cwd=tmp_path)
    assert "Excess precision in cube f64 (confirmed)" in (tmp_path / "out/report.md").read_text()
    assert (tmp_path / "out/report.html").stat().st_size > 10_000

    shutil.copy(prefix / "share/doc/fpmatrix/examples/program/tiles.c", tmp_path)
    builds = ["--a", "gcc -O2", "--b", "gcc -O2 -freciprocal-math"]
    answer = run(command, "explain", "tiles.c", *builds, "--json", status=1, cwd=tmp_path)
    (cause,) = json.loads(answer)["causes"]
    assert [(line["line"], line["confirmed"]) for line in cause["lines"]] == [(6, True)]


def test_the_tarball_holds_the_installation(made, run, tmp_path):
    run("tar", "-xf", *made.folder.glob("*.tar.gz"), "--strip-components=1", cwd=tmp_path)
    assert files_in(tmp_path) == files_in(made.folder / "git")
    assert run(tmp_path / "bin/fpmatrix", "--version").startswith("fpmatrix ")
