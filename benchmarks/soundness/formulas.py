"""Turns a formula into a part, in one of several layouts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from .arithmetic import DOUBLE, EXTENDED, SINGLE, evaluate
from .part import Part, Setting

# Each layout is a body and its helpers.
C_LAYOUTS = [
    ("@return FORMULA;", ""),
    ("@$T $t = FORMULA;\nreturn $t;", ""),
    (
        "$T $t = 0;\nfor (int i = 0; i < ${f}_n; ++i) {\n@    $t = FORMULA;\n}\nreturn $t;",
        "volatile int ${f}_n = 1;",
    ),
    ("return ${f}_of(NAMES);", "static inline $T ${f}_of(PARAMETERS) {\n@    return FORMULA;\n}"),
    ("@return ${f}_OF(NAMES);", "@#define ${f}_OF(NAMES) (FORMULA)"),
]
CPP_LAYOUTS = [
    ("auto $u = [=] {\n@    return FORMULA;\n};\nreturn $u();", ""),
    (
        "return ${f}_rule<$T>::apply(NAMES);",
        "template <class Real> struct ${f}_rule {\n    static Real apply(PARAMETERS) {\n"
        "@        return FORMULA;\n    }\n};",
    ),
]
FORTRAN_LAYOUTS = [
    ("@res = FORMULA", ""),
    ("$T :: $t\n@$t = FORMULA\nres = $t", ""),
    ("@res = &\n@    FORMULA", ""),
    (
        "integer, volatile :: n = 1\ninteger :: i\nres = 0\n"
        "do i = 1, n\n@    res = FORMULA\nend do",
        "",
    ),
]


def formula_part(
    setting: Setting, formula: str, inputs: Mapping[str, str], single: bool = False
) -> Part:
    layouts = {"c": C_LAYOUTS, "c++": C_LAYOUTS + CPP_LAYOUTS, "fortran": FORTRAN_LAYOUTS}
    suffix = setting.text("f", "") if single else setting.text("", "d0")
    words = {
        "FORMULA": re.sub(r"\d+\.\d+", rf"\g<0>{suffix}", formula),
        "NAMES": ", ".join(f"${name}" for name in inputs),
        "PARAMETERS": ", ".join(f"$T ${name}" for name in inputs),
    }
    body, helpers = (
        re.sub("|".join(words), lambda match: words[match[0]], text)
        for text in setting.random.choice(layouts[setting.language])
    )
    return Part(body, dict(inputs), single=single, helpers=helpers)


def sensitive_part(setting: Setting, shapes: Sequence[Sequence[str]]) -> Part:
    """Picks a shape, and inputs on which its formula differs from each of its rewrites.

    A shape is a formula and then its rewrites. With none, the rewrite is to compute in x87
    precision. `C` and `K` stand for constants.
    """
    shape = setting.random.choice(shapes)
    single = setting.random.random() < 0.3
    bits = SINGLE if single else DOUBLE
    while True:
        first, second = setting.number(), setting.number()
        formula, *rewrites = (text.replace("C", first).replace("K", second) for text in shape)
        inputs = {name: setting.number() for name in "xyzw" if f"${name}" in formula}
        strict = evaluate(formula, inputs, bits, bits)
        loose = [evaluate(text, inputs, bits, bits) for text in rewrites]
        if strict not in (loose or [evaluate(formula, inputs, bits, EXTENDED)]):
            part = formula_part(setting, formula, inputs, single)
            return replace(part, strict_value=float(strict))
