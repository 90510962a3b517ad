import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from builder.support.errors import BadInput
from builder.support.files import read_text

ASCII_LINES = [
    "six\n",
    "*\n",
    "**/.git\n",
    "#-------\n",
    "[project]\n",
    '{"a": 1}\n',
    "a>=1,<2,!=1.5\n",
    "tensorflow==2.8.4\n",
    "frameworks:\n  torch: 2.1.0\n",
    "# coding: cp1252\n",
]
WESTERN_LINES = ["# é\n", "# Größe für Müller\n", "A: it\u2019s “fine”\n", "python:\xa0“3.10”\n", "# © 2020, €5\n"]
OTHER_LINES = ["# 日本語のコメント\n", "# привет мир\n", "# 🚀\n", "# ─────\n", "# ✓\n"]
WIDE_ENCODINGS = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
BOM = "\ufeff"


def texts_of(lines):
    """Return a strategy for texts from one line to many times the size of the library's samples."""
    short = st.lists(st.sampled_from(lines), min_size=1, max_size=8).map("".join)
    padding = st.sampled_from(["", "", "numpy==1.26.4\n" * 1000])
    return st.tuples(padding, short, padding).map("".join)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "text"

    def read(data):
        path.write_bytes(data)
        return read_text(path)

    return read


any_text = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters=BOM))


@given(any_text | texts_of(ASCII_LINES + WESTERN_LINES + OTHER_LINES))
@example("*\n")
@example("numpy\n# ✓\n")
@example("# coding: cp1252\n# é\n")
@example("+/v8")
def test_valid_utf_8_is_never_misread_or_refused(read, text):
    assert read(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", *WIDE_ENCODINGS])
@given(text=any_text | texts_of(ASCII_LINES + WESTERN_LINES + OTHER_LINES))
def test_any_text_with_a_bom_comes_back_exactly(read, encoding, text):
    assert read((BOM + text).encode(encoding)) == text


@pytest.mark.parametrize("encoding", WIDE_ENCODINGS)
@given(text=texts_of(ASCII_LINES + WESTERN_LINES + OTHER_LINES).map(lambda text: f"torch\n{text}"))
def test_utf_16_and_32_without_a_bom_come_back_exactly(read, encoding, text):
    assert read(text.encode(encoding)) == text


@given(texts_of(ASCII_LINES + WESTERN_LINES))
@example("jax # é\n")
def test_windows_1252_comes_back_exactly(read, text):
    assert read(text.encode("cp1252")) == text


def test_every_line_end_becomes_a_line_feed(read):
    assert read(b"a\r\nb\rc\n") == "a\nb\nc\n"


def test_comment_in_another_encoding_does_not_spoil_the_file(read):
    assert read("six  # 、。\n".encode("shift-jis")).startswith("six  # ")


@pytest.mark.parametrize("data", [b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03", b"\x08\x01"])
def test_file_that_is_no_text_is_refused_with_the_callers_code(tmp_path, data):
    path = tmp_path / "image.yaml"
    path.write_bytes(data)
    with pytest.raises(BadInput) as error:
        read_text(path, code="bad-spec")
    assert error.value.code == "bad-spec"
    assert str(path) in error.value.summary
