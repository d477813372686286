import json
from pathlib import Path

import pytest


class Study:
    def __init__(self, folder, run):
        self.folder = folder
        self.run = run
        self.data = json.loads((folder / "results.json").read_text())
        self.variants = {variant["id"]: variant for variant in self.data["variants"]}

    def id(self, name):
        """'gcc,opt=O2' with the version of the first such compiler."""
        family, comma, rest = name.partition(",")
        for compiler in self.data["compilers"]:
            if compiler["family"] == family:
                return compiler["id"] + comma + rest
        pytest.skip(f"{family} is not installed")

    def variant(self, name):
        return self.variants[self.id(name)]

    def case(self, kernel, precision):
        (case,) = (
            c for c in self.data["cases"] if (c["kernel"], c["precision"]) == (kernel, precision)
        )
        return case

    def result(self, kernel, precision, name):
        variant = self.variant(name)
        if variant["status"] in ("built", "rejected", "ignored"):
            pytest.skip(f"{variant['id']} cannot run here: {variant['reason']}")
        results = self.case(kernel, precision)["results"]
        (result,) = (r for r in results if variant["id"] in r["variants"])
        return result

    def finding(self, kernel, precision, name):
        result = self.result(kernel, precision, name)
        (finding,) = (
            f
            for f in self.data["findings"]
            if (f["kernel"], f["precision"], f["result"]) == (kernel, precision, result["id"])
            and self.id(name) in f["variants"]
        )
        return finding


@pytest.fixture(scope="session")
def run_study(fpmatrix):
    def run(folder, *arguments, **options):
        return Study(folder, fpmatrix("study", "-o", folder, *arguments, **options))

    return run


@pytest.fixture(scope="session")
def default_study(run_study, tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("default study"))


@pytest.fixture
def kernel_file(tmp_path):
    """Writes a kernel of one input whose `run` has this body."""

    def write(body, name="my kernel.hpp", **replacements):
        text = (Path(__file__).parent / "programs/template.hpp").read_text()
        for old, new in {"BODY": body, **replacements}.items():
            text = text.replace(old, new)
        path = tmp_path / "user's $files é" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    return write
