"""Which records of BuildKit's cache are builder's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.engine.build_cache import own_records

OURS = "mount / from exec /bin/sh -c /opt/builder/with-apt"
THEIRS = "mount / from exec /bin/sh -c make"
COPY = "fileop target"
BASE = "from local "


def records(*steps, key="Parent"):
    """Each step is its description and its parent's number."""
    made = []
    for number, (description, parent) in enumerate(steps):
        parents = str(parent) if key == "Parent" else [str(parent)]
        made.append({"ID": str(number), "Description": description, key: parents})
    return made


@pytest.mark.parametrize("key", ["Parent", "Parents", " Parents"])
def test_own_steps_go_with_the_copies_around_them(key):
    cache = records((BASE, ""), (COPY, 0), (OURS, 1), (COPY, 2), (COPY, 0), ("local source for context", ""), key=key)
    assert [record["ID"] for record in own_records(cache)] == ["3", "2", "1"]


@given(st.lists(st.tuples(st.sampled_from([OURS, THEIRS, COPY]), st.integers(0, 20)), max_size=20))
def test_no_step_of_anothers_loses_anything(steps):
    cache = records((BASE, ""), *((said, parent % number) for number, (said, parent) in enumerate(steps, 1)))
    left = {record["ID"]: record for record in cache}
    for record in own_records(cache):
        assert record["Description"] != THEIRS
        assert record["ID"] not in {other["Parent"] for other in left.values()}
        del left[record["ID"]]
