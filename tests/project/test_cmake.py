import json
import shutil
import subprocess

import pytest
from explain.answers import blame
from project.samples import BLAME, MAKER, SOURCES, cmake_lists

APP = (".", "--target", "app")


@pytest.fixture
def project(write):
    def write_project(*more, **options):
        write({**SOURCES, **MAKER, "CMakeLists.txt": cmake_lists(*more, **options)})

    return write_project


@pytest.mark.parametrize("kind", ["STATIC", "SHARED"])
def test_a_line_in_a_library_with_a_generated_header(project, explain, kind):
    project(kind=kind)
    answer = explain(*APP)
    assert blame(answer) == BLAME
    assert answer["causes"][0]["fix"]["patch"].startswith("--- a/lib/share.c")


def test_the_flags_under_study_win_over_the_projects(project, explain):
    project("target_compile_options(parts PRIVATE -O0 -fno-reciprocal-math -Werror -fipa-pta)")
    assert blame(explain(*APP, a="gcc -O2", b="clang -O2 -freciprocal-math")) == BLAME


def test_a_flag_that_one_side_names_is_taken_out_of_the_project(project, explain):
    project("target_compile_options(parts PRIVATE -ffast-math)")
    answer = explain(*APP, b="gcc -O2 -ffast-math")
    assert blame(answer) == BLAME
    assert "only one side names -ffast-math" in answer["notes"][0]


def test_with_no_builds_named_one_files_own_flag_is_found(project, explain):
    project("set_source_files_properties(lib/share.c PROPERTIES COMPILE_OPTIONS -Ofast)")
    answer = explain(*APP, a=None, b=None)
    assert blame(answer) == BLAME
    assert answer["causes"][0]["flags"] == ["-freciprocal-math"]


def test_options_and_a_build_folders_cache_configure_it(project, explain, tmp_path):
    project()
    assert explain(*APP, "--cmake-option=-DDIVISOR=64")["verdict"] == "identical"
    subprocess.run(["cmake", "-B", "b", "-DDIVISOR=64"], cwd=tmp_path, check=True)
    assert explain("b", "--target", "app")["verdict"] == "identical"


def test_a_study_replaces_the_projects_flags_and_rebuilds_only_what_changed(
    project, fpmatrix, check_schema, tmp_path
):
    project("add_compile_options(-ffast-math)", "target_compile_options(parts PRIVATE -Ofast)")

    def study():
        variants = ("--variant", "gcc,opt=O2", "--variant", "gcc,opt=O2,reciprocal-math=on")
        result = fpmatrix("study", *APP, *variants, "--no-report", "-o", "out", cwd=tmp_path)
        assert "take the place of the project's own -Ofast" in result.stderr
        return json.loads((tmp_path / "out/results.json").read_text())

    first = study()
    check_schema(first, "results")
    (finding,) = first["findings"]
    assert (finding["kernel"], finding["status"]) == ("app", "confirmed")
    assert blame(finding["explanation"]) == BLAME
    assert "--target app" in finding["reproduce"]
    assert study()["study"]["compiles"] < first["study"]["compiles"] / 2


def test_odd_paths_and_arguments_stay_text(write, explain, tmp_path):
    folder = "it's $HOME é"
    files = {**SOURCES, **MAKER, "CMakeLists.txt": cmake_lists(kind="SHARED")}
    write({f"{folder}/{name}": text for name, text in files.items()})
    answer = explain(folder, "--target", "app", "--", "49 $(false) 'x'")
    assert blame(answer) == {"reciprocal": [f"{folder}/lib/share.c:3"]}


@pytest.mark.skipif(not shutil.which("gfortran"), reason="gfortran is not installed")
def test_each_language_gets_its_own_compiler(write, explain):
    write(
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(mix C CXX Fortran)\n"
            "add_executable(mix main.cpp class.c use.f90 units.f90)\n",
            "units.f90": "module units\n  real(8), parameter :: week = 49\nend module\n",
            "use.f90": "real(8) function part(x) bind(c)\n  use units\n  real(8), value :: x\n"
            "  part = x / week\nend function\n",
            "class.c": "double class = 49;\ndouble given(void) { return class; }\n",
            "main.cpp": '#include <stdio.h>\nextern "C" double part(double), given();\n'
            'int main() { printf("%a\\n", *new double(part(given()))); }\n',
        }
    )
    (cause,) = explain(".", a="g++ -O2 -std=c++17", b="g++ -O2 -freciprocal-math")["causes"]
    assert (cause["mechanism"], cause["files"]) == ("reciprocal", ["use.f90"])
    assert [line["line"] for line in cause["lines"]] == [4]


@pytest.mark.parametrize(
    ("more", "arguments", "message"),
    [
        ("", (".",), "name one with --target: app, maker"),
        ("", (".", "--target", "ap"), "unknown executable target 'ap'"),
        ('message(FATAL_ERROR "no mesh library")', APP, "no mesh library"),
        ("target_link_libraries(maker absent)", APP, "-labsent"),
        ("target_compile_definitions(parts PRIVATE x=)", APP, "share.c -o"),
        ("", (*APP, "-DX=1"), "--cmake-option sets a CMake variable"),
        ("", (".", "main.c"), "name one project and nothing beside it"),
        ("", ("main.c", "--target", "app"), "--target needs a CMake project"),
    ],
)
def test_trouble_names_its_cause(project, fpmatrix, tmp_path, more, arguments, message):
    project(more)
    assert message in fpmatrix("explain", *arguments, "--b", "gcc", status=2, cwd=tmp_path).stderr
