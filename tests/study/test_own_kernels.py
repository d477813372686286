"""A user's kernel and matrix files, good and bad, and runs that go wrong."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

SMALL = ["--precision", "f64", "--size", "256", "--no-report"]
X87 = ["--variant", "gcc,fpmath=x87", *SMALL]
SQUARE_MINUS_ONE = "out[i] = x[i] * x[i] - T(1);"


def on_host(condition, statement):
    return f"#if {condition} && !defined(FPMATRIX_REFERENCE)\n{statement}\n#endif\n"


def test_a_kernel_file_works_from_anywhere_and_an_edit_is_noticed(run_study, kernel_file, tmp_path):
    kernel = kernel_file(SQUARE_MINUS_ONE)
    before = kernel.read_bytes()
    study = run_study(tmp_path / "out put", kernel, *X87)
    finding = study.finding("my_kernel", "f64", "gcc,fpmath=x87")
    assert finding["mechanisms"] == ["excess-precision"]
    assert finding["experiments"][0]["lines"] == [{"file": str(kernel), "line": 10}]
    assert kernel.read_bytes() == before and list(kernel.parent.iterdir()) == [kernel]
    assert run_study(study.folder, kernel, *X87).data["study"]["compiles"] == 0

    assert (
        run_study(study.folder, kernel_file("out[i] = x[i] + x[i];"), *X87).data["findings"] == []
    )


def test_a_kernel_file_builds_for_the_gpu_too(run_study, kernel_file, tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not installed")
    study = run_study(
        tmp_path / "out put", kernel_file(SQUARE_MINUS_ONE), "--variant", "nvcc,fmad=on", *SMALL
    )
    (finding,) = study.data["findings"] or study.data["static_findings"]
    assert finding["mechanisms"] == ["fma-contraction"]


def test_seed_size_and_distribution_choose_the_inputs(run_study, tmp_path):
    def baseline(*options):
        arguments = ["--kernel", "cube", "--variant", "gcc", "--precision", "double", "--no-report"]
        return run_study(tmp_path, *arguments, *options).case("cube", "f64")["results"][0]["id"]

    options = [[], ["--seed", "2"], ["--size", "7"], ["--distribution", "special"]]
    assert len({baseline(*each) for each in options}) == len(options)
    assert baseline() == baseline("--seed", "1")


def test_faulty_variants_are_results_and_the_rest_go_on(run_study, kernel_file, tmp_path):
    body = (
        on_host("defined(__FAST_MATH__)", "#error not with fast-math")
        + on_host("__FINITE_MATH_ONLY__", "if (sizeof(T) == 4) __builtin_trap();")
        + on_host("defined(__NO_MATH_ERRNO__)", 'while (sizeof(T) == 4) asm volatile("");')
        + on_host("defined(__NO_SIGNED_ZEROS__)", "out[i] = T(__builtin_ia32_rdtsc()); return;")
        + SQUARE_MINUS_ONE
    )
    expected = {
        "gcc,fast-math=on": "failed",
        "gcc,finite-math=on": "crashed",
        "gcc,no-math-errno=on": "timed-out",
        "gcc,no-signed-zeros=on": "nondeterministic",
        "gcc,fpmath=x87": "ran",
    }
    variants = [word for name in expected for word in ("--variant", name)]
    study = run_study(
        tmp_path / "out", kernel_file(body), *variants, "--precision", "f32,f64", "--timeout", "1"
    )
    assert {name: study.variant(name)["status"] for name in expected} == expected
    assert "not with fast-math" in study.variant("gcc,fast-math=on")["reason"]
    assert "signal 4" in study.run.stdout
    assert study.result("my_kernel", "f64", "gcc,finite-math=on")["is_baseline"]
    assert {v for f in study.data["findings"] for v in f["variants"]} == {
        study.id("gcc,fpmath=x87")
    }


def test_a_difference_with_no_floating_point_cause_is_unexplained(run_study, kernel_file, tmp_path):
    body = "out[i] = x[i];\n" + on_host("defined(__OPTIMIZE__)", "out[i] = x[0];")
    study = run_study(tmp_path / "out", kernel_file(body), "--variant", "gcc,opt=O2", *SMALL)
    assert [(f["status"], f["mechanisms"]) for f in study.data["findings"]] == [("unexplained", [])]


@pytest.mark.parametrize(
    ("body", "replacements", "message"),
    [
        ("out[i] = y[i];", {}, "my kernel.hpp:10:"),
        ("out[i] = x[i];", {"FPMATRIX_KERNEL": "Mine"}, "no `struct FPMATRIX_KERNEL`"),
        ("out[i] = T(1);", {"const T* x, ": ""}, "one const T* for each input"),
        ("out[i] = x[i];", {".items = size": ".items = 0"}, ".items is 0"),
        ("out[i] = x[i];", {"uniform(1, 2)": "uniform(2, 1)"}, "low <= high"),
        ("out[i] = x[i + 100000000];", {}, "stay within the counts"),
    ],
)
def test_a_bad_kernel_is_named_with_its_cause(
    fpmatrix, kernel_file, tmp_path, body, replacements, message
):
    kernel = kernel_file(body, **replacements)
    error = fpmatrix("study", kernel, "-o", tmp_path / "out", *X87, status=2).stderr
    assert str(kernel) in error and message in error
    assert not (tmp_path / "out/results.json").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--kernel", "kahansum"], "did you mean 'kahan_sum'?"),
        (["--matrix", "quik"], "did you mean 'quick'?"),
        (["--matrix", "absent.json"], "cannot read absent.json"),
        (["--axis", "opt"], "expected AXIS=VALUE"),
        (["--variant", "gcc,fmad=on"], "has no axis 'fmad'"),
        (["--compiler", "cat"], "is not gcc, clang, nvcc"),
        (["--compiler", "gcc", "--precision", "f16"], "needs nvcc"),
        (["--size", "0"], "at least 1"),
        (["--size", "2000000"], "past the limit"),
        (["absent.hpp"], "cannot read absent.hpp"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_made(fpmatrix, tmp_path, arguments, message):
    assert message in fpmatrix("study", *arguments, status=2, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_matrix_file_is_listed_without_building(fpmatrix, tmp_path):
    matrix = tmp_path / "my matrix.json"
    text = (
        '// mine\r\n{"blocks": [{"compilers": "gcc", "axes": {"opt": ["O1", "O3"], "ftz": "*"}}]}'
    )
    matrix.write_text(text, encoding="utf-8-sig")
    arguments = ["--matrix", matrix, "--axis", "opt=O3", "--compiler", "g++", "--list"]
    lines = fpmatrix("study", *arguments, cwd=tmp_path).stdout.splitlines()
    assert [line.split("\t")[1] for line in lines] == [
        "-O0 -ffp-contract=off",
        "-O3 -ffp-contract=off",
        "-O3 -ffp-contract=off; link with -ffast-math",
    ]
    assert list(tmp_path.iterdir()) == [matrix]

    matrix.write_text('{"blocks": [\n  {"axes" 1}]}')
    error = fpmatrix("study", "--matrix", matrix, status=2).stderr
    assert str(matrix) in error and "line 2, column 11" in error


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append(process.name)
        except OSError:
            continue
    return found


@pytest.mark.parametrize("stage", ["compile", "run"])
def test_ctrl_c_leaves_no_child_and_the_next_run_resumes(
    fpmatrix_path, run_study, kernel_file, tmp_path, stage
):
    """A named pipe that nobody writes holds the study in that stage."""
    gate, reached, out = tmp_path / "gate", tmp_path / "reached", tmp_path / "out"
    wait = f"touch {reached}; [ ! -p {gate} ] || cat {gate}"
    compiler = tmp_path / "slow-g++"
    held = f'case "$*" in *-mfpmath=387*-g1*) {wait};; esac' if stage == "compile" else ""
    compiler.write_text(f'#!/bin/sh\n{held}\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    body = on_host(int(stage == "run"), f'if (i == 0) system("{wait}");') + SQUARE_MINUS_ONE
    kernel = kernel_file(body, **{"#include": "#include <stdlib.h>\n#include"})
    arguments = [
        kernel,
        "--compiler",
        compiler,
        "--axis",
        "fpmath=x87",
        "--matrix",
        "quick",
        *SMALL,
    ]
    os.mkfifo(gate)
    command = [fpmatrix_path, "study", "-o", out, "--timeout", "100", *arguments]
    with subprocess.Popen(command) as study:
        while not reached.exists():
            assert study.poll() is None
            time.sleep(0.05)
        second = subprocess.run(command, capture_output=True, text=True)
        study.send_signal(signal.SIGINT)
    assert second.returncode == 2 and "another fpmatrix" in second.stderr
    assert study.returncode == 130
    assert processes_in(out) == [] and not (out / "results.json").exists()

    gate.unlink()
    resumed = run_study(out, *arguments).data
    fresh = run_study(tmp_path / "fresh", *arguments).data
    assert resumed["findings"] == fresh["findings"] != []
    assert resumed["study"]["compiles"] < fresh["study"]["compiles"]


def test_doctor_shows_what_can_run_and_why_the_rest_cannot(fpmatrix):
    text = fpmatrix("doctor").stdout
    assert "found   gcc" in text and "variants can run" in text
    assert "found   clang" not in text or "-ffloat-store is ignored" in text
