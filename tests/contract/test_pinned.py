"""Everything that was recorded of a release is still true. More may be."""

from functools import cache

import pytest

from tests.contract.pins import pinned, releases
from tests.contract.shapes import ABSENT, assert_keeps_shape
from tests.contract.topics import TOPICS

# With -n, one worker makes the runs that these share.
pytestmark = pytest.mark.xdist_group("contract")


@cache
def observed(runs, topic):
    return TOPICS[topic](runs)


@pytest.mark.parametrize(
    ("release", "topic"), [(release, topic) for release in releases() for topic in TOPICS if pinned(release, topic)]
)
def test_nothing_is_removed_or_changed(runs, release, topic):
    today = observed(runs, topic)
    lost = [
        f"{subject}: {fact}"
        for subject, facts in pinned(release, topic).items()
        for fact in facts
        # A key that could be left out may become one that is always there.
        if fact not in today.get(subject, []) and not fact.endswith(f": {ABSENT}")
    ]
    assert not lost, "\n".join(lost)


@pytest.mark.parametrize(
    ("release", "command"), [(release, command) for release in releases() for command in pinned(release, "shapes")]
)
def test_no_key_becomes_optional_or_gets_another_type(runs, release, command):
    for value in runs.printed[command]:
        assert_keeps_shape(command, value, release)


def test_every_command_that_takes_json_has_a_shape():
    def subjects(topic):
        return {subject for release in releases() for subject in pinned(release, topic)}

    takes_json = {option.split()[0] for option in subjects("options") if option.endswith(" --json")}
    assert takes_json == {command.split()[0] for command in subjects("shapes")}


PULLED = {"name": "a", "flavor": "nvidia", "tag": "b:a", "id": "c"}


def test_shape_allows_a_new_key():
    assert_keeps_shape("pull", [PULLED | {"new": 1}])


@pytest.mark.parametrize("printed", [PULLED, [PULLED | {"id": 1}], [PULLED | {"tag": None}], [PULLED, {"name": "a"}]])
def test_shape_refuses_another_type_or_a_lost_key(printed):
    with pytest.raises(AssertionError, match="has changed"):
        assert_keeps_shape("pull", printed)
