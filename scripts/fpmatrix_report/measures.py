"""Describes how a result differs: its worst element's bits, its errors, or a program's outputs."""

from dataclasses import dataclass
from itertools import zip_longest

from .study import Json
from .wording import amount, counted, oddities, percent


@dataclass
class Value:
    side: str
    decimal: str
    hex: str
    bits: str
    binary: str
    error: str


@dataclass
class Worst:
    name: str
    values: list[Value]
    marks: str  # A caret under each character of `binary` in which the two sides differ.
    inputs: list[list[str]]
    more_inputs: int


@dataclass
class Outputs:
    rows: list[list[str]]  # The place, the baseline's text and this result's.
    more: int


def routine_notes(result: Json) -> list[str]:
    """Returns notes on a sum or product: errors beyond rounding, and its order if replayed."""
    notes = []
    verdict, order = result.get("verdict", {}), result.get("order", {})
    if verdict.get("kind") == "lower-precision":
        notes.append(f"As accurate as {verdict['significand_bits']}-bit arithmetic.")
    elif verdict.get("kind") == "not-rounding":
        notes.append("Further from the exact result than rounding allows.")
    if notes and verdict["hypotheses"]:
        notes.append(f"Reproduced by: {', '.join(verdict['hypotheses'])}.")
    if order.get("replayed"):
        notes.append(f"Replayed bit for bit: {order['words']}.")
    return notes


def binary_fields(bits: str, layout: Json | None) -> str:
    """Returns the sign, exponent and significand in binary, separated by spaces."""
    digits = f"{int(bits, 16):0{4 * (len(bits) - 2)}b}"
    if layout is None:
        return digits
    cut = 1 + layout["exponent_bits"]
    return f"{digits[0]} {digits[1:cut]} {digits[cut:]}"


def worst_element(case: Json, element: Json) -> Worst:
    def value(side: str, number: Json, error: str) -> Value:
        binary = binary_fields(number["bits"], case.get("format"))
        return Value(side, number["decimal"], number["hex"], number["bits"], binary, error)

    def error(number: Json, ulp: float | None) -> str:
        exact = element["exact"]["decimal"]
        if "nan" in exact and "nan" in number["decimal"]:
            return "right"
        if element["is_decision"] or ulp is None:
            return "right" if number["decimal"] == exact else "wrong"
        return "wrong sign" if {number["decimal"], exact} == {"0", "-0"} else f"{amount(ulp)} ULP"

    before, after = element["baseline"], element["value"]
    values = [
        value("Baseline", before, error(before, element["baseline_ulp"])),
        value("This result", after, error(after, element["ulp"])),
        value("Exact, rounded", element["exact"], ""),
    ]
    marks = "".join(" ^"[a != b] for a, b in zip_longest(values[0].binary, values[1].binary))
    inputs = [[each.get("name", ""), each["decimal"], each["hex"]] for each in element["inputs"]]
    kind = "the decision" if element["is_decision"] else "output"
    name = f"Item {element['item']}, {kind} “{element['output']}”"
    return Worst(name, values, marks, inputs, element["input_count"] - len(inputs))


def wrong_answers(accuracy: Json) -> str:
    return ", ".join(oddities(accuracy["classes"], accuracy["wrong_decisions"], "wrong"))


def error_table(baseline: Json, result: Json) -> list[list[str]]:
    """Returns a header and a row for each side, or no rows if there is no exact reference."""
    if "accuracy" not in baseline or "accuracy" not in result:
        return []
    rows = [["", "Max ULP", "Mean ULP", "Max relative", "Fewest digits", "Besides"]]
    for side, accuracy in (("Baseline", baseline["accuracy"]), ("This result", result["accuracy"])):
        numbers = [amount(accuracy[key]) for key in ("max_ulp", "mean_ulp", "max_relative")]
        rows.append([side, *numbers, f"{accuracy['min_digits']:.1f}", wrong_answers(accuracy)])
    return rows if rows[1][-1] or rows[2][-1] else [row[:-1] for row in rows]


def differing_outputs(outputs: Json) -> Outputs:
    def place(output: Json) -> str:
        within = (f"{key} {output[key]}" for key in ("line", "number") if key in output)
        return ", ".join([output["stream"], *within])

    rows = [[place(output), output["a"], output["b"]] for output in outputs["first"]]
    return Outputs(rows, outputs["count"] - len(rows))


def impact(result: Json) -> str:
    """Describes how far a result is from the baseline's."""
    if "outputs" in result:
        return counted(result["outputs"]["count"], "output differs", "outputs differ")
    if "difference" not in result:
        return "the bits differ"
    difference = result["difference"]
    text = f"{percent(difference['share'])} differ"
    if difference["max_ulp"]:
        text += f", by up to {amount(difference['max_ulp'])} ULP"
    odd = oddities(difference["classes"], difference["flipped_decisions"], "changed")
    return "; ".join([text, *odd])
