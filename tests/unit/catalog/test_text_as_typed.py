"""A spec's text means what YAML means by it, and a folder's name tells its image from any other."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.images import ImageDefinition
from builder.catalog.names import name_of
from builder.support.errors import BadInput
from tests.command import builder


def spec(text):
    return ImageDefinition(Path("image.yaml"), f"frameworks: {{torch: 2.4.1}}\n{text}").spec


@pytest.mark.parametrize("null", ["null", "Null", "NULL", "~", ""])
@pytest.mark.parametrize("key", ["user", "workdir", "apt", "pip", "run", "env", "labels", "copy", "extends", "python"])
def test_null_is_not_given(key, null):
    assert spec(f"{key}: {null}\n") == spec("")


def test_null_in_quotes_or_as_a_variable_is_text_and_in_a_list_is_refused():
    found = spec("user: 'null'\nenv: {A: null}")
    assert (found.user, found.env) == ("null", {"A": "null"})
    with pytest.raises(BadInput, match="word for nothing"):
        spec("apt: [git, null]")


@given(st.lists(st.text(" \t\xa0a#:-|", max_size=6), max_size=4), st.sampled_from(["|", "|-", ">", "|+ # note"]))
def test_block_keeps_its_spaces(lines, header):
    block = header + "".join(f"\n    a{line}" for line in ["", *lines]) + "\n      \n    z  \n"
    text = f"env:\n  A: {block}run:\n  - {block}user: me\t\n"
    meant = yaml.safe_load(text.rstrip())["env"]["A"]
    assert (spec(text).env["A"], spec(text).run) == (meant, (meant.rstrip("\n"),))


@pytest.mark.parametrize(
    "text",
    [
        "\U0001f469\u200d\U0001f4bb",
        "\U0001f3f4\U000e0067\U000e007f",
        "\u6a21\u3000\u578b",
        "a\u200fb",
        "\U0001fae9",
    ],
    ids=["joined", "flag", "wide space", "direction mark", "newer than Python"],
)
def test_label_takes_any_writing(text):
    assert spec(f"labels: {{team: {text}}}").labels == {"team": text}


def name(folder):
    return name_of(Path(folder, "image.yaml"))


def test_names_in_other_scripts_give_other_tags():
    folders = ["\u6a21\u578b", "\u6570\u636e", "\u6a21\u578b-v1", "\u6570\u636e-v1", "v1", "+", "a" * 101, "a" * 102]
    assert len(set(map(name, folders))) == len(folders)
    assert all(each.isascii() and len(each) <= 100 for each in map(name, folders))
    assert (name("My Caf\xe9 2"), name("\u30ac")) == ("my-caf-2", name("\u30ab\u3099"))


def test_two_specs_are_not_built_under_one_tag(tmp_path):
    for folder in ("a/app", "b/app"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "image.yaml").write_text("extends: tf-2.8-cuda11.2")
    assert "both get the name app" in builder("build", "a/app", "b/app", cwd=tmp_path, status=2).stderr
