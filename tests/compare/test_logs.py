"""Texts with words among their numbers."""

import subprocess

import numpy as np
import pytest

LOG = """Solver 2.1.0, on 2 ranks ...
step 1: residual 1.0000000000000000e-01 (relative)
step 2: residual {residual} (relative)
converged after 2 steps
Energy = {energy} (J)
"""
CLEAN = LOG.format(residual="1.0000000000000000e-02", energy="1.0")
MOVED = LOG.format(residual="1.0000000000000100e-02", energy="1.0000000000000002")


def texts(part):
    return [(one["place"], *one["texts"]) for one in part["other"]["first"]]


def test_the_worst_numbers_come_first_with_their_lines_and_ulps(parts, fpmatrix, save):
    worst = parts(CLEAN, MOVED)[""]["worst"]
    ulps = np.diff(np.array([1e-2, 1.00000000000001e-2]).view("i8"))[0]
    assert [(one["place"], one["ulps"]) for one in worst] == [("line 3", ulps), ("line 5", 1)]
    assert worst[1]["values"] == ["1.0", "1.0000000000000002"]
    shown = fpmatrix("compare", save(CLEAN), save(MOVED), status=1).stdout
    assert "1.0 against 1.0000000000000002, 1 ULP of f64" in shown
    assert "in: Energy = 1.0 (J)" in shown


@pytest.mark.parametrize(
    ("a", "b", "options", "ulps"),
    [
        ("0.300000012", "0.300000042", [], (1, "f32")),
        ("0.30000001192092896", "0.30000004172325134", [], (1, "f32")),
        ("0x1p+0", "0x1.0000000000003p+0", [], (3, "f64")),
        ("1.0D+00", "1.0000000000000004D+00", [], (2, "f64")),
        ("1.000000", "1.000001", ["--precision", "f32"], (8, "f32")),
        ("1.000000", "1.000001", [], (None, None)),
        ("0.1234567891", "0.1234567892", [], (None, None)),
        ("123456789", "123456790", [], (None, None)),
        ("1.5", "nan", [], (None, None)),
    ],
)
def test_ulps_need_enough_digits(parts, a, b, options, ulps):
    (worst,) = parts(f"x is {a} here", f"x is {b} here", *options)[""]["worst"]
    assert (worst.get("ulps"), worst.get("precision")) == ulps
    assert worst["values"] == [a, b]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").replace(" ", "\u00a0"),
        CLEAN.replace("\n", "  \n\n").replace(" ", "\t"),
        CLEAN.strip().replace("1.0 ", "1.00E+00 "),
        CLEAN.replace("1.0 ", "\x1b[1;32m1.0\x1b[0m "),
    ],
)
def test_presentation_is_no_difference_in_a_log(compare, parts, saved):
    assert compare(CLEAN, saved)["agreement"] == "identical"
    assert parts(MOVED, saved)[""]["differing"] == 2


def test_an_extra_line_shifts_nothing(parts):
    longer = MOVED.replace("converged", "step 3: residual 1e-3 (relative)\nWARNING\nconverged")
    part = parts(CLEAN, longer)[""]
    assert [one["place"] for one in part["worst"]] == ["line 3", "line 5 of A, 7 of B"]
    assert texts(part) == [
        ("line 4", None, "step 3: residual 1e-3 (relative)"),
        ("line 5", None, "WARNING"),
    ]


def test_a_header_over_more_iterations_is_a_log(parts):
    log = "iteration residual\n1 0.5\n2 0.25\n"
    assert texts(parts(log, log + "3 0.125\n")[""]) == [("line 4", None, "3 0.125")]


@pytest.mark.parametrize(
    ("a", "b", "kind"),
    [
        ("converged in 2 steps", "diverged in 2 steps", "line"),
        ("x is 1,05 m", "x is 1,5 m", "line"),
        ("x is 1,0501 m", "x is 1,500 m", "line"),
        ("sums 1 2 here", "sums 1 2 3 here", "line"),
        ("2024-03-01 10:11:12 x is 1.5 m", "2024-03-01 10:11:59 x is 1.5 m", "date"),
    ],
)
def test_words_and_dates_differ(parts, a, b, kind):
    part = parts(a, b, "--tolerance", "0.1")[""]
    assert (part["differing"], part["other"]["first"][0]["kind"]) == (0, kind)


def test_ignore_and_tolerance(compare, parts, refusal):
    assert compare(CLEAN, MOVED, "--tolerance", "1e-13")["agreement"] == "within-tolerance"
    assert parts(CLEAN, MOVED, "--tolerance", "1e-15")[""]["differing"] == 1
    options = ["--ignore", "^step", "--ignore", r"\(J\)$"]
    assert compare(CLEAN, MOVED.replace("\n", "\r\n"), *options)["agreement"] == "identical"
    assert "--ignore" in refusal(CLEAN, MOVED, "--ignore", "(")
    assert "--ignore is for" in refusal(np.ones(2), np.ones(2), "--ignore", "x")


def test_a_log_that_is_also_a_table_gets_ulps_and_a_tolerance(compare):
    a, b = (f"Energy = {energy} (J)\nsteps 5\n" for energy in ("1.0", "1.0000000000000002"))
    answer = compare(a, b)
    assert answer["text"]["differing"]["count"] == 1
    assert "line 1: 1.0 against 1.0000000000000002, 1 ULP" in answer["notes"][0]
    assert compare(a, b, "--tolerance", "1e-15")["agreement"] == "within-tolerance"


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [("x,y\n1.5,2.5\n3.5\n", "cut off"), ("x,y\n1.5,NA\n3.5,4.5\n", "write nan")],
)
def test_a_damaged_table_is_still_refused(refusal, damaged, cause):
    assert cause in refusal("x,y\n1.5,2.5\n3.5,4.5\n", damaged)


def test_a_csv_file_with_words_says_why_it_is_no_table(parts, tmp_path):
    for name, row in [("a.csv", "1,5;ok\n"), ("b.csv", "1,6;ok\n")]:
        (tmp_path / name).write_text("x;state\n" + row)
    comma, reason = parts(tmp_path / "a.csv", tmp_path / "b.csv")[""]["notes"]
    assert "not as a decimal mark" in comma
    assert "'ok' is not a number" in reason


def test_control_characters_do_not_reach_the_terminal(fpmatrix, save):
    a, b = (save(f"x \x1b]0;{word}\x07\x9b\x7f is {x} m\n") for word, x in [("a", 1), ("b", 2)])
    shown = fpmatrix("compare", a, b, status=1).stdout
    assert "1 against 2" in shown
    assert not set(shown) & set("\x1b\x07\x9b\x7f")


def test_logs_may_come_from_pipes(fpmatrix_path, save):
    script = '"$0" compare <(cat "$1") <(cat "$2")'
    words = ["bash", "-c", script, fpmatrix_path, save(CLEAN), save(MOVED)]
    assert "2 numbers in 5 lines" in subprocess.run(words, capture_output=True, text=True).stdout
