"""`fpmatrix order`, on real compilers and libraries."""

import pytest


def depth_of_first_term(answer):
    node, depth = 0, 0
    for index, addends in enumerate(answer["sums"], answer["terms"]):
        if node in addends:
            node, depth = index, depth + 1
    return depth


def test_a_plain_loop(order_of, validate):
    answer = order_of("gcc", "--kernel", "sum", "-n", 4)
    assert (answer["status"], answer["words"]) == ("confirmed", "first to last")
    assert answer["sums"] == [[0, 1], [4, 2], [5, 3]]
    validate(answer, "order")


def test_a_vectorised_loop_is_described_and_drawn(fpmatrix):
    text = fpmatrix("order", "gcc,opt=O3,associative-math=on", "--kernel", "dot", "-n", 64).stdout
    assert "4 lanes, then pairwise" in text
    assert "t0 + t4 + ... + t60" in text
    assert "Confirmed: replaying this gives the same bits" in text


def test_a_blas_row(order_of):
    answer = order_of("blas,core=haswell", "--element", 5)
    assert (answer["status"], answer["words"]) == ("confirmed", "8 lanes, then pairwise")
    assert depth_of_first_term(answer) == 256 // 8 - 1 + 3
    assert "fused" in answer["rounding"]


def test_a_wide_accumulator(order_of):
    answer = order_of("gcc", "--precision", "f32-acc64", "-n", 16)
    assert answer["status"] == "confirmed" and "53-bit arithmetic" in answer["rounding"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gcc", "--kernel", "cube"], "declares no .routine"),
        (["gcc", "--kernel", "dott"], "unknown kernel 'dott'"),
        (["gcc", "-n", "1000000"], "past the limit"),
        (["gcc", "-n", "1"], "at least 2"),
        (["gcc", "--element", "32"], "are 0 to 31"),
        (["gcc,opt=O9"], "O9"),
        (["icc"], "unknown compiler"),
    ],
)
def test_bad_requests_are_refused_with_their_cause(fpmatrix, arguments, cause):
    assert cause.lower() in fpmatrix("order", *arguments, status=2).stderr.lower()
