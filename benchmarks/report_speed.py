"""Times a study's report, and its page in Chromium, as it is and with ten times the variants."""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

FILTER = """selector => {
  const box = document.querySelector(selector), start = performance.now();
  box.value = "-O2";
  box.dispatchEvent(new Event("input", { bubbles: true }));
  document.body.offsetHeight;
  return performance.now() - start;
}"""


def multiplied(document: dict[str, Any], times: int) -> dict[str, Any]:
    """Adds copies of each variant, with the same results and timings, and returns the document."""

    def copies(name: str) -> list[str]:
        return [name, *(f"{name},copy={k}" for k in range(1, times))]

    document["variants"] = [
        variant | {"id": name} for variant in document["variants"] for name in copies(variant["id"])
    ]
    results = [result for case in document["cases"] for result in case["results"]]
    for group in [*results, *document["findings"]]:
        group["variants"] = [copy for name in group["variants"] for copy in copies(name)]
    for case in document["cases"]:
        times_of = case.get("nanoseconds", {})
        times_of |= {copy: spread for name, spread in times_of.items() for copy in copies(name)}
    return document


def time_page(page_file: Path) -> tuple[float, float]:
    """Returns the seconds to open the page, and the milliseconds that its slowest filter takes."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.monotonic()
        page.goto(page_file.as_uri())
        page.wait_for_selector("body[data-ready]")
        opening = time.monotonic() - start
        boxes = (f"#{section} [name=text]" for section in ("findings", "results", "setup"))
        return opening, max(page.evaluate(FILTER, box) for box in boxes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fpmatrix", type=Path)
    parser.add_argument("study", type=Path, help="a finished study's folder")
    options = parser.parse_args()
    print("variants  render s    MB  open s  filter ms")
    for times in (1, 10):
        document = multiplied(json.loads((options.study / "results.json").read_bytes()), times)
        with tempfile.TemporaryDirectory() as scratch:
            (Path(scratch) / "results.json").write_text(json.dumps(document))
            start = time.monotonic()
            subprocess.run([options.fpmatrix, "report", scratch], check=True, capture_output=True)
            rendering, page_file = time.monotonic() - start, Path(scratch) / "report.html"
            size, (opening, filtering) = page_file.stat().st_size / 1e6, time_page(page_file)
        count = sum(variant["role"] == "matrix" for variant in document["variants"])
        print(f"{count:8}{rendering:10.1f}{size:6.1f}{opening:8.2f}{filtering:11.0f}")


if __name__ == "__main__":
    main()
