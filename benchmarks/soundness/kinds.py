"""The kinds of program, and how often each is drawn."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from . import arithmetic_causes as arithmetic
from . import language_causes as language
from . import undefined_causes as undefined
from .part import Part, Setting

C_FAMILY, FORTRAN = ("c", "c++"), ("fortran",)


@dataclass(frozen=True)
class Kind:
    weight: float
    plant: Callable[[Setting], Part] | None = None
    languages: tuple[str, ...] = C_FAMILY + FORTRAN
    families: tuple[str, ...] = ("gcc", "clang")

    def suits(self, setting: Setting) -> bool:
        return setting.language in self.languages and setting.family in self.families


KINDS = {
    "none": Kind(26),
    "several": Kind(7),
    "either": Kind(4),
    "expressions": Kind(6),
    "fma-contraction": Kind(9, arithmetic.fma_contraction),
    "reciprocal": Kind(4, arithmetic.reciprocal),
    "reassociation": Kind(3, arithmetic.reassociation),
    "vectorised-sum": Kind(2, arithmetic.vectorised_sum),
    "finite-math": Kind(3, arithmetic.finite_math),
    "signed-zero": Kind(3, arithmetic.signed_zero),
    "flush-to-zero": Kind(3, arithmetic.flush_to_zero),
    "excess-precision": Kind(3, arithmetic.excess_precision, families=("gcc",)),
    "constant-folding": Kind(3, arithmetic.constant_folding, families=("gcc",)),
    "math-library": Kind(1.5, arithmetic.matmul, FORTRAN),
    "evaluation-order": Kind(3, language.evaluation_order, C_FAMILY),
    "rounding-mode": Kind(2.5, language.rounding_mode, C_FAMILY),
    "conditional-source": Kind(4, language.conditional_source),
    "errno": Kind(2.5, language.errno, C_FAMILY),
    "type-punning": Kind(1.5, undefined.type_punning, C_FAMILY),
    "signed-overflow": Kind(1.5, undefined.signed_overflow, C_FAMILY),
    "uninitialised-local": Kind(2, undefined.uninitialised_local),
    "uninitialised-heap": Kind(1.5, undefined.uninitialised_heap, C_FAMILY),
    "out-of-bounds": Kind(2, undefined.out_of_bounds),
    "missing-save": Kind(1, undefined.missing_save, FORTRAN),
    "aliased-arguments": Kind(1, undefined.aliased_arguments, FORTRAN),
}
# The generator knows the strict values of these, so two of them can share an output.
PREDICTABLE = ("fma-contraction", "reciprocal", "reassociation")
# The flags of any of these leave the others at work.
COMBINABLE = (
    *PREDICTABLE,
    "finite-math",
    "signed-zero",
    "flush-to-zero",
    "constant-folding",
    "evaluation-order",
    "conditional-source",
    "errno",
)


def kind_of(seed: int) -> str:
    weights = [kind.weight for kind in KINDS.values()]
    return random.Random(f"kind {seed}").choices(list(KINDS), weights)[0]
