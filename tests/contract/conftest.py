import pytest

from tests.contract.bench import open_bench
from tests.contract.runs import Runs


@pytest.fixture(scope="package")
def bench():
    with open_bench() as opened:
        yield opened


@pytest.fixture(scope="package")
def runs(bench):
    return Runs(bench)
