"""Reads results.json, and says where a damaged one is damaged."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .files import ReportError
from .study import Json, Study

_SCHEMA = Path(__file__).resolve().parents[2] / "schemas/results.schema.json"
_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}


def _shape_fault(value: Any, rule: Json, definitions: Json) -> str:
    """Returns the first wrong type or missing key, as ".path: what is wrong".

    This is not validation: later releases may add enumeration values, which must pass.
    """
    if "$ref" in rule:
        rule = definitions[rule["$ref"].rpartition("/")[2]]
    if "anyOf" in rule:
        faults = [_shape_fault(value, choice, definitions) for choice in rule["anyOf"]]
        return faults[0] if all(faults) else ""
    kind = rule.get("type", "string" if "enum" in rule else None)
    if kind and type(value) not in _TYPES[kind]:
        return f" should be of type {kind}"
    for part in rule.get("allOf", ()):
        if fault := _shape_fault(value, part, definitions):
            return fault
    if kind == "object":
        for key in rule.get("required", ()):
            if key not in value:
                return f".{key} is missing"
        for key, member in value.items():
            inner = rule.get("properties", {}).get(key) or rule.get("additionalProperties")
            if inner and (fault := _shape_fault(member, inner, definitions)):
                return f".{key}{fault}"
    elif kind == "array":
        if len(value) < rule.get("minItems", 0):
            return f" should have {rule['minItems']} entries"
        first = rule.get("prefixItems", ())
        for index, entry in enumerate(value):
            inner = first[index] if index < len(first) else rule.get("items", {})
            if fault := _shape_fault(entry, inner, definitions):
                return f"[{index}]{fault}"
    return ""


def read_document(path: Path) -> Json:
    data = path.read_bytes()
    try:
        document = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
    except (ValueError, EOFError, RecursionError, zlib.error, gzip.BadGzipFile) as error:
        raise ReportError(f"{path}: not valid JSON: {error}") from error
    schema = json.loads(_SCHEMA.read_bytes())
    known = schema["properties"]["schema"]["const"]
    if not isinstance(document, dict) or type(document.get("schema")) is not int:
        raise ReportError(f"{path}: not the results of an fpmatrix study: no integer `schema`")
    if document["schema"] > known:
        raise ReportError(
            f"{path}: written by a newer fpmatrix, in schema {document['schema']}; "
            f"this one reads up to {known}"
        )
    if fault := _shape_fault(document, schema, schema["$defs"]):
        raise ReportError(f"{path}: damaged: {fault.removeprefix('.')}")
    return document


@contextmanager
def opened_study(path: Path) -> Iterator[Study]:
    """Opens a study, and turns errors from bad data inside the `with` block into ReportError.

    Render inside the block, because a dangling reference shows only when it is followed.
    """
    document = read_document(path)
    try:
        yield Study(document)
    except KeyError as error:
        raise ReportError(f"{path}: damaged: it refers to {error}, which it lacks") from error
    except (ValueError, IndexError, ArithmeticError) as error:
        raise ReportError(f"{path}: damaged: its values do not fit together ({error})") from error
