import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.images import ImageDefinition
from builder.catalog.spec import Spec
from builder.support.document import Document
from builder.support.errors import BadInput

CLEAN = 'format: 1\nframeworks:\n  tensorflow: 2.8.4\npython: "3.10"\n'


def read(tmp_path, data):
    (tmp_path / "image.yaml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return ImageDefinition(tmp_path / "image.yaml").spec


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace('"3.10"', "3.10"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace('"3.10"', "\u201c3.10\u201d"),
        CLEAN.replace("format: 1\n", ""),
        CLEAN.replace("2.8.4", "==2.8.4"),
        CLEAN.upper(),
        CLEAN + "cuda:\n",
        ("# caf\xe9\n" + CLEAN).encode("cp1252"),
        *(CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    ],
)
def test_spec_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    assert read(tmp_path, saved) == Spec(frameworks={"tensorflow": "2.8.4"}, python="3.10")


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        (CLEAN.replace("python", "pyhton"), 4, "Did you mean python?"),
        (CLEAN.replace("frameworks", "framework"), 2, "Did you mean frameworks?"),
        (CLEAN.replace("tensorflow", "theano"), 3, "builder knows tensorflow"),
        (CLEAN.replace("2.8.4", "'>=2.8'"), 3, "not an exact version"),
        (CLEAN.replace("2.8.4", '"2.8.4 $(id)"'), 3, "not an exact version"),
        (CLEAN.replace("3.10", "3.10.4"), 4, "major and minor version only"),
        (CLEAN.replace("format: 1", "format: 2"), 1, "needs a newer builder"),
        (CLEAN.replace("  tensorflow", "\ttensorflow"), 3, "indent with spaces"),
        (CLEAN + "tensorrt: 8.1.1\n", 5, "true or false"),
        (CLEAN + "as_of: 2022\n", 5, "2022-12-31"),
        (CLEAN + "Python: 3.9\n", 5, "given twice"),
        ("a: &a [1]\nb: [*a, *a]\n", 2, "Write the value out"),
        ("- tensorflow\n", 1, "key: value"),
    ],
)
def test_wrong_spec_gets_file_line_and_remedy(tmp_path, text, line, remedy):
    with pytest.raises(BadInput) as error:
        read(tmp_path, text)
    assert f"{tmp_path}/image.yaml:{line}  " in str(error.value)
    assert remedy in str(error.value)


@pytest.mark.parametrize("text", ["[" * 100_000, "- a\n" * 20_000, "#" * 2_000_000], ids=["deep", "long", "large"])
def test_excess_is_refused(tmp_path, text):
    with pytest.raises(BadInput, match="limit"):
        read(tmp_path, text)


PIECES = [
    "frameworks",
    "tensorflow",
    "python",
    "as_of",
    "format",
    "2.8.4",
    ": ",
    "\n",
    "  ",
    "- ",
    "[",
    "]",
    "{",
    "}",
    "? ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_is_a_spec_or_an_error_that_names_the_file(text):
    try:
        outcome = Document(Path("some.yaml"), text, fold_case=True).parse(Spec)
    except BadInput as error:
        outcome = str(error)
    assert isinstance(outcome, Spec) or "some.yaml" in outcome


@given(st.text(min_size=1).filter(lambda name: not {"/", "\0"} & set(name)))
def test_any_folder_gives_a_name_fit_for_a_tag_and_a_dockerfile(folder):
    assert re.fullmatch(r"[a-z0-9_][a-z0-9_.-]{0,99}", ImageDefinition(Path("/", folder, "image.yaml")).name)
