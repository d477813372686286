"""Newer compilers, and two versions of one."""

import json
import os
import shutil

import pytest
from explain.answers import blame, needs_fma, program
from toolchains.samples import DOT, FORTRAN, QUOTIENT


@needs_fma
def test_a_default_that_changed_is_named_with_its_fix(write, explain, marked, gcc16):
    write(main_c=DOT)
    answer = explain("main.c", a="gcc -O2 -mfma", b=f"{gcc16}/gcc -O2 -mfma")
    if answer["verdict"] == "identical":
        pytest.skip("this system's gcc does not fuse the sum either")
    assert blame(answer) == {"fma-contraction": marked()}
    assert "gcc 16 uses --param=avoid-fma-max-bits=256" in answer["causes"][0]["version_change"]
    assert "--param=avoid-fma-max-bits=0" in answer["fix"]["flags"]


def test_a_flag_that_is_new_in_gcc(write, explain, marked, gcc16):
    write(main_c="bool is_new_dialect = true;\n" + QUOTIENT)
    answer = explain("main.c", a=f"{gcc16}/gcc -O2", b=f"{gcc16}/gcc -O2 -fcx-method=limited-range")
    assert blame(answer) == {"complex-range": marked()}


def study(fpmatrix, folder, *arguments, **options):
    fpmatrix("study", "--no-report", "-o", folder, *arguments, **options)
    return json.loads((folder / "results.json").read_text())


@needs_fma
def test_a_study_takes_the_compiler_that_conda_announces(fpmatrix, tmp_path, gcc16):
    environment = os.environ | {"CXX": str(gcc16 / "x86_64-conda-linux-gnu-g++")}
    variant = ["--variant", "gcc,opt=O2,isa=avx2,defaults=own"]
    document = study(fpmatrix, tmp_path, "--kernel", "cube", *variant, env=environment)
    assert {(x["toolchain"], x["status"]) for x in document["variants"]} == {("gcc-16", "ran")}
    finding = document["findings"][0]
    assert (finding["mechanisms"], finding["status"]) == (["fma-contraction"], "confirmed")
    assert finding["experiments"][0]["lines"]


def test_a_study_in_which_nothing_runs_is_an_error(write, fpmatrix, tmp_path):
    refusing = 'case "$*" in *.exe*) echo no linker >&2; exit 1;; esac\nexec /usr/bin/g++ "$@"'
    write({"g++": f"#!/bin/sh\n{refusing}\n", "ld.gold": "#!/bin/sh\nexit 1\n"})
    for name in ("g++", "ld.gold"):
        (tmp_path / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    words = ["study", "--kernel", "sum", "--variant", "gcc", "-o", tmp_path / "out"]
    assert "no variant ran" in fpmatrix(*words, status=2, env=environment).stderr


@pytest.mark.skipif(not shutil.which("nvcc"), reason="no nvcc")
def test_nvcc_takes_an_older_host_compiler(fpmatrix, tmp_path, gcc16):
    environment = os.environ | {"PATH": f"{gcc16}:{os.environ['PATH']}"}
    words = ["--kernel", "saxpy", "--precision", "f32", "--variant", "nvcc"]
    document = study(fpmatrix, tmp_path, *words, env=environment)
    assert document["variants"][1]["status"] in ("ran", "built")


def test_clang_s_strict_build_has_the_full_complex_range(write, explain, marked, optional):
    write(main_c=QUOTIENT)
    answer = explain("main.c", a=None, b=f"{optional('clang20/clang')} -O2 -ffast-math")
    assert blame(answer) == {"complex-range": marked()}


def test_a_flag_whose_meaning_changed(write, explain, optional):
    write(main_c="#include <math.h>\n" + program('printf("%d", !isnan(strtod("nan", 0)));'))
    old, new = optional("clang-14"), optional("clang20/clang")
    answer = explain("main.c", a=f"{old} -O2 -ffp-model=fast", b=f"{new} -O2 -ffp-model=fast")
    assert list(blame(answer)) == ["finite-math"]
    assert "clang 20 uses -fhonor-nans" in answer["causes"][0]["version_change"]


@pytest.mark.parametrize(
    ("line", "mechanism"),
    [("x / 49 == 1", "reciprocal"), ("x * 1e-300 * tiny > 0", "flush-to-zero")],
)
def test_intel_s_defaults(write, explain, marked, optional, line, mechanism):
    write(main_c=program(f'printf("%d", {line}); // here', top="volatile double tiny = 1e-15;"))
    answer = explain("main.c", a="gcc -O2", b=optional("icx/icx"))
    assert (answer["verdict"], blame(answer)) == ("explained", {mechanism: marked()})


@needs_fma
def test_flang(write, explain, marked, optional):
    write(main_f90=FORTRAN)
    flang = optional("flang-new-19")
    answer = explain("main.f90", a=f"{flang} -O2", b=f"{flang} -O2 -march=haswell")
    assert blame(answer) == {"fma-contraction": marked()}
    assert answer["fix"]["flags"] == ["-ffp-contract=off"]


def test_a_projects_module_files_are_not_given_to_another_compiler(fpmatrix, tmp_path, optional):
    flang = optional("flang-new-19")
    (tmp_path / "rates.f90").write_text("module rates\ninteger, parameter :: n = 3\nend\n")
    (tmp_path / "main.f90").write_text("use rates\nprint '(i0)', n\nend\n")
    build = ["--build", "$FC -c rates.f90 && $FC -c main.f90 && $FC main.o rates.o -o app"]
    sides = ["--a", "gfortran -O2", "--b", f"{flang} -O2"]
    done = fpmatrix("explain", *build, "--run", "./app", *sides, "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["verdict"] == "identical"


def test_hip_is_read_and_shown_as_not_run(fpmatrix, tmp_path, optional):
    optional("hipcc")
    document = study(fpmatrix, tmp_path, "--kernel", "saxpy", "--variant", "hip,fmad=on")
    assert {x["status"] for x in document["variants"] if x["compiler"] == "hip"} == {"built"}
    assert document["static_findings"][0]["mechanisms"] == ["fma-contraction"]
    shown = fpmatrix("diff", tmp_path, "saxpy", "hip", "hip,fmad=on").stdout
    assert "was not run" in shown and "+ v_fmac_f32" in shown
