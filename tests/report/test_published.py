"""reports/, and the links of every page of the manual."""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REPORTS = ROOT / "reports"


def publish(study, folder):
    command = [ROOT / "scripts/publish", study, "-o", folder]
    return subprocess.run(command, capture_output=True, text=True)


def published(pattern):
    return [path for path in REPORTS.rglob(pattern) if REPORTS / "latest" not in path.parents]


def test_the_pages_are_what_their_data_gives(tmp_path):
    (tmp_path / "problems").mkdir()
    assert publish(REPORTS, tmp_path).returncode == 0
    pages = {path.relative_to(tmp_path): path.read_text() for path in tmp_path.rglob("*.md")}
    assert len(pages) > 3 + len(json.loads((ROOT / "variants/mechanisms.json").read_text()))
    assert [name for name, text in pages.items() if (REPORTS / name).read_text() != text] == []


def test_it_is_small_and_wholly_confirmed(document):
    assert sum(path.stat().st_size for path in published("*") if path.is_file()) < 5_000_000
    assert document["machine"]["gpu"]
    assert {finding["status"] for finding in document["findings"]} == {"confirmed"}


def test_a_study_without_a_gpu_is_not_published(document, tmp_path):
    machine = document["machine"] | {"gpu": None, "why_no_gpu": "there is no driver"}
    (tmp_path / "results.json").write_text(json.dumps(document | {"machine": machine}))
    result = publish(tmp_path, tmp_path / "out")
    assert result.returncode == 2 and "needs a real GPU run" in result.stderr
    assert not (tmp_path / "out").exists()


def test_every_link_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *published("*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            if not target.exists():
                broken.append((page.name, file))
            elif anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                if anchor not in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]:
                    broken.append((page.name, file, anchor))
    assert broken == []
