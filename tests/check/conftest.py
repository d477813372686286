import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

SCHEMA = Path(__file__).resolve().parents[2] / "schemas/baseline.schema.json"

MAIN = """\
#include <stdio.h>
#include <stdlib.h>
#include "model.h"

int main(int argc, char** argv) {
  double x = argc > 1 ? atof(argv[1]) : 49;
  printf("steps %d\\n", argc);
  printf("share %.17g\\n", share(x * argc));
  printf("drift %.17g\\n", drift(x));
}
"""

MODEL = """\
static const char* const title = "model";

static double share(double x) {
  return x / 49.0;
}

static double drift(double x) {
  double y = x + 0.1;
  return y + 0.2;
}
"""


class Checkout:
    """A user's folder, in which the gate is run."""

    def __init__(self, fpmatrix, folder):
        self.fpmatrix, self.folder = fpmatrix, folder
        self.baseline = folder / "fpmatrix-baseline.json"
        folder.mkdir()
        self.write("main.c", MAIN)
        self.write("model.h", MODEL)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def check(self, *arguments, source="main.c", **options):
        return self.fpmatrix("check", source, *arguments, cwd=self.folder, **options)

    def record(self, *arguments, build="gcc -O2", **options):
        self.recording = self.check("--record", "--with", build, *arguments, **options)
        document = json.loads(self.baseline.read_text())
        jsonschema.validate(document, json.loads(SCHEMA.read_text()))
        return document

    def commit(self):
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Record"]):
            subprocess.run(git + words, cwd=self.folder, check=True, capture_output=True)

    def reports(self, *arguments, status=1, **options):
        """The terminal's text, the JUnit suite and the SARIF run."""
        files = ["--junit", "out/junit.xml", "--sarif", "out/check.sarif"]
        result = self.check(*files, *arguments, status=status, **options)
        log = json.loads((self.folder / "out/check.sarif").read_text())
        assert log["version"] == "2.1.0"
        (run,) = log["runs"]
        rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
        assert rules == {result["ruleId"] for result in run["results"]}
        return result.stdout, ElementTree.parse(self.folder / "out/junit.xml").getroot()[0], run

    @staticmethod
    def alerts(run):
        places = [(r, r["locations"][0]["physicalLocation"]) for r in run["results"]]
        return [
            (r["ruleId"], r["level"], at["artifactLocation"]["uri"], at["region"]["startLine"])
            for r, at in places
        ]


@pytest.fixture
def checkout_at(fpmatrix, tmp_path):
    return lambda name: Checkout(fpmatrix, tmp_path / name)


@pytest.fixture
def checkout(checkout_at):
    return checkout_at("it's a $HOME; é")
