"""BLAS, OpenCL, Fortran and AArch64, run for real. Each test skips if its back end is missing."""

import os
import subprocess
from pathlib import Path

import pytest

HAS_FMA = " fma " in Path("/proc/cpuinfo").read_text()
SMALL = ["--kernel", "gemv", "--precision", "f32", "--size", 256]
# A CBLAS that ignores the layout, and so is right only for a matrix stored by rows.
FAULTY_BLAS = """
void cblas_sgemv(int layout, int flip, int m, int n, float alpha, const float* a, int lda,
                 const float* x, int x_step, float beta, float* y, int y_step) {
  for (int i = 0; i < m; ++i) {
    y[i] = 0;
    for (int k = 0; k < n; ++k) y[i] += a[i * n + k] * x[k];
  }
}
"""


@pytest.fixture(scope="module")
def libraries(study_of, real_gemm):
    blocks = [
        {"compilers": ["blas"], "each": {"core": "nehalem", "threads": "2"}},
        {"compilers": ["opencl"], "each": {"fp-contract": "on"}},
        {"compilers": ["gfortran"], "each": {"matmul": "intrinsic", "fpmath": "x87"}},
        {"compilers": ["cublas", "cudagemm"]},
    ]
    kernels = "sum,dot,gemv,strided_dot,gram,complex_gemm"
    return study_of(blocks, "--kernel", kernels, "--size", 1024, real_gemm)


@pytest.fixture
def shared_library(tmp_path):
    def build(source):
        path = tmp_path / "my libs" / "libmine.so"
        path.parent.mkdir()
        command = ["g++", "-x", "c", "-", "-shared", "-fPIC", "-o", path]
        subprocess.run(command, input=source, text=True, check=True)
        return path

    return build


def test_every_library_is_right_and_every_difference_is_confirmed(libraries, validate):
    assert {case["precision"] for case in libraries.cases()} == {"f32", "f64"}
    assert {variant["status"] for variant in libraries.data["variants"]} <= {"ran", "built"}
    for case in libraries.cases():
        for result in case["results"]:
            assert result["verdict"]["kind"] == "rounding", result["variants"]
            assert result["order"]["replayed"], result["order"]
    assert {finding["status"] for finding in libraries.data["findings"]} == {"confirmed"}
    validate(libraries.data, "results")


@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_a_blas_core_without_fma_is_blamed_for_its_order_alone(libraries, precision):
    assert libraries.mechanisms("blas,core=nehalem", "gemv", precision) == ["summation-order"]
    words = libraries.result("blas,core=nehalem", "gemv", precision)["order"]["words"]
    assert words.endswith("each operation rounded once") and not words.startswith("first to last")


@pytest.mark.skipif(not HAS_FMA, reason="this CPU has no FMA")
def test_the_opencl_pragma_decides_contraction(libraries):
    assert libraries.mechanisms("opencl-pocl", "strided_dot") == []
    assert libraries.mechanisms("opencl-pocl,fp-contract=on", "strided_dot") == ["fma-contraction"]


def test_fortran_loops_are_the_baseline_until_an_axis_moves_them(libraries):
    for case in libraries.cases():
        assert libraries.mechanisms("gfortran", case["kernel"], case["precision"]) == []
    # At -O0 on the x87, a float dot product has the bits of an FMA.
    assert libraries.mechanisms("gfortran,fpmath=x87", "dot") == ["excess-precision"]
    assert "summation-order" in libraries.mechanisms("gfortran,matmul=intrinsic", "complex_gemm")


def test_cuda_libraries_without_a_gpu_are_built_and_not_run(libraries):
    expected = "ran" if libraries.data["machine"]["gpu"] else "built"
    assert [libraries.variant(name)["status"] for name in ("cublas", "cudagemm")] == [expected] * 2


def test_each_variant_says_where_it_runs(libraries):
    for variant in libraries.data["variants"]:
        if variant["compiler"] != "opencl" or variant["toolchain"] == "opencl-pocl":
            assert variant["on_gpu"] == (variant["compiler"] in ("cublas", "cudagemm"))


def test_arm_fuses_unless_told_not_to_and_is_not_timed(study_of, fpmatrix):
    blocks = [{"compilers": ["aarch64"], "axes": {"contract": "on"}}]
    study = study_of(blocks, "--kernel", "cube,cube_product_first", "--precision", "f64")
    assert study.mechanisms("aarch64", "cube", "f64") == []
    assert study.mechanisms("aarch64,contract=on", "cube", "f64") == ["fma-contraction"]
    assert study.mechanisms("aarch64,contract=on", "cube_product_first", "f64") == []
    assert "fmadd" in study.data["findings"][0]["experiments"][0]["evidence"][0]
    assert list(study.cases("cube")[0]["nanoseconds"]) == [study.variant("gcc")["id"]]
    fpmatrix("report", study.folder)
    assert "aarch64" in (study.folder / "report.md").read_text()


def test_a_faulty_cblas_named_by_path_is_caught(study_of, shared_library):
    blas = shared_library(FAULTY_BLAS)
    study = study_of(
        [{"compilers": ["blas"]}], *SMALL, "--kernel", "strided_dot", "--compiler", blas
    )
    assert study.mechanisms("blas-mine", "gemv") == []
    verdict = study.result("blas-mine", "strided_dot")["verdict"]
    assert (verdict["kind"], verdict["hypotheses"]) == ("not-rounding", ["transposed"])
    assert [finding["status"] for finding in study.data["findings"]] == ["unexplained"]
    assert "strided_dot f32, blas-mine: not rounding (transposed)" in study.run.stdout


def test_a_library_that_is_no_cblas_is_refused(fpmatrix, shared_library, tmp_path):
    for path, cause in (
        (shared_library("int unrelated;"), "has no cblas_sgemv"),
        (tmp_path / "libabsent.so", "No such file"),
    ):
        done = fpmatrix("study", "--matrix", "libraries", "--compiler", path, "--list", status=2)
        assert "cannot serve as a CBLAS" in done.stderr and cause in done.stderr


def test_a_missing_back_end_is_an_error_only_if_it_was_asked_for(fpmatrix, tmp_path):
    no_platforms = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    listing = fpmatrix("study", "--matrix", "libraries", "--list", env=no_platforms, status=None)
    assert "note: no opencl" in listing.stderr and "opencl" not in listing.stdout
    refusal = fpmatrix("study", "--variant", "opencl", "--list", env=no_platforms, status=2)
    assert "apt install pocl-opencl-icd" in refusal.stderr


@pytest.mark.parametrize("variant", ["aarch64", "blas"])
def test_a_program_is_not_passed_off_as_built_by_an_optional_back_end(fpmatrix, tmp_path, variant):
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")
    done = fpmatrix("study", "main.c", "--variant", variant, cwd=tmp_path, status=2)
    if "(apt install" in done.stderr:
        pytest.skip(done.stderr)
    assert "cannot build a program" in done.stderr


def test_the_default_matrix_has_no_optional_back_end(fpmatrix):
    listing = fpmatrix("study", "--list").stdout
    assert "gcc" in listing
    assert not any(name in listing for name in ("blas", "opencl", "gfortran", "aarch64"))


def test_a_routine_that_the_kernel_contradicts_is_refused(fpmatrix, tmp_path):
    source = (Path(__file__).parents[2] / "kernels/gemv.hpp").read_text()
    kernel = tmp_path / "wrong.hpp"
    kernel.write_text(source.replace("Standard::gemv", "Standard::sum"))
    done = fpmatrix("study", kernel, "--variant", "gcc", "-o", tmp_path, "--size", 16, status=2)
    assert "this sum needs inputs of 32 elements, not 32 and 1" in done.stderr
