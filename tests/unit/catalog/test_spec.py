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


def refusal(tmp_path, text):
    with pytest.raises(BadInput) as error:
        read(tmp_path, text)
    return error.value


@pytest.mark.parametrize(
    ("text", "line", "mentioned"),
    [
        (CLEAN.replace("python", "pyhton"), 4, "python?"),
        (CLEAN.replace("frameworks", "framework"), 2, "frameworks?"),
        (CLEAN.replace("tensorflow", "theano"), 3, "knows tensorflow"),
        (CLEAN.replace("2.8.4", "'>=2.8'"), 3, "exact version"),
        (CLEAN.replace("2.8.4", '"2.8.4 $(id)"'), 3, "exact version"),
        (CLEAN.replace("3.10", "3.10.4"), 4, "major and minor"),
        (CLEAN.replace("format: 1", "format: one"), 1, "`format: 1`"),
        (CLEAN.replace("  tensorflow", "\ttensorflow"), 3, "spaces"),
        (CLEAN + "tensorrt: 8.1.1\n", 5, "true or false"),
        (CLEAN + "as_of: 2022\n", 5, "2022-12-31"),
        (CLEAN + "Python: 3.9\n", 5, "twice"),
        (CLEAN + 'env: {A: "\\e"}\n', 5, "control character"),
        ("a: &a [1]\nb: [*a, *a]\n", 2, "aliases"),
        ("- tensorflow\n", 1, "key: value"),
        ("extends: tf-2.8-cuda11.3\n", 1, "tf-2.8-cuda11.2"),
    ],
)
def test_wrong_spec_gets_file_line_and_remedy(tmp_path, text, line, mentioned):
    error = refusal(tmp_path, text)
    assert error.code == "bad-spec"
    assert error.where.startswith(f"{tmp_path}/image.yaml:{line}  ")
    assert error.fix
    assert mentioned in f"{error.summary} {error.fix}"


@pytest.mark.parametrize("new_keys", ["", "platform: arm64\n"])
def test_later_format_is_not_blamed_for_its_keys(tmp_path, new_keys):
    error = refusal(tmp_path, CLEAN.replace("format: 1", "format: 2") + new_keys)
    assert error.code == "unknown-format"
    assert error.where == f"{tmp_path}/image.yaml:1  format: 2"


@pytest.mark.parametrize("text", ["[" * 100_000, "- a\n" * 20_000, "#" * 2_000_000], ids=["deep", "long", "large"])
def test_excess_is_refused(tmp_path, text):
    error = refusal(tmp_path, text)
    assert error.code == "bad-spec"
    assert "limit" in error.summary


@pytest.mark.parametrize("name", ["PATH", "LD_LIBRARY_PATH"])
@pytest.mark.parametrize("value", ["", '""', '":"', '":/a"', '"/a:"', "/a::/b"])
def test_empty_entry_in_a_search_path_is_refused(tmp_path, name, value):
    error = refusal(tmp_path, f"{CLEAN}env:\n  OTHER: x\n  {name}: {value}\n")
    assert error.code == "bad-spec"
    assert error.where.startswith(f"{tmp_path}/image.yaml:7  {name}")


def test_other_variables_may_be_empty_and_search_paths_long(tmp_path):
    spec = read(tmp_path, CLEAN + 'env: {PATH: "/a:/b", EMPTY: "", ADDRESS: "::1"}')
    assert spec.env == {"PATH": "/a:/b", "EMPTY": "", "ADDRESS": "::1"}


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
    "env",
    "run",
    "\xa0",
    "\u201c",
    "|",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_is_a_spec_or_an_error_that_names_the_file(text):
    try:
        outcome = Document(Path("some.yaml"), text, fold_case=True).parse(Spec)
    except BadInput as error:
        outcome = str(error)
    assert isinstance(outcome, Spec) or "some.yaml" in outcome
