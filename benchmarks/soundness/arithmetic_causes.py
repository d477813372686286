"""Causes in which the compiler or the processor does the arithmetic in another way."""

import math
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal, localcontext

from .formulas import formula_part, sensitive_part
from .part import OPTIMISED, PLANTED, Contrast, Part, Setting

REWRITES = ("fma-contraction", "reassociation", "reciprocal")
ASSOCIATIVE = "-fassociative-math -fno-signed-zeros -fno-trapping-math"

FUSED = [
    ("$x * $y + $z", "exact($x * $y) + $z"),
    ("$z - $x * $y", "$z - exact($x * $y)"),
    ("$x * C - $y", "exact($x * C) - $y"),
    ("$x * $y - $z * $w", "exact($x * $y) - $z * $w", "$x * $y - exact($z * $w)"),
    ("($x * $y + $z) * $y + $w", "exact((exact($x * $y) + $z) * $y) + $w"),
]
DIVIDED = [
    ("$x / C", "$x * (1.0 / C)"),
    ("($x + $y) / C", "($x + $y) * (1.0 / C)"),
    ("$x * $y / C", "$x * $y * (1.0 / C)"),
]
REGROUPED = [
    ("$x + $y - $x", "$y"),
    ("$x * C * K", "$x * (C * K)"),
    ("$x + C + K", "$x + (C + K)"),
]
WIDENED = [("$x * $y - $z",), ("$x + $y - $z",), ("$x / $y * $z",), ("$x * $x - $y * $y",)]

# Functions that the maths library does not always round correctly, and their exact values.
LIBRARY: dict[str, tuple[Callable[[float], float], Callable[[Decimal], Decimal]]] = {
    "sinh": (math.sinh, lambda x: (x.exp() - (-x).exp()) / 2),
    "cosh": (math.cosh, lambda x: (x.exp() + (-x).exp()) / 2),
    "tanh": (math.tanh, lambda x: 1 - 2 / ((2 * x).exp() + 1)),
    "log10": (math.log10, Decimal.log10),
}


def loosened(setting: Setting, flags: str) -> Contrast:
    """Returns these flags, or sometimes the umbrella flag that holds them."""
    return Contrast("-ffast-math" if setting.random.random() < 0.1 else flags)


def fma_contraction(setting: Setting) -> Part:
    contrasts = [
        Contrast("-mfma"),
        Contrast("-march=haswell"),
        Contrast(strict="-ffp-contract=off", both="-mfma"),
    ]
    return replace(
        sensitive_part(setting, FUSED),
        mechanisms=("fma-contraction",),
        incidental=REWRITES,
        contrast=setting.random.choices(contrasts, [6, 1, 3])[0],
    )


def reciprocal(setting: Setting) -> Part:
    return replace(
        sensitive_part(setting, DIVIDED),
        mechanisms=("reciprocal",),
        incidental=REWRITES,
        contrast=loosened(setting, "-freciprocal-math"),
    )


def reassociation(setting: Setting) -> Part:
    return replace(
        sensitive_part(setting, REGROUPED),
        mechanisms=("reassociation",),
        incidental=REWRITES,
        contrast=loosened(setting, ASSOCIATIVE),
    )


def cancelling_terms(setting: Setting, count: int, second: int) -> list[str]:
    """Returns ordinary numbers, but for a large first one and its negation at index `second`."""
    terms = [setting.number() for _ in range(count)]
    terms[0], terms[second] = f"{terms[0]}e5", f"-{terms[0]}e5"
    return terms


def vectorised_sum(setting: Setting) -> Part:
    count = setting.random.choice([16, 24, 32])
    # The large terms cancel at once in a serial sum, but swamp their own lanes in a vector.
    terms = cancelling_terms(setting, count, 1)
    body = setting.text(
        "$T $t = 0;\nint n = (int)$y;\n@for (int i = 0; i < n; ++i)\n@    $t += $x[i];\nreturn $t;",
        "$T :: $t\ninteger :: i\n$t = 0\n"
        "@do i = 1, int($y)\n@    $t = $t + $x(i)\nend do\nres = $t",
    )
    return Part(
        body,
        {"x": terms, "y": f"{count}.0"},
        ("reassociation", "summation-order"),
        Contrast(ASSOCIATIVE, levels=("-O3", "-O3")),
        single=setting.random.random() < 0.5,
        may_inline=False,
    )


def finite_math(setting: Setting) -> Part:
    shapes = [
        (setting.text("$x != $x", "$x /= $x"), "nan"),
        (setting.text("__builtin_isnan($x)", "isnan($x)"), "nan"),
        (setting.text("__builtin_isinf($x)", ".not. ($x == $x)"), setting.text("inf", "nan")),
    ]
    test, value = setting.random.choice(shapes)
    body = setting.text(
        f"@if ({test})\n@    return $y;\n@return $z;",
        f"res = $z\n@if ({test}) then\n@    res = $y\nend if",
    )
    return Part(
        body,
        {"x": value, "y": "-" + setting.number(), "z": setting.number()},
        ("finite-math",),
        loosened(setting, "-ffinite-math-only"),
    )


def signed_zero(setting: Setting) -> Part:
    same = setting.number()
    formula, inputs = setting.random.choice(
        [
            ("$x + 0.0", {"x": "-0.0"}),
            ("0.0 - $x", {"x": "0.0"}),
            ("$x * $y + 0.0", {"x": "0.0", "y": "-" + same}),
        ]
    )
    return replace(
        formula_part(setting, formula, inputs, setting.random.random() < 0.3),
        mechanisms=("signed-zero",),
        contrast=loosened(setting, "-fno-signed-zeros"),
    )


def flush_to_zero(setting: Setting) -> Part:
    formula, first, second = setting.random.choice(
        [("$x * $y", -160, -153), ("$x / $y", -300, 14), ("$x * $y", -315, 200)]
    )
    inputs = {"x": f"{setting.number()}e{first}", "y": f"{setting.number()}e{second}"}
    return replace(
        formula_part(setting, formula, inputs),
        mechanisms=("flush-to-zero",),
        contrast=Contrast(setting.random.choice(["-ffast-math", "-funsafe-math-optimizations"])),
    )


def sum_through_pointer(setting: Setting) -> Part:
    """A legal program whose x87 sum stays in a register only with type-based alias analysis."""
    helpers = """__attribute__((noinline)) void ${f}_add($T* $t, int* n, const $T* $x, int last) {
@    for (int i = 0; i < last; ++i) {
@        *$t += $x[i];
        ++*n;
    }
}"""
    return Part(
        "$T $t = 0;\nint n = 0;\n${f}_add(&$t, &n, $x, (int)$y);\nreturn $t;",
        {"x": cancelling_terms(setting, 12, 11), "y": "12.0"},
        contrast=Contrast(strict="-fno-strict-aliasing", both="-mfpmath=387"),
        single=True,
        helpers=helpers,
    )


def excess_precision(setting: Setting) -> Part:
    if setting.is_fortran or setting.random.random() < 0.7:
        part = replace(sensitive_part(setting, WIDENED), contrast=Contrast("-mfpmath=387"))
    else:
        part = sum_through_pointer(setting)
    # The value is rounded, or not, where it is returned.
    body = part.body.replace("\nreturn", f"\n{PLANTED}return").replace("\nres = $", "\n@res = $")
    return replace(part, body=body, mechanisms=("excess-precision",), may_inline=False)


def constant_folding(setting: Setting) -> Part:
    name = setting.random.choice(list(LIBRARY))
    library, exact = LIBRARY[name]
    with localcontext(prec=50):
        # A correctly rounded library has no such argument, and the builds then agree.
        for _ in range(200):
            argument = setting.number(0.3, 1.9)
            if library(float(argument)) != float(exact(Decimal(float(argument)))):
                break
    contrasts = [OPTIMISED] if setting.is_fortran else [OPTIMISED, Contrast(strict="-fno-builtin")]
    body = setting.text(
        f"double $t = {argument};\n@double $u = {name}($t);\nreturn $u;",
        f"$T :: $t\n$t = {argument}d0\n@res = {name}($t)",
    )
    return Part(
        body,
        {"x": setting.number()},
        ("constant-folding", "math-library"),
        setting.random.choice(contrasts),
        headers=("math.h",),
    )


def matmul(setting: Setting) -> Part:
    size, step = setting.random.randint(8, 20), setting.random.randint(3, 90)
    # A sum of these single-precision numbers is exact in double precision.
    body = f"""$T :: $t({size}, {size}), $u({size}, {size}), $w({size}, {size})
integer :: i, j
do j = 1, {size}
    do i = 1, {size}
        $t(i, j) = real(mod(i * {step} + j * j * 7919, 65521) + int($x))
        $u(i, j) = real(mod(i * i * 6007 + j * {step}, 65521))
    end do
end do
@$w = matmul($t, $u)
res = sum(dble($w))"""
    return Part(
        body,
        {"x": setting.whole()},
        ("math-library", "summation-order"),
        setting.random.choice([OPTIMISED, Contrast(strict="-finline-matmul-limit=0")]),
        incidental=("fma-contraction",),
        single=True,
    )
