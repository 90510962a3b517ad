"""Writes a project's files and reads them back."""

import pytest

from builder.project.find import read_project
from builder.support.errors import BadInput


def read(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_project(folder)


def refusal(folder, files):
    with pytest.raises(BadInput) as raised:
        read(folder, files)
    return raised.value


def noted(found, word):
    return any(word in note for note in found.notes)
