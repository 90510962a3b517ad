import json

import pytest

from builder.catalog.glance import glance
from builder.catalog.images import ImageDefinition, find_one
from builder.catalog.lock import Lock, load
from builder.catalog.stored_report import StoredReport
from builder.support.errors import BadInput
from tests.command import TF28, copy_of


@pytest.mark.parametrize("model", [Lock, StoredReport])
@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b'{"format": 2, "new": true}', "unknown-format"),
        (b'{"format": 10}', "unknown-format"),
        (b'{"format": null}', "damaged-file"),
        (b'{"format": 1}', "damaged-file"),
        (b'{"format": 1, "sp', "damaged-file"),
        (b"", "damaged-file"),
        (b"\x81\xff\x8d", "damaged-file"),
    ],
)
def test_file_that_cannot_be_loaded_is_damaged_or_of_a_later_format(tmp_path, model, data, code):
    path = tmp_path / "stored.json"
    path.write_bytes(data)
    with pytest.raises(BadInput) as error:
        load(path, model)
    assert error.value.code == code
    assert str(path) in error.value.summary


def test_older_lock_with_an_empty_search_path_still_loads(tmp_path):
    variables = {"PATH": "", "LD_LIBRARY_PATH": "/a:", "LIBRARY_PATH": ":"}
    folder = copy_of(TF28, tmp_path / "old", lambda lock: lock["spec"].update(env=variables))
    image = ImageDefinition(folder / "image.yaml")
    assert image.stored_lock().model_dump(mode="json", exclude_defaults=True) == json.loads(image.lock_path.read_text())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lock_saved_on_windows_reads_the_same(tmp_path, encoding):
    shipped = find_one(TF28)
    image = ImageDefinition(copy_of(TF28, tmp_path / TF28) / "image.yaml")
    image.lock_path.write_text(shipped.lock_path.read_text(), encoding, newline="\r\n")
    assert image.current_lock().digest == shipped.current_lock().digest
    assert glance(TF28, image.path) == glance(TF28, shipped.path)
