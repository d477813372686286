import pytest
from cluster.small_study import ARGUMENTS, results, substance, write_sources


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    return write_sources(tmp_path_factory.mktemp("sources"))


@pytest.fixture(scope="session")
def whole(fpmatrix, sources):
    """The folder of the study, run in the plain way."""
    fpmatrix("study", *ARGUMENTS, "-o", "whole", "--no-report", cwd=sources)
    return sources / "whole"


@pytest.fixture(scope="session")
def expected(whole):
    found = substance(results(whole))
    assert {(f["mechanisms"][0], f["status"]) for f in found["findings"]} == {
        ("excess-precision", "confirmed"),
        ("reciprocal", "confirmed"),
    }
    return found


@pytest.fixture(scope="session")
def built(fpmatrix, sources):
    """Tests resume it into folders of their own."""
    fpmatrix("study", *ARGUMENTS, "--build-only", "-o", "built", cwd=sources)
    return sources / "built"
