"""The page of `explain -o DIR`."""

from explain.answers import needs_fma, program
from report.conftest import browser

__all__ = ["browser"]
pytestmark = needs_fma
MARKUP = "</pre><img src=x onerror=alert(1)> ``` |"
BODY = ["double s = 4.9 / x;", f"for (int i = 0; i < 40; i++) {{ s = 1.9 * s * s - 1; // {MARKUP}"]
COMMAND = ["explain", "main.c", "--a", "gcc -O2", "--b", "gcc -O2 -mfma", "-o", "out"]


def test_the_page_and_its_twin_show_the_answer_and_keep_text_as_text(
    write, fpmatrix, browser, tmp_path
):
    write(main_c=program(*BODY, 'if (i % 4 == 0) printf("%.17g\\n", s); }'))
    assert "out/explain.html" in fpmatrix(*COMMAND, status=1, cwd=tmp_path).stderr
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "out/explain.html").as_uri())
    assert len(requests) == 1
    assert page.inner_text("h1").endswith("within rounding")
    assert page.locator(".plot circle").count() == 10
    shaded = page.inner_text(".row[style]")
    assert [
        text for text in (MARKUP, "first value", "+ vfm", "- mulsd") if text not in shaded
    ] == []
    twin = (tmp_path / "out/explain.md").read_text()
    assert [
        text
        for text in ("Within rounding", "`-ffp-contract=off`", "````text", "Chaos", "+ vfm")
        if text not in twin
    ] == []


def test_a_users_file_with_the_page_s_name_is_kept(write, fpmatrix, tmp_path):
    write({"out/explain.md": "mine"}, main_c=program('printf("%a\\n", x);'))
    assert "no page was written" in fpmatrix(*COMMAND, cwd=tmp_path).stderr
    assert (tmp_path / "out/explain.md").read_text() == "mine"
    (tmp_path / "out/explain.md").unlink()
    fpmatrix(*COMMAND, cwd=tmp_path)
    assert "print the same" in (tmp_path / "out/explain.md").read_text()
