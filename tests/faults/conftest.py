import pytest
from cluster.small_study import ARGUMENTS, results, substance, write_sources


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    return write_sources(tmp_path_factory.mktemp("sources"))


@pytest.fixture(scope="session")
def finished(fpmatrix, sources):
    """A folder with the study and its reports. Tests work on copies."""
    fpmatrix("study", *ARGUMENTS, "-o", "finished", cwd=sources)
    return sources / "finished"


@pytest.fixture(scope="session")
def expected(finished):
    found = substance(results(finished))
    assert len(found["findings"]) == 2
    return found


@pytest.fixture
def rerun(fpmatrix, sources):
    def run(folder, *more):
        fpmatrix("study", *ARGUMENTS, "-o", folder, "--no-report", *more, cwd=sources)
        return substance(results(folder))

    return run
