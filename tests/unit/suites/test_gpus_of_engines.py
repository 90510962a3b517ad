"""How the checks ask engines for a container with GPUs, played on loopback."""

import pytest

from builder.engine.connection import connect
from builder.engine.container import CannotStart
from builder.gpus.selection import Selection
from builder.suites.targets import InImage, NoGpu
from tests.played_engine import BUILT, CONTAINERD, playing

NO_DRIVER = 'could not select device driver "" with capabilities: [[gpu]]'


@pytest.fixture
def open_with_gpus(monkeypatch):
    def on(played):
        monkeypatch.setenv("DOCKER_HOST", played.settings["DOCKER_HOST"])
        with connect() as engine, InImage(engine, engine.image(BUILT)).open_with_gpus(Selection()):
            pass

    return on


@pytest.mark.parametrize(
    ("message", "outcome"),
    [
        (NO_DRIVER, NoGpu),
        ("failed to discover GPU vendor from CDI: no known GPU vendor found", NoGpu),
        ("initialization error: load library failed: libnvidia-ml.so.1: cannot open shared object file", NoGpu),
        ("mount error: file creation failed: /merged/usr/lib/libnvidia-ml.so.1: file exists", CannotStart),
    ],
)
def test_only_a_host_without_a_gpu_is_taken_for_one(open_with_gpus, message, outcome):
    with playing(start_with_gpus_error=message) as played, pytest.raises(outcome):
        open_with_gpus(played)


def test_podman_that_would_drop_the_request_is_not_asked_for_gpus(open_with_gpus):
    version = {"Version": "4.9.3", "Components": [{"Name": "Podman Engine"}]}
    with playing(version=version) as played, pytest.raises(NoGpu, match=r"5\.4"):
        open_with_gpus(played)
    assert not played.queries_of("/containers/create")


def test_arm_host_starts_the_checks_as_amd64(open_with_gpus):
    arm = {"version": {"Arch": "arm64"}, "info": CONTAINERD, "images": {BUILT: ["arm64", "amd64"]}}
    with playing(**arm, start_with_gpus_error=NO_DRIVER) as played, pytest.raises(NoGpu):
        open_with_gpus(played)
    assert [query["platform"] for query in played.queries_of("/containers/create")] == ["linux/amd64"]
