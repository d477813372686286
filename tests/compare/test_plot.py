import numpy as np

from fpmatrix_report.compare_plot import draw


def test_the_command_writes_a_plot_of_the_verdicts(fpmatrix, save, random, tmp_path):
    a, b = random.normal(size=(2, 7, 7))
    named = save(b @ a).rename(tmp_path / "cost $x$.npy")
    operation = "--op", "gemm", "--input", save(a), save(b)
    fpmatrix("compare", save(a @ b), named, *operation, "--plot", tmp_path / "p.svg", status=1)
    picture = (tmp_path / "p.svg").read_text()
    assert "B: not rounding (swapped-operands, transposed)" in picture
    assert "cost $x$.npy" in picture
    assert "mathdefault" not in picture


def test_special_values_get_a_bar_of_their_own(compare):
    figure = draw(compare(np.array([1.0, 2, 3]), np.array([1.0, np.nan, np.inf])))
    assert [bar.get_height() for bar in figure.axes[0].patches] == [1] + [0] * 10 + [2]


def test_a_plot_needs_a_known_ending(refusal):
    assert ".png, .svg or .pdf" in refusal("1", "2", "--plot", "data.csv")
