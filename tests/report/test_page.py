"""The HTML report, in headless Chromium."""

import re

import pytest


def luminance(colour):
    channels = [float(part) / 255 for part in re.findall(r"[\d.]+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def style(page, selector, name):
    return page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{name}")


def test_the_first_screen_answers_the_four_questions(open_page, reference, document):
    page, summary = open_page(reference), document["summary"]
    assert f"{summary['cases_that_differ']} of {summary['cases']} cases" in page.inner_text("h1")
    count, causes, closest, gpu = page.locator(".answers dd").all_inner_texts()
    assert f"{summary['distinct_results']} distinct results" in count
    assert "fused multiply-add" in causes and "confirmed" in causes
    assert f"closest in {summary['closest']['cases']} of" in closest
    assert "-fmad=false" in gpu and "maths library" in gpu and "tree_reduction" in gpu
    box = page.locator(".answers").bounding_box()
    assert box["y"] + box["height"] < 800


def test_the_map_tells_its_states_apart_without_colour(open_page, reference):
    page = open_page(reference)
    states = ["effect", "no-effect", "ignored", "rejected", "not-run"]
    page.add_style_tag(content="html { filter: grayscale(1) }")
    assert len({page.locator(f".legend .{state}").screenshot() for state in states}) == len(states)
    page.locator("#map td", has=page.locator(".ignored")).first.click()
    assert "ignored by the compiler: " in page.inner_text("#map .reading")


def test_a_finding_carries_its_whole_proof(open_page, reference):
    page = open_page(reference)
    for name, value in [("kernel", "cube"), ("precision", "f64"), ("mechanism", "fma-contraction")]:
        page.select_option(f"#findings [name={name}]", value)
    finding = page.locator("details.finding[open]")
    text = " ".join(finding.text_content().split())
    for part in [
        "Fused multiply-add",
        "Minimal choices",
        "kernels/cube.hpp:",
        "fma.rn.f64",
        "rn(a + rn(rn(a*a)*a))",
        "fma(rn(a*a), a, a)",
        "Worst element",
        "Error against the exact result",
        "fpmatrix study --kernel cube --precision f64",
    ]:
        assert part in text
    assert finding.locator("mark").count() > 0


def test_variants_can_be_filtered_and_sorted(open_page, reference):
    page = open_page(reference)
    dot = page.locator("#results option", has_text=re.compile("^dot f32 ")).get_attribute("value")
    page.select_option("#results [name=case]", dot)
    page.locator("#results thead").get_by_text("Max ULP").click()
    errors = page.locator("#results tr.group [data-label='Max ULP']").all_inner_texts()
    errors = [float(text.replace(",", "")) for text in errors]
    assert len(errors) > 2 and errors == sorted(errors)
    page.fill("#results [name=text]", "-fmad=true")
    builds = page.locator("#results tr.member code").all_inner_texts()
    assert builds and all("nvcc" in build for build in builds)
    assert page.locator("#results .charts svg").count() == 3


def test_a_wider_budget_is_met_in_more_cases(open_page, reference):
    page, met = open_page(reference), []
    for budget in ("0.5", "1000"):
        page.fill("#speed [name=budget]", budget)
        met.append(int(re.search(r"met in (\d+)", page.inner_text("#speed output"))[1]))
    assert 0 < met[0] < met[1]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "dark"), (375, "light"), (375, "dark")])
def test_it_fits_and_is_legible(open_page, reference, width, scheme):
    page = open_page(reference, width, scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    paper = luminance(style(page, "body", "backgroundColor"))
    assert (paper < 0.1) == (scheme == "dark")
    for selector in ("h1", ".lead", "#mechanisms a"):
        dim, bright = sorted([paper, luminance(style(page, selector, "color"))])
        assert (bright + 0.05) / (dim + 0.05) >= 4.5, selector
