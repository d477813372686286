"""Reports of studies made here: with markup in the user's text, and without a disassembler."""

import csv
import os
import re
from pathlib import Path

import pytest

MARKUP = "</script><img src=x onerror=alert(1)>|`*"
X87 = ["--variant", "gcc,fpmath=x87"]
KERNEL = (Path(__file__).parents[1] / "study/programs/template.hpp").read_text()


@pytest.fixture(params=["kernel", "program"])
def marked_up(request, fpmatrix, tmp_path):
    if request.param == "kernel":
        source, options = tmp_path / "=1+1 <img src=x>.hpp", ["--precision", "f64", "--size", "64"]
        source.write_text(KERNEL.replace("BODY", f"out[i] = x[i] * x[i] - T(1);  // {MARKUP}"))
    else:
        source, options = tmp_path / "=1+1 <img src=x>.c", []
        source.write_text(
            "#include <stdio.h>\nvolatile double x = 0.1;\nint main(void) {\n"
            f'  printf("{MARKUP} %a\\n", x * 10 - 1);\n}}\n'
        )
    fpmatrix("study", source.name, *X87, *options, "-o", "out", cwd=tmp_path)
    return tmp_path / "out"


def test_the_users_text_stays_text(marked_up, open_page):
    page = open_page(marked_up)
    assert MARKUP in page.inner_text("#findings") and "Excess precision" in page.inner_text("main")
    assert page.locator("img").count() == 0

    markdown = (marked_up / "report.md").read_text()
    assert MARKUP in markdown
    assert "<img" not in re.sub(r"(`+).*?(?<!`)\1(?!`)", "", markdown, flags=re.DOTALL)

    for table in marked_up.glob("*.csv"):
        with table.open(newline="") as file:
            assert [cell for row in csv.reader(file) for cell in row if cell[:1] == "="] == []


def test_a_missing_disassembler_costs_its_own_view(fpmatrix, tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for tool in Path("/usr/bin").iterdir():
        if "objdump" not in tool.name:
            (tools / tool.name).symlink_to(tool)
    others = [d for d in os.environ["PATH"].split(":") if not (Path(d) / "objdump").exists()]
    without = {**os.environ, "PATH": ":".join([str(tools), *others])}
    arguments = ["--kernel", "subnormals", "--precision", "f32", "--variant", "gcc,ftz=on"]
    fpmatrix("study", *arguments, "-o", tmp_path / "out", env=without)
    for name in ("report.md", "report.html"):
        text = (tmp_path / "out" / name).read_text()
        assert "objdump was not installed, so there is no x86 assembly" in text
        assert "Flush to zero" in text and "2 distinct results" in text
