"""Base images, above all on an arm64 host."""

import pytest

from builder.engine.api import open_api
from builder.engine.bootstrap import import_base
from builder.engine.pull import ImageAbsent, ImageUnavailable
from builder.host.network import NetworkSettings
from tests.played_engine import CONTAINERD

ARM = {"Arch": "arm64"}
DEBIAN = "debian:12-slim"


def test_arm_host_uses_a_base_that_it_has_for_amd64_too(play, progress):
    engine, played = play(version=ARM, info=CONTAINERD, images={DEBIAN: ["amd64", "arm64"]})
    base = engine.image(DEBIAN)
    assert (base.id, base.architecture) == (DEBIAN, "amd64")
    assert engine.bases(NetworkSettings(), progress, may_pull=True).debian() == DEBIAN
    assert not played.queries_of("/images/create")


def test_base_for_arm_alone_is_not_used(play, progress):
    engine, _ = play(version=ARM, info=CONTAINERD, images={DEBIAN: ["arm64"]})
    base = engine.image(DEBIAN)
    assert (base.id, base.architecture) == (DEBIAN, "arm64")
    with pytest.raises(ImageUnavailable):
        engine.bases(NetworkSettings(), progress, may_pull=False).get(DEBIAN)


def test_bootstrapped_base_is_labelled_as_amd64(play, tmp_path):
    (tmp_path / "base.tar").write_bytes(b"tar")
    _, played = play(version=ARM, info=CONTAINERD)
    with open_api() as api:
        import_base(api, tmp_path / "base.tar", "base:12")
    (query,) = played.queries_of("/images/create")
    assert (query["repo"], query["tag"], query["platform"]) == ("base", "12", "linux/amd64")


def test_deleted_base_is_shown_as_absent(play, progress, shown):
    engine, _ = play(pull_error="manifest unknown")
    with pytest.raises(ImageAbsent) as failure:
        engine.bases(NetworkSettings(), progress, may_pull=True).get("nvidia/cuda:1")
    assert failure.value.code == "base-image-deleted"
    assert "absent" in shown.getvalue()
