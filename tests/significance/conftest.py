from functools import partial

import pytest
from explain.conftest import check_schema, explain, write

__all__ = ["check_schema", "explain", "write"]


@pytest.fixture
def weigh(explain):
    """Runs the whole of `explain`, by default with FMA in B."""
    return partial(explain, a="gcc -O2", b="gcc -O2 -mfma", weighs=True)
