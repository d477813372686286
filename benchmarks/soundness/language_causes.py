"""Causes that come from what the language leaves to the compiler, and from its macros."""

from dataclasses import replace
from fractions import Fraction

from .part import OPTIMISED, TWO_COMPILERS, Contrast, Part, Setting


def evaluation_order(setting: Setting) -> Part:
    factor = setting.random.choice([5, 13, 21, 29])
    helpers = f"""static unsigned ${{f}}_state = {setting.random.randint(1, 99)};
static double ${{f}}_next(void) {{
    ${{f}}_state = (${{f}}_state * {factor} + 7) % 1024;
    return ${{f}}_state;
}}
"""
    shapes = [
        (
            "@return ${f}_mix(${f}_next(), ${f}_next()) + $x;",
            "static double ${f}_mix(double $t, double $u) { return $t * 1024 + $u; }",
        ),
        (
            "@double $w = ${f}_mix(${f}_next(), $x, ${f}_next());\nreturn $w;",
            "static double ${f}_mix(double $t, double $x, double $u) { return $t - $u + $x; }",
        ),
    ]
    if setting.language == "c++":
        shapes.append(
            (
                "@${f}_pair $w(${f}_next(), ${f}_next());\nreturn $w.$t - $w.$u + $x;",
                "struct ${f}_pair {\n    ${f}_pair(double p, double q) : $t(p), $u(q) {}\n"
                "    double $t, $u;\n};",
            )
        )
    body, more = setting.random.choice(shapes)
    return Part(
        body, {"x": setting.whole()}, ("evaluation-order",), TWO_COMPILERS, helpers=helpers + more
    )


def folded_quotient(setting: Setting) -> Part:
    """A quotient of constants, which the compiler rounds to nearest whatever the mode."""
    top, bottom = setting.random.choice([1, 2, 4, 5, 8]), setting.random.choice([3, 7, 11, 13, 23])
    mode = "FE_UPWARD" if top / bottom < Fraction(top, bottom) else "FE_DOWNWARD"
    body = f"""@fesetround({mode});
@volatile double $t = {top}.0 / {bottom}.0;
@fesetround(FE_TONEAREST);
return $t;"""
    mechanisms = ("rounding-mode", "constant-folding")
    return Part(body, {"x": setting.number()}, mechanisms, Contrast(strict="-frounding-math"))


def merged_bounds(setting: Setting) -> Part:
    """The two ends of an interval, which the optimiser computes only once."""
    formula = f"$x {setting.random.choice('/*')} $y"
    first, second = setting.random.sample(["FE_DOWNWARD", "FE_UPWARD"], 2)
    body = f"""@fesetround({first});
@double $t = {formula};
@fesetround({second});
@double $u = {formula};
@fesetround(FE_TONEAREST);
return $u == $t ? 0 : 1;"""
    return Part(body, {"x": setting.number(), "y": setting.number()}, ("rounding-mode",), OPTIMISED)


def rounding_mode(setting: Setting) -> Part:
    make = folded_quotient if setting.random.random() < 0.3 else merged_bounds
    return replace(make(setting), headers=("fenv.h",), may_inline=False)


def predefined_macro(setting: Setting) -> tuple[str, Contrast]:
    """Returns a macro, and a pair of builds of which just one defines it."""
    macros = [("__OPTIMIZE__", OPTIMISED), ("__FAST_MATH__", Contrast("-ffast-math"))]
    if not setting.is_fortran:
        macros += [("__FMA__", Contrast("-mfma")), ("__clang__", TWO_COMPILERS)]
    if (setting.language, setting.family) == ("c", "gcc"):
        macros += [("FP_FAST_FMA", Contrast("-mfma"))] * 2
    return setting.random.choice(macros)


def conditional_source(setting: Setting) -> Part:
    macro, contrast = predefined_macro(setting)
    test = setting.random.choice([f"#ifdef {macro}", f"#ifndef {macro}", f"#if defined({macro})"])
    first, second = setting.random.sample(range(2, 60), 2)
    part = Part(
        "",
        {"x": setting.whole()},
        ("conditional-source",),
        contrast,
        headers=("math.h",) if macro == "FP_FAST_FMA" else (),
    )

    def choice(line: str) -> str:
        return f"@{test}\n@{line.format(first)}\n@#else\n@{line.format(second)}\n#endif"

    # The arithmetic is exact, so fusing it changes nothing.
    if setting.random.random() < 0.5:
        return replace(part, body=choice(setting.text("return $x * 4 + {};", "res = $x * 4 + {}")))
    body = setting.text("@return $x * 4 + ${f}_STEP;", "@res = $x * 4 + ${f}_STEP")
    return replace(part, body=body, helpers=choice("#define ${{f}}_STEP {}"))


def errno(setting: Setting) -> Part:
    calls = [("sqrt", "-"), ("log", "-"), ("acos", ""), ("exp", "9")]
    # clang still sees errno change after a call that stays a call.
    name, sign = setting.random.choice(calls if setting.family == "gcc" else calls[:1])
    ending = setting.random.choice(["@return errno;", "@int n = errno;\nreturn n != 0;"])
    return Part(
        f"@errno = 0;\n@volatile double $t = {name}($x);\n{ending}",
        {"x": sign + setting.number(100, 900)},
        ("errno",),
        Contrast("-fno-math-errno"),
        headers=("errno.h", "math.h"),
        may_inline=False,
    )
