import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.support.versions import agree, latest_up_to, series


@given(st.integers(0, 12), st.integers(0, 12), st.integers(0, 12))
def test_a_version_agrees_with_its_series_and_not_the_next(major, minor, patch):
    version = f"{major}.{minor}.{patch}"
    assert agree(version, series(version))
    assert not agree(version, f"{major}.{minor + 1}")


def test_versions_agree_by_numbers_and_not_by_digits():
    assert not agree("11.1", "11.11.3")


@pytest.mark.parametrize(("wanted", "found"), [("11.11", "11.10"), ("11.2", "11.2"), ("11.1", None), ("12.0", None)])
def test_latest_up_to_a_version_stays_within_its_major(wanted, found):
    assert latest_up_to(wanted, ["10.2", "11.10", "11.2", "12.1"]) == found
