import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
OPTION = r"(?<![\w-])--[a-z][\w-]*"
OF_OTHER_TOOLS = ["--binary", "--coverage", "--constraint"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if "://" not in link and (
            not target.exists() or (anchor and anchor not in anchors(target))
        ):
            broken.append(link)
    assert not broken


@each_page
def test_a_command_is_given_only_its_own_options(page, options):
    unknown = []
    for command, rest in re.findall(r"fpmatrix (\w+) ([^`\n]*)", page.read_text()):
        ours = re.sub(r"'[^']*'", "", rest).split(" -- ")[0]
        if command in options:
            unknown += [name for name in re.findall(OPTION, ours) if name not in options[command]]
    assert not unknown


@each_page
def test_an_option_that_is_named_alone_exists(page, options):
    compilers = "".join(path.read_text() for path in ROOT.glob("variants/*.json"))
    scripts = "".join(path.read_text() for path in ROOT.glob("benchmarks/**/*.py"))
    known = set(re.findall(OPTION, compilers + scripts)).union(
        *options.values(), ["--version"], OF_OTHER_TOOLS
    )
    quoted = re.findall(r"`([^`\n]*)`", prose(page))
    named = {match[0] for text in quoted if (match := re.match(OPTION, text))}
    assert named <= known
