import json
import os
import shutil

import pytest
from explain.answers import PROGRAMS, blame, needs_gpu

CUDA = PROGRAMS / "cuda"
pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="no nvcc")


def marked(file, mark):
    lines = (CUDA / file).read_text().splitlines()
    return [f"{file}:{n}" for n, line in enumerate(lines, 1) if line.endswith(f"// {mark}")]


def test_without_a_gpu_the_error_says_so(fpmatrix):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    result = fpmatrix(
        "explain", "flags.cu", "--a", "nvcc", "--b", "nvcc", status=2, cwd=CUDA, env=hidden
    )
    assert "needs a GPU" in result.stderr


@needs_gpu
@pytest.mark.parametrize(
    ("operation", "flag", "mechanism"),
    [
        ("fmad", "-fmad=true", "fma-contraction"),
        ("ftz", "-ftz=true", "flush-to-zero"),
        ("div", "-prec-div=false", "approximate-instruction"),
        ("sqrt", "-prec-sqrt=false", "approximate-instruction"),
        ("sin", "--use_fast_math", "approximate-instruction"),
    ],
)
def test_use_fast_math_is_opened_up(explain, operation, flag, mechanism):
    sides = {"a": "nvcc -fmad=false", "b": "nvcc --use_fast_math"}
    answer = explain("flags.cu", "--", operation, **sides, cwd=CUDA)
    assert answer["verdict"] == "explained"
    assert blame(answer) == {mechanism: marked("flags.cu", operation)}
    [cause] = answer["causes"]
    assert (cause["flags"], cause["confirmed"]) == ([flag], True)
    assert cause["fix"]["flags"] or cause["fix"]["drop"] == [flag]


@needs_gpu
@pytest.mark.parametrize("real", ["float", "double"])
@pytest.mark.parametrize(
    ("formula", "mechanism", "mark"), [(0, "fma-contraction", "cube"), (1, "math-library", "exp")]
)
def test_a_mismatch_between_host_and_device_needs_no_options(
    explain, real, formula, mechanism, mark
):
    defines = [f"-DREAL={real}", f"-DFORMULA={formula}"]
    answer = explain("mismatch.cu", *defines, a=None, b=None, cwd=CUDA)
    assert answer["verdict"] == "explained"
    assert blame(answer) == {mechanism: marked("mismatch.cu", mark)}


@needs_gpu
@pytest.mark.parametrize("strict", ["nvcc -fmad=false", "nvcc -G"])
def test_a_fusion_that_only_ptxas_makes(explain, strict):
    answer = explain("determinant.cu", a=strict, b="nvcc", cwd=CUDA)
    assert answer["verdict"] == "explained"
    assert blame(answer) == {"fma-contraction": marked("determinant.cu", "determinant")}
    assert "ptxas fused" in answer["causes"][0]["evidence"]


@needs_gpu
def test_a_study_of_a_cuda_program_has_no_cpu_side(fpmatrix, tmp_path):
    fpmatrix("study", "determinant.cu", "--matrix", "quick", "-o", tmp_path, cwd=CUDA)
    results = json.loads((tmp_path / "results.json").read_text())
    assert [finding["mechanisms"] for finding in results["findings"]] == [["fma-contraction"]]
    assert results["summary"]["cpu_gpu"] is None


@needs_gpu
def test_a_host_and_device_that_agree(explain):
    answer = explain("mismatch.cu", "-DREAL=float", "-DFORMULA=2", a=None, b=None, cwd=CUDA)
    assert answer["verdict"] == "identical"
