"""The reference study's front page, and its table of what each flag did."""

from .. import markdown as md
from ..answers import headline, setup
from ..charts import CAPTIONS
from ..effects import columns, refusal
from ..markdown_report import effect_table, opening, picture
from ..study import Study
from ..wording import Code, Phrase


def _mechanism_table(study: Study) -> str:
    seen = {entry["mechanism"]: entry for entry in study.summary["mechanisms"]}
    rows = [
        [
            md.link(study.titles([name]), f"mechanisms/{name}.md"),
            study.mechanism(name)["summary"],
            str(len(seen[name]["kernels"])) if name in seen else "not seen",
            str(seen[name]["findings"]) if name in seen else "",
        ]
        for name in dict.fromkeys([*seen, *study.document["mechanisms"]])
    ]
    return md.table(["Mechanism", "What happens", "Kernels", "Findings"], rows, right=[2, 3])


def _agreement(study: Study) -> str:
    comparison = study.summary["cpu_gpu"]
    if comparison is None:
        return ""
    rows = [
        [Code(study.build(device["variant"])), f"{device['agree']} of {device['of']}"]
        for device in sorted(comparison["devices"], key=lambda device: -device["agree"])
    ]
    return md.section(
        "CPU against GPU",
        md.inline(["The cases with the bits of ", Code(study.build(comparison["host"])), "."])
        + " A `-DFPMATRIX_` macro is no compiler setting: it changes the maths library or the order"
        " of a sum, to show that those are what is left.",
        md.table(["GPU build", "Cases that agree"], rows, right=[1]),
    )


def front_page(study: Study, figures: list[str], has_problems: bool) -> str:
    contents: list[list[str | Phrase]] = [
        [
            md.link("compilers.md", "compilers.md"),
            "What each version of each compiler does by default, and with each flag",
        ],
        [md.link("flags.md", "flags.md"), "What each flag really did, compiler by compiler"],
        [
            md.link("report.html", "report.html"),
            "Every finding and variant; download it to open it",
        ],
        [md.link("results.json.gz", "results.json.gz"), "The data behind all of these pages"],
    ]
    if has_problems:
        contents.append([md.link("problems/", "problems/"), "Reported problems, reproduced"])
    charts = [name for name in figures if name != "mechanisms"]
    return md.blocks(
        f"# The reference study: {md.inline(headline(study))}",
        opening(study),
        picture(study, "mechanisms") if "mechanisms" in figures else "",
        md.section("A page for each mechanism", _mechanism_table(study)),
        md.section("Also here", md.table(["File", "Holds"], contents)),
        md.section("Hardware and versions", md.table(["Part", "Version"], setup(study))),
        _agreement(study),
        *(md.section(CAPTIONS[name][0], picture(study, name)) for name in charts),
        "## Making it again",
        "`scripts/publish` runs the default study, which needs a GPU, and writes these files. "
        "`scripts/publish reports` writes them again from the data here. "
        "[docs/reports.md](../docs/reports.md) says more.",
    )


def flags_page(study: Study) -> str:
    tried = columns(study)
    parts = []
    backends = {each["id"]: each["backend"] for each in study.document["compilers"]}
    for title, on_host in (("Host compilers", True), ("GPU compilers", False)):
        chosen = [key for key in tried if (backends[key[0]] == "host") == on_host]
        parts.append(md.section(title, md.table(*effect_table(study, chosen))))
    reasons = [
        [toolchain, Code(study.spelling([choice], toolchain)), probe["status"], Code(reason)]
        for toolchain, choice in tried
        if (reason := refusal(study, toolchain, choice))
        for probe in [study.probes[toolchain, choice]]
    ]
    return md.blocks(
        "# What each flag really did",
        "From [the reference study](README.md). A cell counts the kernels in which the choice "
        "changed the bits, over pairs of builds that differ in that choice alone. A choice can "
        "matter only in company: an instruction set changes bits by letting the compiler fuse.",
        md.table(
            ["Word", "Meaning"],
            [
                ["no effect", "The compiler obeyed, and no kernel's bits changed"],
                ["ignored", "The compiler took the flag and did nothing with it"],
                ["rejected", "The compiler, as installed, refused the flag"],
                ["not run", "No pair gave results, so nothing is known"],
                ["blank", "The matrix does not try it on this further version of a compiler"],
            ],
        ),
        *parts,
        md.section(
            "Ignored and rejected", md.table(["Compiler", "Flag", "Verdict", "Why"], reasons)
        ),
    )
