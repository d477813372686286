"""Verdicts on files, with NumPy's BLAS as the program."""

import io
from pathlib import Path

import numpy as np
import pytest

GRAM = {
    name: Path(__file__).parents[2] / f"kernels/problems/gram-{name}.csv"
    for name in ("cpu", "gpu", "input")
}


def verdicts(answer):
    return [side["verdict"] for side in answer["sides"]]


@pytest.mark.parametrize("options", [(), ("--precision", "f32")])
def test_the_reported_gram_matrix(compare, options):
    cpu, gpu = compare(GRAM["cpu"], GRAM["gpu"], *options, op="gram", inputs=[GRAM["input"]])[
        "sides"
    ]
    assert (cpu["verdict"], cpu["hypotheses"]) == ("rounding", [])
    assert (gpu["verdict"], gpu["significand_bits"]) == ("lower-precision", 11)
    assert gpu["hypotheses"] == ["tf32-rounded", "fp16-rounded"]
    assert [found["outputs_matched"] for found in gpu["explanations"]] == [36, 36]


def test_the_gram_model_must_match_every_entry(compare):
    altered = GRAM["gpu"].read_text().replace("0.999792", "0.999799")
    gpu = compare(GRAM["cpu"], altered, op="gram", inputs=[GRAM["input"]])["sides"][1]
    assert gpu["hypotheses"] == []


def test_the_report_for_people(fpmatrix):
    text = fpmatrix(
        "compare", GRAM["cpu"], GRAM["gpu"], "--op", "gram", "--input", GRAM["input"], status=1
    ).stdout
    assert "A: consistent with rounding in f32" in text
    assert "B: consistent with a lower precision than f32: 11 bits" in text
    assert "36 of 36 outputs" in text


def written(array, form):
    if form == "npy":
        return np.asfortranarray(array)
    if form == "raw":
        return array.tobytes()
    file = io.StringIO()
    np.savetxt(file, array, form, delimiter=",")
    return file.getvalue()


def tf32(array):
    return ((array.view("u4") + 0x1000) & 0xFFFFE000).view("f4")


@pytest.mark.parametrize("form", ["npy", "raw", "%.18e", "%.9g", "%g", "%.6f"])
def test_faults_are_named_in_any_form(compare, random, form):
    a, b = random.normal(size=(12, 40)).astype("f4"), random.normal(size=(40, 9)).astype("f4")
    faults = {
        "transposed": a.ravel().reshape(a.shape, order="F") @ b,
        "dropped-tail": a[:, :32] @ b[:32],
        "tf32-rounded": tf32(a) @ tf32(b),
        "fp16-result": (a.astype("f2").astype("f4") @ b.astype("f2")).astype("f2").astype("f4"),
    }
    inputs = [written(a, form), written(b, form)]
    for name, wrong in faults.items():
        files = written(a @ b, form), written(wrong, form)
        right, faulty = compare(*files, "--type", "f32", op="gemm", inputs=inputs)["sides"]
        assert right["verdict"] == "rounding"
        assert name in faulty["hypotheses"]


def test_a_transposition_inside_the_worst_case_bound(compare, random):
    a = (1 + random.uniform(size=(1024, 1024)) / 4096).astype("f4")
    x = random.uniform(size=1024).astype("f4")
    right, wrong = compare(a @ x, a.T @ x, op="gemv", inputs=[a, x])["sides"]
    assert right["verdict"] == "rounding"
    assert (wrong["beyond_worst_case"], wrong["hypotheses"]) == (0, ["transposed"])


def test_each_side_has_its_own_precision(compare, random):
    x = random.uniform(size=5000)
    files = np.array(x.sum()), x.astype("f4").cumsum()[-1]
    assert verdicts(compare(*files, op="sum", inputs=[x])) == ["rounding", "rounding"]
    strict = compare(*files, "--precision", "f64", op="sum", inputs=[x])["sides"][1]
    assert (strict["verdict"], strict["significand_bits"]) == ("lower-precision", 24)


def test_either_convention_for_a_complex_dot(compare, random):
    x, y = random.normal(size=(2, 60)).view(complex)
    mixed = compare(np.vdot(x, y), np.dot(x, y), op="dot", inputs=[x, y])
    assert mixed["sides"][1]["hypotheses"] == ["missing-conjugate"]
    plain = compare(np.dot(x, y), (x * y).sum(), op="dot", inputs=[x, y])
    assert verdicts(plain) == ["rounding", "rounding"]
    assert "conjugates" in plain["notes"][0]


def test_identical_files_can_both_be_wrong(compare):
    answer = compare("17", "17", op="dot", inputs=["1 2 3", "4\n5\n6"])
    assert (answer["agreement"], verdicts(answer)) == ("identical", ["not-rounding"] * 2)


def test_decisions_are_unsafe_only_near_the_threshold(compare):
    a = np.array([[1, 1e-8, -1], [1, 0.0219, -1], [1, 1, 1]], "f4")
    first, second = np.array([1e-8, 0.0219, 3], "f4"), np.array([0, 0, 3], "f4")
    answer = compare(first, second, "--threshold", "0", op="gemv", inputs=[a, np.ones(3, "f4")])
    assert answer["decisions"]["flipped"]["first"] == [0, 1]
    assert answer["decisions"]["unsafe"]["first"] == [0]
    assert answer["decisions"]["flipped_outside_bound"]["first"] == [1]


def test_input_may_repeat(fpmatrix, save):
    x, result = save("1 2 3"), save("14")
    assert (
        "rounding"
        in fpmatrix("compare", result, result, "--op", "dot", "--input", x, "--input", x).stdout
    )


def test_operands_that_do_not_fit_are_refused(refusal, save):
    matrix, vector = save(np.ones((2, 3))), np.ones(2)
    assert "needs 2 files" in refusal(vector, vector, "--op", "gemv", "--input", matrix)
    assert "needs --op" in refusal(vector, vector, "--input", matrix)
    assert "vector of 2" in refusal(vector, vector, "--op", "gemv", "--input", matrix, save(vector))
    assert "gives 3×3" in refusal(vector, vector, "--op", "gram", "--input", matrix)
    assert "unknown type" in refusal(vector, vector, "--precision", "f33")
