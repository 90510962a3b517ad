"""Curly quotes and no-break spaces are mended in a spec's layout, and kept in its free text."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.spec import Spec
from builder.support.document import Document

BASE = "frameworks: {tensorflow: 2.8.4}\n"
TYPED = [
    "it\u2019s “fine”",
    "“fine”",
    "\u2018fine\u2019",
    "10\xa0km",
    "Note\xa0:\xa0oui\u202f!",
    "issue\xa0#5",
    "👩\u200d💻",
]
CLEAN = """\
env: {A: b, C: "d"}  # comment
python: "3.10"
labels:
  a: b # comment
  c: 'd'
pip: ["pandas[excel]>=1,<2", "six"]
run:
- ls
- |
  id
  pwd
frameworks:
  tensorflow: "2.8.4"
"""


def read(text):
    return Document(Path("image.yaml"), text, fold_case=True).parse(Spec)


@pytest.mark.parametrize("value", TYPED)
@pytest.mark.parametrize("space", [" ", "\xa0"])
@pytest.mark.parametrize("style", ["{}", '"{}"', "'{}'", "|-\n    {}"])
def test_free_text_stays_as_typed_beside_pasted_keys(value, space, style):
    layout = 'env:\n  A: {0}\npython: “3.10”\n"Labels":\n\n# note\n  a: {0}\nrun:\n- {0}\nuser: “me”\n'
    spec = read(BASE + layout.replace(" ", space).format(style.replace(" ", space).format(value)))
    assert (spec.env, spec.labels, spec.run) == ({"A": value}, {"a": value}, (value,))
    assert (spec.python, spec.user) == ("3.10", "me")


def test_name_of_a_copied_file_stays_as_typed():
    assert read(BASE + "copy:\n  Ann\u2019s\xa0“data”: /data\n").files == {"Ann\u2019s\xa0“data”": "/data"}


def test_free_text_in_brackets_stays_as_typed():
    spec = read(BASE + "env:\xa0{A:\xa0“b”,\xa0C: 1\xa0km}\nrun: [echo don\u2019t,\xa0ls]\n")
    assert spec.env == {"A": "“b”", "C": "1\xa0km"}
    assert spec.run == ("echo don\u2019t", "ls")


def test_spec_pasted_from_a_web_page_reads_like_a_clean_one():
    pasted = CLEAN.replace(" ", "\xa0").replace("\n", "\xa0\n")
    for value in ["3.10", "pandas[excel]>=1,<2", "six", "2.8.4"]:
        pasted = pasted.replace(f'"{value}"', f"“{value}”")
    assert read(pasted) == read(CLEAN)
    assert read(pasted).run == ("ls", "id\npwd")


@given(st.text("a :#-,{}'\"\\\xa0“”\u2018\u2019\n"), st.sampled_from([None, 2]))
def test_any_free_text_in_a_spec_written_as_json_stays_as_typed(value, indent):
    spec = {"frameworks": {"tensorflow": "2.8.4"}, "env": {"A": value}, "labels": {"a": value}, "python": "3.10"}
    found = read(json.dumps(spec, ensure_ascii=False, indent=indent))
    assert (found.env, found.labels) == ({"A": value}, {"a": value})
