"""Exact evaluation of a formula, used to choose inputs on which a rewrite changes the result."""

import ast
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

SINGLE, DOUBLE, EXTENDED = 24, 53, 64

OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def rounded(value: Fraction, bits: int) -> Fraction:
    """Rounds to the nearest number with so many significant bits."""
    exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
    if abs(value) >= Fraction(2) ** exponent:
        exponent += 1
    unit = Fraction(2) ** (exponent - bits)
    return round(value / unit) * unit


def evaluate(formula: str, inputs: Mapping[str, str], bits: int, working_bits: int) -> Fraction:
    """Rounds each operation to `working_bits`, and the operands and the result to `bits`.

    The last operation inside `exact(...)` is not rounded, which is how an FMA is written.
    """

    def value(node: ast.expr, exact: bool = False) -> Fraction:
        match node:
            case ast.Name(id=name):
                return rounded(Fraction(inputs[name]), bits)
            case ast.Constant(value=float() as number):
                return rounded(Fraction(number), bits)
            case ast.Call(args=[inner]):
                return value(inner, exact=True)
            case ast.BinOp(left=left, op=op, right=right):
                result = OPERATORS[type(op)](value(left), value(right))
                return result if exact else rounded(result, working_bits)
        raise ValueError(f"cannot evaluate {formula}")

    return rounded(value(ast.parse(formula.replace("$", ""), mode="eval").body), bits)
