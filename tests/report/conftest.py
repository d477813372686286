import gzip
import json
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def stored():
    """The published study's results.json: a recorded run that included a GPU."""
    return gzip.decompress((ROOT / "reports/results.json.gz").read_bytes())


@pytest.fixture(scope="session")
def document(stored):
    return json.loads(stored)


@pytest.fixture(scope="session")
def report(fpmatrix):
    """`fpmatrix report` on a machine with no compiler."""

    def run(*arguments, status=0):
        bare = {"PATH": "/nonexistent", "FPMATRIX_PYTHON": sys.executable}
        return fpmatrix("report", *arguments, status=status, env=bare)

    return run


@pytest.fixture(scope="session")
def reference(report, stored, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    (folder / "results.json").write_bytes(stored)
    (folder / "stdout").write_text(report(folder, "--ulp-budget", "1").stdout)
    return folder


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(browser):
    """Opens a folder's report offline. It must raise no error and ask for no other file."""
    context, faults = browser.new_context(offline=True), []

    def open_report(folder, width=1280, scheme="light"):
        page, address = context.new_page(), (folder / "report.html").as_uri()
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    context.close()
    assert faults == []
