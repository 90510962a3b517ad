import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.engine.build import would_record_a_login
from builder.engine.build_cache import own_records
from builder.engine.buildkit import step_titles
from builder.engine.steps import BuildRequest

OURS, THEIRS = "mount / from exec /bin/sh -c /opt/builder/with-apt", "mount / from exec /bin/sh -c make"
COPY, BASE = "fileop target", "from local "


def test_steps_are_named_as_buildkit_names_them():
    text = "# Header\n\nARG A\n\n# Base\nFROM a AS python\nCOPY b \\\n c\n\n# One\n# Why\nRUN d\n\n"
    text += "# Other base\nFROM a\n\n# Environment\nENV e=f\n\n# Two\nWORKDIR /g\n"
    titled = {place: title for place, title in step_titles(BuildRequest({"Dockerfile": text}, {})).items() if title}
    assert titled == {("python", 3): "One", ("stage-1", 2): "Two"}


@pytest.mark.parametrize(
    ("setting", "api", "recorded"),
    [
        ("https://me:secret@mirror.example.com", "1.47", True),
        ("https://mirror.example.com/t/token/conda-forge", "1.42", True),
        ("https://me:secret@mirror.example.com", "1.41", False),
        ("https://mirror.example.com/me@team", "1.47", False),
    ],
)
def test_a_login_stays_out_of_buildkits_history(setting, api, recorded):
    assert would_record_a_login(BuildRequest({}, {"FTP_PROXY": f"PIP_INDEX_URL={setting}"}), api) == recorded


def records(*steps, key="Parent"):
    """Each step is its description and its parent's number."""
    wrap = str if key == "Parent" else lambda parent: [str(parent)]
    return [{"ID": str(number), "Description": said, key: wrap(parent)} for number, (said, parent) in enumerate(steps)]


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
