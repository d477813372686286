"""Parts that look like causes, but return the same value in every build."""

from dataclasses import replace

from .formulas import formula_part
from .language_causes import predefined_macro
from .part import Contrast, Part, Setting

FUSING = Contrast("-mfma")


def fused_part(setting: Setting, c: str, fortran: str) -> Part:
    inputs: dict[str, str | list[str]] = {name: setting.number() for name in "xyz"}
    return Part(setting.text(c, fortran), inputs, contrast=FUSING)


def never_runs(setting: Setting) -> Part:
    return fused_part(
        setting,
        "if ($x < 0)\n    return $x * $y + $z / 3;\nreturn $z;",
        "res = $z\nif ($x < 0) res = $x * $y + $z / 3",
    )


def not_printed(setting: Setting) -> Part:
    return fused_part(
        setting,
        "volatile double $t = $x * $y - $z;\nreturn $y;",
        "real(8), volatile :: $t\n$t = $x * $y - $z\nres = $y",
    )


def only_compared(setting: Setting) -> Part:
    return fused_part(
        setting,
        "double $t = $x * $y + $z;\nreturn $t > 1000 ? $x : $y;",
        "real(8) :: $t\n$t = $x * $y + $z\nres = merge($x, $y, $t > 1000)",
    )


def exact_arithmetic(setting: Setting) -> Part:
    formula = setting.random.choice(["$x * $y + $z", "$x / 8.0 + $y * $z", "$x + $y - $x + $z"])
    part = formula_part(setting, formula, {name: setting.whole() for name in "xyz"})
    return replace(part, contrast=setting.random.choice([FUSING, Contrast("-ffast-math")]))


def harmless_macro(setting: Setting) -> Part:
    macro, contrast = predefined_macro(setting)
    return Part(
        setting.text(
            "volatile double $t[${f}_BLOCK];\n$t[1] = $x;\nreturn $t[1];",
            "real(8), volatile :: $t(${f}_BLOCK)\n$t(1) = $x\nres = $t(1)",
        ),
        {"x": setting.number()},
        contrast=contrast,
        helpers=f"#ifdef {macro}\n#define ${{f}}_BLOCK 8\n#else\n#define ${{f}}_BLOCK 2\n#endif",
        headers=("math.h",) if macro == "FP_FAST_FMA" else (),
    )


def legal_cast(setting: Setting) -> Part:
    body, helpers = setting.random.choice(
        [
            (
                "struct ${f}_cell $t = {{(int)$x}, $x};\nreturn ((struct ${f}_head*)&$t)->n;",
                "struct ${f}_head { int n; };\n"
                "struct ${f}_cell { struct ${f}_head head; double $u; };",
            ),
            ("double $t = $x;\nreturn ((unsigned char*)&$t)[6];", ""),
            ("int $t = (int)$x;\n*(unsigned*)&$t += 3;\nreturn $t;", ""),
            ("double $t = $x;\nlong* $u = (long*)&$t;\nreturn *(double*)$u;", ""),
        ]
    )
    contrast = Contrast(strict="-fno-strict-aliasing")
    return Part(
        setting.text(body, "res = ishft(transfer($x, 0_8), -48)"),
        {"x": setting.number()},
        contrast=contrast,
        helpers=setting.text(helpers, ""),
    )


DECOYS = (never_runs, not_printed, only_compared, exact_arithmetic, harmless_macro, legal_cast)
