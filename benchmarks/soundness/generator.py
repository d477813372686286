"""Makes the program for a seed: picks its parts, names, outputs and two builds."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from . import expressions
from .c_source import c_listing
from .decoys import DECOYS
from .fortran_source import fortran_listing
from .kinds import COMBINABLE, KINDS, PREDICTABLE, kind_of
from .outline import Function, Listing, Outline, Result
from .part import OPTIMISED, TWO_COMPILERS, Contrast, Part, Setting
from .program import PlantedCause, Program

COMPILERS = {
    ("c", "gcc"): "gcc",
    ("c", "clang"): "clang",
    ("c++", "gcc"): "g++",
    ("c++", "clang"): "clang++",
    ("fortran", "gcc"): "gfortran",
}
# gcc and C are drawn most often, because they compile fastest.
COMPILER_WEIGHTS = (42, 14, 16, 6, 22)
VERBS = ("get", "mean", "net", "peak", "edge", "cell", "next", "base")
NOUNS = ("flux", "drag", "heat", "load", "gain", "lift", "mass", "slope")
VARIABLES = ("rho", "vel", "dt", "dx", "phi", "eta", "area", "rate", "depth", "width", "acc", "tmp")
# No label is a part of another.
LABELS = ("energy", "residual =", "pressure:", "mean depth", "momentum", "norm =", "entropy")
CLOCK_LIKE_LABELS = ("time of flight", "wall shear", "elapsed distance =", "decay time (seconds):")
TIMING_LABELS = {"labelled-timing": "Elapsed time (s):", "unlabelled-timing": "setup overhead"}
CHECKSUMS = (("00e1", "00e7"), ("1e10", "10e9"), ("0012", "12e0"), ("9e999", "8e999"))
STYLES = {
    "plain": 66,
    "clock-like-label": 10,
    "timestamp": 7,
    "stderr": 5,
    "unnamed-file": 5,
    "checksum": 7,
}
HARMLESS_CONTRASTS = (
    OPTIMISED,
    Contrast(levels=("-O2", "-O3")),
    Contrast("-ffast-math"),
    Contrast("-freciprocal-math"),
)


def pick_setting(chance: random.Random, kind: str) -> Setting:
    while True:
        setting = Setting(chance, *chance.choices(list(COMPILERS), COMPILER_WEIGHTS)[0])
        if KINDS[kind].suits(setting):
            return setting


def pick_causes(setting: Setting, kind: str) -> list[Part]:
    names = [kind]
    if kind == "either":
        names = setting.random.sample(PREDICTABLE, 2)
    elif kind == "several":
        suitable = [name for name in COMBINABLE if KINDS[name].suits(setting)]
        names = setting.random.sample(suitable, setting.random.choice([2, 2, 2, 3]))
    return [plant(setting) for name in names if (plant := KINDS[name].plant)]


def pick_contrasts(setting: Setting, causes: list[Part], decoys: list[Part]) -> list[Contrast]:
    """Returns what the causes need. Some programs also get a flag that affects only a decoy."""
    chance = setting.random
    if causes:
        extra = [part.contrast for part in decoys if part.contrast == Contrast("-mfma")]
        # x87 has no fused instructions.
        wanted = chance.random() < 0.3 and "excess-precision" not in causes[0].mechanisms
        return [part.contrast for part in causes] + (extra if wanted else [])
    others = [*HARMLESS_CONTRASTS, *([] if setting.is_fortran else [TWO_COMPILERS])]
    return [decoys[0].contrast if chance.random() < 0.7 else chance.choice(others)]


def commands(setting: Setting, contrasts: Sequence[Contrast]) -> tuple[str, str]:
    """Returns the strict build and the loose build."""
    # gcc does not fuse below -O2.
    level = setting.random.choices(["-O2", "-O3"], [8, 1])[0]
    levels = next((each.levels for each in contrasts if each.levels), (level, level))
    other = "clang" if setting.family == "gcc" else "gcc"
    family = other if any(each.two_compilers for each in contrasts) else setting.family
    strict = [COMPILERS[setting.language, family], levels[0]]
    loose = [COMPILERS[setting.language, setting.family], levels[1]]
    for each in contrasts:
        strict += f"{each.both} {each.strict}".split()
        loose += f"{each.both} {each.loose}".split()
    return " ".join(dict.fromkeys(strict)), " ".join(dict.fromkeys(loose))


def name_parts(chance: random.Random, parts: Sequence[Part]) -> list[Function]:
    return [
        Function(
            part,
            f"{chance.choice(VERBS)}_{noun}",
            dict(zip("xyzwtu", chance.sample(VARIABLES, 6), strict=True)),
        )
        for part, noun in zip(parts, chance.sample(NOUNS, len(parts)), strict=True)
    ]


def styled(chance: random.Random, result: Result, style: str) -> Result:
    match style:
        case "clock-like-label":
            return replace(result, label=chance.choice(CLOCK_LIKE_LABELS))
        case "timestamp":
            return replace(result, has_timestamp=True)
        case "stderr":
            return replace(result, stream="stderr")
        case "unnamed-file":
            return replace(result, stream=chance.choice(["summary.txt", "fields.dat"]))
        case "checksum" if all(each.part.strict_value is not None for each in result.functions):
            return replace(result, checksums=chance.choice(CHECKSUMS))
    return result


def listing_of(setting: Setting, outline: Outline) -> Listing:
    if setting.is_fortran:
        return fortran_listing(outline)
    return c_listing(outline, is_cpp=setting.language == "c++")


def files_of(setting: Setting, outline: Outline) -> dict[str, str]:
    return {
        name: "".join(line.text.replace("    ", " " * outline.indent) + "\n" for line in lines)
        for name, lines in listing_of(setting, outline).items()
    }


def planted_cause(listing: Listing, result: Result) -> PlantedCause:
    (function,) = result.functions
    lines = {
        (name, number): line
        for name, text in listing.items()
        for number, line in enumerate(text, 1)
    }
    return PlantedCause(
        function.part.mechanisms,
        function.part.incidental,
        frozenset(place for place, line in lines.items() if line.planted_in == function.name),
        frozenset(place for place, line in lines.items() if function.name in line.uses),
        result.label,
    )


def planted_program(seed: int, kind: str) -> Program:
    chance = random.Random(seed)
    setting = pick_setting(chance, kind)
    causes = pick_causes(setting, kind)
    decoy_makers = chance.sample(DECOYS, chance.choice([0, 1, 1, 2] if causes else [1, 2, 3]))
    decoys = [make(setting) for make in decoy_makers]
    functions = name_parts(chance, causes + decoys)
    labels = chance.sample(LABELS, len(functions))
    separate = [Result(label, (each,)) for label, each in zip(labels, functions, strict=True)]
    results = list(separate)
    if kind == "either":
        results[:2] = [Result(labels[0], tuple(functions[:2]))]
    style = chance.choices(list(STYLES), list(STYLES.values()))[0]
    unstyled, results[0] = results[0], styled(chance, results[0], style)
    separate[0] = replace(separate[0], label=results[0].label)
    tags = [make.__name__.replace("_", "-") for make in decoy_makers]
    tags += [style] if results[0] != unstyled else []
    planted = (separate if kind == "either" else results)[: len(causes)]
    timing = chance.choices([None, *TIMING_LABELS], [8, 1, 1])[0]
    outline = Outline(
        tuple(chance.sample(functions, len(functions))),
        tuple(chance.sample(results, len(results))),
        chance.choices(["one-file", "many-files", "shared"], [6, 2, 2])[0],
        TIMING_LABELS[timing] if timing else None,
        chance.choice([2, 4]),
    )
    a, b = commands(setting, pick_contrasts(setting, causes, decoys))
    if chance.random() < 0.12:
        a, b = b, a
    listing = listing_of(setting, outline)
    timings = [r"^\[\d\d:\d\d:\d\d\]"] if style == "timestamp" else []
    if outline.timing_label:
        timings.append(rf"(?<={re.escape(outline.timing_label)} )[\d.]+$")
    return Program(
        kind,
        files_of(setting, outline),
        a,
        b,
        tuple(planted_cause(listing, result) for result in planted),
        (*tags, *([timing] if timing else [])),
        tuple(timings),
        files_of(setting, replace(outline, results=tuple(separate))) if kind == "either" else None,
    )


def expression_program(seed: int) -> Program:
    program = expressions.generate(seed)
    return Program(
        "expressions",
        {"main" + program.suffix: program.source()},
        f"{program.compiler} -O0",
        f"{program.compiler} -O3 -ffast-math",
        expressions=program,
        arguments=tuple(program.arguments),
    )


def generate(seed: int) -> Program:
    kind = kind_of(seed)
    return expression_program(seed) if kind == "expressions" else planted_program(seed, kind)
