"""One build, which FetchContent makes from a git URL, serves all of these.

It is configured, linked, installed and packed for real, but its objects are copies of those of the
build under test.
"""

import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest
from installations import system_programs, use

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = (
    "CMakeLists.txt CMakePresets.json LICENSE README.md pyproject.toml cmake docs driver examples "
    "host_ref kernels schemas scripts support variants"
)

STUDY = ("--kernel", "cube", "--precision", "f64", "--variant", "gcc,opt=O2,fpmath=x87")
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
    return [f"{name}={value}" for name, value in [*same, ("CMAKE_CXX_COMPILER_LAUNCHER", launcher)]]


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
    options = " ".join(f'"-D{setting}"' for setting in settings)
    user = project_at(doomed / "user", USER.format(url=origin.as_uri(), settings=options))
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
    wheel = [sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "-w", kept]
    wheel += [f"--config-settings=cmake.define.{setting}" for setting in settings]
    run(*wheel, f"--config-settings=build-dir={inner}", build / "_deps/fpmatrix-src")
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


def test_the_deb_studies_reports_and_explains(made, run, tmp_path):
    run("dpkg", "-x", *made.folder.glob("*.deb"), tmp_path / "un packed")
    prefix = tmp_path / "un packed/usr"
    assert not any(path.is_symlink() for path in prefix.rglob("*"))
    assert not (prefix / "lib").exists()
    # This stands for the python3 that the package depends on.
    (prefix / "bin/python3").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    (prefix / "bin/python3").chmod(0o755)
    use(prefix / "bin/fpmatrix", tmp_path, "/usr/bin", STUDY)


def test_the_wheel_uses_its_environment_s_python_and_tools(made, run, tmp_path):
    (wheel,) = made.folder.glob("fpmatrix-*-py3-none-linux_*.whl")
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python3"]
    run(*pip, "install", "--no-deps", "--no-index", wheel)
    (metadata,) = venv.glob("lib/*/site-packages/fpmatrix-*/METADATA")
    needs = set(re.findall(r"^Requires-Dist: (\w+)", metadata.read_text(), re.M))
    assert needs >= {"matplotlib", "jinja2", "pygments", "ninja", "cmake", "libclang"}

    # These stand for the dependencies that pip would download, and for the link that pipx makes.
    folders = [sysconfig.get_path("purelib"), *(path for path in sys.path if "-packages" in path)]
    (metadata.parents[1] / "dependencies.pth").write_text("\n".join(folders))
    for tool in ("ninja", "cmake"):
        (venv / "bin" / tool).symlink_to(shutil.which(tool))
    (tmp_path / "fpmatrix").symlink_to(venv / "bin/fpmatrix")
    path = system_programs(tmp_path / "path", "ninja|cmake|python.*")
    use(tmp_path / "fpmatrix", tmp_path, path, STUDY)


def test_the_tarball_holds_the_installation(made, run, tmp_path):
    run("tar", "-xf", *made.folder.glob("*.tar.gz"), "--strip-components=1", cwd=tmp_path)
    unbundled = {path for path in files_in(made.folder / "git") if path.parts[0] != "lib"}
    assert files_in(tmp_path) == unbundled
    assert run(tmp_path / "bin/fpmatrix", "--version").startswith("fpmatrix ")
