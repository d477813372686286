import json
import shutil
from pathlib import Path

import pytest

SCHEMAS = Path(__file__).parents[2] / "schemas"


class Study:
    """Variants are named without their compiler's version, as in 'blas,core=nehalem'."""

    def __init__(self, folder, run):
        self.folder = folder
        self.run = run
        self.data = json.loads((folder / "results.json").read_text())

    def variant(self, name):
        start, _, choices = name.partition(",")
        for variant in self.data["variants"]:
            toolchain, _, own = variant["id"].partition(",")
            if start in (variant["compiler"], toolchain) and own == choices:
                return variant
        pytest.skip(f"{start} is not installed")

    def cases(self, kernel=None, precision=None):
        return [
            case
            for case in self.data["cases"]
            if kernel in (None, case["kernel"]) and precision in (None, case["precision"])
        ]

    def result(self, name, kernel, precision="f32"):
        variant = self.variant(name)
        if variant["status"] == "built":
            pytest.skip(f"{variant['id']} cannot run here: {variant['reason']}")
        (case,) = self.cases(kernel, precision)
        (result,) = (r for r in case["results"] if variant["id"] in r["variants"])
        return result

    def mechanisms(self, name, kernel, precision="f32"):
        """Of a confirmed finding; none if the variant has the baseline's bits."""
        if self.result(name, kernel, precision)["is_baseline"]:
            return []
        (finding,) = (
            f
            for f in self.data["findings"]
            if (f["kernel"], f["precision"]) == (kernel, precision)
            and self.variant(name)["id"] in f["variants"]
        )
        assert finding["status"] == "confirmed"
        return finding["mechanisms"]


@pytest.fixture(scope="session")
def study_of(fpmatrix, tmp_path_factory):
    """Runs a matrix of these blocks. The test skips if none of their back ends is installed."""

    def run(blocks, *arguments):
        folder = tmp_path_factory.mktemp("library study")
        matrix = folder / "matrix.json"
        matrix.write_text(json.dumps({"blocks": blocks}))
        options = ["--matrix", matrix, "-o", folder, "--timeout", 120, "--no-report"]
        done = fpmatrix("study", *options, *arguments, status=None)
        if "no configuration of matrix" in done.stderr:
            pytest.skip(done.stderr)
        assert done.returncode == 0, done.stderr
        return Study(folder, done)

    return run


@pytest.fixture(scope="session")
def order_of(fpmatrix):
    def run(*arguments):
        done = fpmatrix("order", *arguments, "--json", status=None)
        if any(why in done.stderr for why in ("(apt install", "(install", "this CPU lacks")):
            pytest.skip(done.stderr)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def validate():
    def check(document, name):
        schema = json.loads((SCHEMAS / f"{name}.schema.json").read_text())
        pytest.importorskip("jsonschema").validate(document, schema)

    return check


@pytest.fixture(scope="session")
def real_gemm():
    return Path(__file__).parent / "programs/real_gemm.hpp"


@pytest.fixture(scope="session")
def gpu():
    if not shutil.which("nvidia-smi"):
        pytest.skip("needs an NVIDIA GPU")
