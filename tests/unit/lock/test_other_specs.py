"""Locking one image is not stopped by the faults of another."""

import pytest

from builder.catalog.images import ImageDefinition
from builder.catalog.spec import Spec
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.extend import resolve_image
from builder.lock.resolve import resolve
from tests.command import TF28, copy_of
from tests.index import index_of, tensorflow, wheel

PLAIN = "frameworks: {tensorflow: 2.90.0}\n"


@pytest.fixture(scope="module")
def network():
    with index_of(tensorflow("2.90.0"), wheel("tool", "1", {})) as index:
        yield NetworkSettings(addresses={"PIP_INDEX_URL": f"{index.url}/simple"})


def write(folder, files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def test_image_with_additions_is_locked_beside_wrong_specs_and_locks(tmp_path, monkeypatch, network):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "images/wrong-value", {"image.yaml": "frameworks: {torch: x}"})
    write(tmp_path / "images/not-yaml", {"image.yaml": "frameworks: {"})
    write(tmp_path / "images/damaged-lock", {"image.yaml": PLAIN, "image.lock.json": "{"})
    write(tmp_path / "images/app", {"image.yaml": f"{PLAIN}pip: [tool]"})
    lock = resolve_image(ImageDefinition(tmp_path / "images/app/image.yaml"), network)
    assert [added.name for added in lock.added.wheels] == ["tool"]
    assert lock.base.name == "tf-2.90-cuda12.5"


def test_wrong_spec_in_the_catalog_does_not_hide_a_conflict(tmp_path, monkeypatch, network):
    monkeypatch.setattr("builder.catalog.names.IMAGES", tmp_path)
    write(tmp_path / "bad", {"image.yaml": "kind: Pod"})
    copy_of(TF28, tmp_path / TF28)
    with pytest.raises(SpecConflict) as raised:
        resolve(Spec(frameworks={"tensorflow": "2.90.0"}, cuda="11.2"), network)
    assert (raised.value.key, raised.value.nearest) == (("cuda",), "12.5")
    assert "2.8.4" in raised.value.reason
