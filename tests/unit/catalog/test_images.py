"""One bad spec stops only the work that needs it."""

from pathlib import Path

import pytest

from builder.catalog.images import catalog, find_one
from builder.support.errors import BadInput
from tests.command import TF28

BAD_SPECS = [b"kind: Pod\n", b"frameworks: {torch: x}\n", b"[", b"extends: bad\n", b"\x81\xff\x8d"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def add(name, data):
    Path("images", name).mkdir(parents=True)
    Path("images", name, "image.yaml").write_bytes(data)


@pytest.mark.parametrize("data", BAD_SPECS)
def test_others_are_found_and_extended_beside_a_bad_spec(data):
    add("bad", data)
    add("app", f"extends: {TF28}\napt: git\n".encode())
    assert find_one("app").spec.frameworks == {"tensorflow": "2.8.4"}
    assert [image.name for image in catalog() if image.name in ("app", "bad", TF28) and image.is_plain] == [TF28]


@pytest.mark.parametrize("data", [b"frameworks: {torch: x}\n", b"["])
def test_extending_a_bad_spec_points_at_that_spec(data):
    add("bad", data)
    add("app", b"extends: bad\n")
    with pytest.raises(BadInput) as error:
        _ = find_one("app").spec
    assert error.value.code == "bad-spec"
    assert error.value.where.startswith("images/bad/image.yaml:")


def test_specs_that_extend_each_other_are_refused():
    add("one", b"extends: other\n")
    add("other", b"extends: one\n")
    with pytest.raises(BadInput) as error:
        _ = find_one("one").spec
    assert error.value.where == "images/one/image.yaml:1  extends: other"
