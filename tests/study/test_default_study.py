"""What the default matrix must find. Each expectation follows from what the flag means."""

import json
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
FMA = "opt=O2,isa=avx2,contract=fast"

ATTRIBUTIONS = [
    ("cube", "f64", f"gcc,{FMA}", "fma-contraction"),
    ("cube", "f64", "gcc,opt=O2,isa=avx512,contract=fast", "fma-contraction"),
    ("cube", "f32", "clang,isa=avx2,contract=on", "fma-contraction"),
    ("dot", "f32", "gcc,opt=O2,fpmath=x87", "excess-precision"),
    ("dot", "f64", "clang,opt=O2,bits=32,fpmath=x87", "excess-precision"),
    ("dot", "f32", "gcc,opt=O2,excess-precision=standard,fpmath=x87", "excess-precision"),
    ("square_root", "f32", "gcc,bits=32,fpmath=x87", "excess-precision"),
    ("double_rounding", "f64", "gcc,opt=O2,float-store=on,fpmath=x87", "double-rounding"),
    ("dot", "f64", "gcc,pc=32,fpmath=x87", "precision"),
    ("dot", "f80", "gcc,pc=64", "precision"),
    ("sum", "f32", "gcc,opt=O3,associative-math=on", "reassociation"),
    ("kahan_sum", "f64", "clang,opt=O2,associative-math=on", "reassociation"),
    ("division", "f64", "gcc,opt=O2,reciprocal-math=on", "reciprocal"),
    ("square_root", "f32", "gcc,opt=O2,fast-math=on", "approximate-instruction"),
    ("nan_tests", "f64", "gcc,opt=O2,finite-math=on", "finite-math"),
    ("signed_zeros", "f64", "clang,opt=O2,no-signed-zeros=on", "signed-zero"),
    ("subnormals", "f32", "gcc,ftz=on", "flush-to-zero"),
    ("complex_division", "f64", "gcc,cx-limited-range=on", "complex-range"),
    ("exp_sin", "f64", "gcc,opt=O3,vector-libm=on", "math-library"),
    ("known_arguments", "f64", "gcc,opt=O2", "constant-folding"),
    ("known_arguments", "f32", "clang,opt=O2", "constant-folding"),
    ("kahan_sum", "f32", "gcc,opt=O2,fast-math=on", "reassociation"),
    ("division", "f64", "clang,opt=O2,fast-math=on", "reciprocal"),
    ("cube", "f64", "nvcc,fmad=on", "fma-contraction"),
    ("difference_of_products", "f32", "nvcc,fmad=on", "fma-contraction"),
    ("saxpy", "f16", "nvcc,fmad=on", "fma-contraction"),
    ("subnormals", "f32", "nvcc,ftz=on", "flush-to-zero"),
    ("division", "f32", "nvcc,prec-div=off", "approximate-instruction"),
    ("square_root", "f32", "nvcc,prec-sqrt=off", "approximate-instruction"),
    ("exp_sin", "f32", "nvcc", "math-library"),
    ("tree_reduction", "f32", "nvcc", "summation-order"),
]

NO_CHANGE = [
    ("dot", "f32", "gcc,opt=O2,float-store=on,fpmath=x87"),
    ("dot", "f32", "gcc,opt=O2,pc=32,fpmath=x87"),
    ("cube", "f64", "gcc,opt=O2,contract=fast"),
    ("cube", "f64", "clang,opt=O2,contract=fast"),
    ("cube", "f64", "gcc,opt=O1,isa=avx2,contract=fast"),
    ("cube", "f64", "gcc,opt=O2,isa=avx512"),
    ("cube_product_first", "f64", f"gcc,{FMA}"),
    ("dot", "f64", "gcc,opt=O2,bits=32"),
    ("cube", "f64", "nvcc"),
    ("cube", "f64", "nvcc,debug=on,fmad=on"),
    ("cube_product_first", "f64", "nvcc,fmad=on"),
    ("exp_sin", "f64", "nvcc,libm=host"),
    ("tree_reduction", "f64", "nvcc,reduction=serial"),
]


@pytest.mark.parametrize(("kernel", "precision", "variant", "mechanism"), ATTRIBUTIONS)
def test_known_attribution(default_study, kernel, precision, variant, mechanism):
    finding = default_study.finding(kernel, precision, variant)
    assert (finding["mechanisms"], finding["status"]) == ([mechanism], "confirmed")


@pytest.mark.parametrize(("kernel", "precision", "variant"), NO_CHANGE)
def test_known_to_keep_the_baselines_bits(default_study, kernel, precision, variant):
    assert default_study.result(kernel, precision, variant)["is_baseline"]


def test_every_difference_is_confirmed(default_study):
    data = default_study.data
    assert [f["reproduce"] for f in data["findings"] if f["status"] != "confirmed"] == []
    attributed = {(f["kernel"], f["precision"], v) for f in data["findings"] for v in f["variants"]}
    assert attributed == {
        (case["kernel"], case["precision"], variant)
        for case in data["cases"]
        for result in case["results"][1:]
        for variant in result["variants"]
    }


def test_each_experiment_changes_one_axis(default_study):
    for finding in default_study.data["findings"]:
        for step in finding["experiments"]:
            ours, theirs = (default_study.variants[step[side]] for side in ("with", "without"))
            changed = [f"{a}={v}" for a, v in ours["axes"].items() if theirs["axes"][a] != v]
            assert (changed, ours["toolchain"]) == ([step["choice"]], theirs["toolchain"])


def test_contraction_needs_three_choices_on_gcc_and_two_on_clang(default_study):
    finding = default_study.finding("cube", "f64", f"gcc,{FMA}")
    causes = [cause["choices"] for cause in finding["causes"]]
    assert ["opt=O2", "isa=avx2", "contract=fast"] in causes
    assert [f"compiler={default_study.id('clang')}", "isa=avx2", "contract=on"] in causes
    assert finding["experiments"][0]["lines"][0]["file"] == "kernels/cube.hpp"


def test_two_mechanisms_at_once(default_study):
    finding = default_study.finding("gemv", "f32", "clang,opt=O3,isa=avx2,fast-math=on")
    assert finding["mechanisms"] == ["fma-contraction", "reassociation"]
    assert "fast-math=on" not in finding["causes"][0]["choices"]


def test_an_exact_kernel_has_no_finding_unless_bits_are_taken_away(default_study):
    assert len(default_study.case("exact_scaling", "f32")["results"]) == 1
    assert default_study.case("exact_scaling", "f32")["results"][0]["accuracy"]["max_ulp"] == 0
    findings = [f for f in default_study.data["findings"] if f["kernel"] == "exact_scaling"]
    assert all(f["mechanisms"] == ["precision"] for f in findings)


def test_the_reference_is_settled_and_ieee_division_is_within_half_an_ulp(default_study):
    assert {case["reference"]["unsettled"] for case in default_study.data["cases"]} == {0}
    for precision in ("f32", "f64", "f80"):
        assert (
            0.49 < default_study.result("division", precision, "gcc")["accuracy"]["max_ulp"] <= 0.5
        )


def test_a_double_accumulator_makes_a_float_dot_correctly_rounded(default_study):
    assert default_study.result("dot", "f32-acc64", "gcc")["accuracy"]["max_ulp"] <= 0.5
    assert default_study.result("dot", "f32", "gcc")["accuracy"]["max_ulp"] > 2


def test_the_worst_element_can_be_recomputed_from_its_hex(default_study):
    worst = default_study.result("cube", "f64", f"gcc,{FMA}")["difference"]["worst"]
    (a,) = (float.fromhex(number["hex"]) for number in worst["inputs"])
    assert float.fromhex(worst["baseline"]["hex"]) == a + a * a * a
    assert worst["value"]["bits"] != worst["baseline"]["bits"]


def test_a_flag_that_does_not_work_is_never_no_effect(default_study):
    assert default_study.variant("clang,opt=O2,fpmath=x87")["status"] == "rejected"
    stored = default_study.variant("clang,opt=O2,bits=32,float-store=on,fpmath=x87")
    assert stored["status"] in ("ignored", "rejected") and stored["reason"]
    effects = default_study.case("dot", "f32")["effects"]
    assert effects[default_study.id("clang")]["float-store=on"][0] == "ignored"
    assert effects[default_study.id("gcc")]["float-store=on"][0] == "effect"
    assert effects[default_study.id("gcc")]["finite-math=on"][0] == "no-effect"


def test_gcc_before_14_is_caught_ignoring_contract_on_in_silence(default_study):
    variant = default_study.variant("gcc,opt=O2,isa=avx2,contract=on")
    assert (variant["status"] == "ignored") == (int(variant["toolchain"].split("-")[1]) < 14)


def test_control_words_are_recorded(default_study):
    assert default_study.variant("gcc")["control"] == {"mxcsr": "0x1f80", "x87": "0x037f"}
    assert default_study.variant("gcc,ftz=on")["control"]["mxcsr"] == "0x9fc0"
    assert default_study.variant("gcc,pc=32")["control"]["x87"] == "0x007f"


def test_cube_on_a_gpu_differs_in_about_11_percent(default_study):
    fused = default_study.result("cube", "f64", "nvcc,fmad=on")
    assert 0.09 < fused["difference"]["share"] < 0.13
    assert fused == default_study.result("cube_sum_first", "f64", "nvcc,fmad=on")


def test_without_a_gpu_cuda_is_built_and_read_but_not_run(default_study):
    if default_study.data["machine"]["gpu"]:
        pytest.skip("this machine has a GPU")
    assert default_study.variant("nvcc,fmad=on")["status"] == "built"
    assert default_study.data["summary"]["cpu_gpu"] is None
    fused = {
        f["kernel"]
        for f in default_study.data["static_findings"]
        if (f["choice"], f["precision"]) == ("fmad=on", "f64")
    }
    assert {"cube", "cube_sum_first", "difference_of_products"} <= fused
    assert not {"cube_product_first", "division", "square_root"} & fused


def test_sums_stay_within_their_theoretical_bound(default_study):
    case = default_study.case("sum", "f32")
    sweep = case["sweep"]
    assert sweep["n"] == [4, 16, 64, 256, 1024]
    assert all(
        0 < e <= b for e, b in zip(sweep["errors"][case["baseline"]], sweep["bound"], strict=True)
    )


def test_documents_follow_their_schemas(default_study):
    def validate(document, name):
        jsonschema.validate(
            document, json.loads((ROOT / f"schemas/{name}.schema.json").read_text())
        )

    validate(default_study.data, "results")
    for matrix in (ROOT / "variants/matrices").glob("*.json"):
        validate(json.loads(matrix.read_text()), "matrix")


def test_the_reports_are_written(default_study):
    assert (default_study.folder / "report.md").is_file()
    assert (default_study.folder / "report.html").stat().st_size < 5_000_000


def test_a_findings_command_reproduces_it(default_study, run_study, tmp_path):
    finding = default_study.finding("kahan_sum", "f32", "gcc,opt=O2,fast-math=on")
    again = run_study(tmp_path, *finding["reproduce"].split()[2:], "--no-report")
    assert [(f["result"], f["mechanisms"]) for f in again.data["findings"]] == [
        (finding["result"], finding["mechanisms"])
    ]


def test_an_unchanged_rerun_compiles_nothing(default_study, run_study):
    again = run_study(default_study.folder, "--no-report")
    assert default_study.data["study"]["compiles"] > 100
    assert again.data["study"]["compiles"] == 0
    assert again.data["findings"] == default_study.data["findings"]
