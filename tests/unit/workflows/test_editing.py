"""Changing a list of a spec, however its user wrote it."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.images import ImageDefinition
from builder.workflows.init.edit import edited, plan_in

BEFORE, AFTER = "# Top\nframeworks:   \n  torch: 2.4.1  # why\n", "\n# Of env\nenv:\n    pip: “x”\n"
STYLES = [
    "",
    "pip:\n",
    "pip: null\n",
    "pip: a\n",
    "pip: []  # none\n",
    "PIP: [a, 'b>=1,<2']\n",
    "pip: [\n  a,\n  b,\n]\n",
    "pip:\n- a\n# between\n- b==1  # pinned\n",
    "pip :\n      - 'a'\n\n      - \"b[x]>1\"\n",
    "pip:\xa0\n\xa0\xa0- “a”\n",
    "pip:\n  -   a\n  - >-\n    b==1\n",
]
LINES = ["a", "a==2", "b==1", "b[x]>1", "c>=1,<2", 'd; os_name == "posix"', "git+https://example.org/e#egg=e", "no"]


def image_of(text):
    return ImageDefinition(Path("image.yaml"), text)


@given(st.sampled_from(STYLES), st.lists(st.sampled_from(LINES), unique=True), st.booleans())
def test_list_gets_the_lines_and_all_else_stays(style, lines, is_last):
    image = image_of((BEFORE + AFTER + style).rstrip("\n") if is_last else BEFORE + style + AFTER)
    changed = edited(image, plan_in(image).with_lists({"pip": lines}))
    assert sorted(changed.spec.pip) == sorted(lines)
    assert changed.spec.model_copy(update={"pip": ()}) == image.spec.model_copy(update={"pip": ()})
    assert BEFORE in changed.unwritten
    assert AFTER in changed.unwritten


def test_framework_is_changed_and_the_comment_below_it_stays():
    image = image_of(f"frameworks:  # on CUDA 12.1\n  torch: 2.4.1\n{AFTER}")
    changed = edited(image, plan_in(image).with_lists({"frameworks": {"torch": "2.5.0"}, "python": "3.10"}))
    assert changed.unwritten == f'frameworks: {{torch: 2.5.0}}\n{AFTER}python: "3.10"\n'


@pytest.mark.parametrize("text", ["{frameworks: {}, pip: [a]}", "  frameworks: {}\n", "---\nframeworks: {}\n...\n"])
def test_unusual_layout_gets_a_new_key_too(text):
    image = image_of(text)
    assert edited(image, plan_in(image).with_lists({"apt": ["git"]})).spec.apt == ("git",)
