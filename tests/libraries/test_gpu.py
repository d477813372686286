"""cuBLAS and hand-written CUDA on a real GPU."""

import pytest


@pytest.fixture(scope="module")
def on_gpu(gpu, study_of, real_gemm):
    blocks = [
        {"compilers": ["cublas"], "each": {"math": "*", "compute": ["pedantic", "tf32"]}},
        {"compilers": ["cudagemm"], "each": {"fmad": "on", "combine": ["tree", "atomic"]}},
    ]
    return study_of(blocks, "--kernel", "gemv,gram", "--precision", "f32", real_gemm)


@pytest.mark.parametrize("name", ["cublas", "cublas,math=pedantic", "cublas,compute=pedantic"])
def test_full_precision_modes_are_rounding(on_gpu, name):
    for kernel in ("gemv", "gram", "real_gemm"):
        assert on_gpu.result(name, kernel)["verdict"]["kind"] == "rounding"


def test_the_summary_finds_the_gpu_variant_with_the_hosts_bits(on_gpu):
    best = on_gpu.data["summary"]["cpu_gpu"]["best"]
    assert best == {"variant": on_gpu.variant("cudagemm")["id"], "agree": 3, "of": 3}


@pytest.mark.parametrize("name", ["cublas,math=tf32", "cublas,compute=tf32"])
def test_tf32_is_named_and_replayed(on_gpu, name):
    if int(on_gpu.data["machine"]["gpu"]["architecture"].removeprefix("sm_")) < 80:
        pytest.skip("this GPU has no TF32")
    verdict = on_gpu.result(name, "gram")["verdict"]
    assert (verdict["kind"], verdict["significand_bits"]) == ("lower-precision", 11)
    assert "reduced-precision-input" in on_gpu.mechanisms(name, "gram")


def test_each_axis_of_the_hand_written_kernel_has_its_mechanism(on_gpu):
    assert on_gpu.mechanisms("cudagemm", "gemv") == []
    assert on_gpu.mechanisms("cudagemm,fmad=on", "gemv") == ["fma-contraction"]
    assert on_gpu.mechanisms("cudagemm,combine=tree", "gemv") == ["summation-order"]


def test_an_atomic_sum_varies_and_is_blamed_on_nothing(on_gpu, order_of):
    atomic = on_gpu.variant("cudagemm,combine=atomic")
    assert atomic["status"] == "nondeterministic"
    findings = (f for f in on_gpu.data["findings"] if f["kernel"] == "gemv")
    assert not any(atomic["id"] in finding["variants"] for finding in findings)
    assert order_of("cudagemm,combine=atomic")["status"] == "varies"


def test_the_order_of_a_warp_reduction(gpu, order_of):
    answer = order_of("cudagemm,combine=shuffle,block=32")
    assert (answer["status"], answer["words"]) == ("confirmed", "32 lanes, then pairwise")
