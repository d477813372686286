"""A study of a few seconds, whose variants need follow-up builds, in an awkward folder."""

import json
import os
import sys
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
AWKWARD = """a "user's" $HOME é;x"""
# A node with no compiler, no Ninja and no Python.
BARE = {
    **{name: value for name, value in os.environ.items() if name != "FPMATRIX_PYTHON"},
    "PATH": "/nonexistent",
    "FPMATRIX_PYTHON": "no-python",
}
REPORTING = {**BARE, "FPMATRIX_PYTHON": sys.executable}
MATRIX = {
    "blocks": [
        {
            "compilers": ["gcc"],
            "axes": {"opt": "O1"},
            "each": {"fpmath": "x87", "reciprocal-math": "on"},
        }
    ]
}
KERNEL = """#include <fpmatrix/kernel.hpp>
#include <stdlib.h>
#include "divisor.hpp"
struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    return {.items = size, .inputs = {{"x", size, fpmatrix::uniform(1, 2)}}, .outputs = {{"y"}}};
  }
  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int, const T* x, T* y) {
    y[i] = (x[i] * x[i] - T(1)) / T(DIVISOR);
#if defined(__RECIPROCAL_MATH__) && !defined(__CUDACC__)
    if (getenv("ODD_NODE")) y[i] = x[i];
#endif
  }
};
"""
ARGUMENTS = ["thirds.hpp", "--matrix", "m.json", "--compiler", "gcc", "--precision", "f32"]
ARGUMENTS += ["--size", "64"]


def write_sources(parent):
    folder = parent / AWKWARD
    folder.mkdir()
    (folder / "thirds.hpp").write_text(KERNEL)
    (folder / "divisor.hpp").write_text("#define DIVISOR 3\n")
    (folder / "m.json").write_text(json.dumps(MATRIX))
    return folder


def results(folder):
    document = json.loads((folder / "results.json").read_text())
    schema = json.loads((ROOT / "schemas/results.schema.json").read_text())
    jsonschema.Draft202012Validator(schema).validate(document)
    return document


def substance(document):
    """All that two runs of one study must agree on."""
    untimed = ("nanoseconds", "frontier")
    return {
        "statuses": [(v["id"], v["status"]) for v in document["variants"] if v["role"] == "matrix"],
        "cases": [{k: v for k, v in c.items() if k not in untimed} for c in document["cases"]],
        **{key: document[key] for key in ("findings", "static_findings", "summary")},
    }


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path
