import pytest

from builder.lock import cache
from builder.support.fields import Frozen


class Answer(Frozen):
    reader: str


def answer_with(files, source, monkeypatch):
    """What the cache says to a builder that has these source files."""
    for name, text in files.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text)
    monkeypatch.setattr(cache, "SOURCE", source)
    return cache.cached("a wheel", Answer, lambda: Answer(reader=source.name)).reader


@pytest.mark.parametrize(
    ("changed", "reader"),
    [
        ("probes/elf.py", "new"),
        ("needs/frameworks/torch.yaml", "new"),
        ("lock/remote_wheel.py", "new"),
        ("support/versions.py", "new"),
        ("probes/__pycache__/elf.pyc", "old"),
        ("cli/build.py", "old"),
    ],
)
def test_wheel_is_read_again_after_any_change_to_the_code_that_reads_it(tmp_path, monkeypatch, changed, reader):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "cache")
    assert answer_with({changed: "before"}, tmp_path / "old", monkeypatch) == "old"
    assert answer_with({changed: "after"}, tmp_path / "new", monkeypatch) == reader


def test_every_package_in_the_key_exists():
    assert all((cache.SOURCE / package / "__init__.py").is_file() for package in cache.READERS)
