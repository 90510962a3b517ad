"""The connection, and what builder adds to the SDK's client."""

import hashlib
import io
import json
import os
from unittest.mock import Mock

import docker
import pytest

from builder.engine.api import open_api
from builder.engine.connection import connect
from builder.engine.failures import no_engine, refusal
from builder.engine.storage import Storage
from builder.support.errors import Unavailable
from tests.played_engine import BUILT
from tests.servers import closed_address


@pytest.mark.parametrize(
    ("version", "spoken"),
    [({}, "1.51"), ({"ApiVersion": "1.47"}, "1.47"), ({"ApiVersion": "1.70", "MinAPIVersion": "1.60"}, "1.60")],
)
def test_builder_speaks_an_api_that_still_lists_the_build_cache(play, version, spoken):
    engine, played = play(version=version)
    engine.storage.usage()
    assert {path for path, _ in played.requests if "df" in path} == {f"/v{spoken}/system/df"}


def test_engine_of_dockers_current_context_is_used(play, tmp_path, monkeypatch):
    _, played = play(version={"Version": "27.1.0"})
    endpoints = {"docker": {"Host": played.settings["DOCKER_HOST"]}}
    meta = tmp_path / "contexts/meta" / hashlib.sha256(b"far").hexdigest() / "meta.json"
    meta.parent.mkdir(parents=True)
    meta.write_text(json.dumps({"Name": "far", "Metadata": {}, "Endpoints": endpoints}))
    (tmp_path / "config.json").write_text(json.dumps({"currentContext": "far"}))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("DOCKER_CONTEXT", "far")
    monkeypatch.delenv("DOCKER_HOST")
    with connect() as engine:
        assert engine.capabilities.version == "27.1.0"


def test_capabilities_are_read_once_for_each_connection(play):
    docker, played = play()
    podman, _ = play(version={"Components": [{"Name": "Podman Engine"}]})
    assert [engine.capabilities.product for engine in (docker, podman, docker)] == ["Docker", "Podman", "Docker"]
    assert len(played.queries_of("/info")) == 1


def test_limits_go_with_the_build_and_with_no_later_request(play):
    _, played = play()
    with open_api() as api:
        list(api.build_with_limits(["nofile=1:2"], fileobj=io.BytesIO(b"tar"), custom_context=True))
        api.inspect_image(BUILT)
    with_limits = [(path, query["ulimits"]) for path, query in played.requests if "ulimits" in query]
    assert with_limits == [("/v1.51/build", '["nofile=1:2"]')]


def test_build_runs_no_credential_helper(play, tmp_path, monkeypatch):
    helper = tmp_path / "docker-credential-broken"
    helper.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\nexit 1\n")
    helper.chmod(0o755)
    (tmp_path / "config.json").write_text(json.dumps({"credsStore": "broken"}))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    play()
    with open_api() as api:
        assert list(api.build_with_limits([], fileobj=io.BytesIO(b"tar"), custom_context=True))
    assert not (tmp_path / "ran").exists()


def test_engine_that_does_not_answer_is_missing(monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"tcp://{closed_address()}")
    with pytest.raises(Unavailable) as failure, connect():
        pass
    assert failure.value.code == "docker-missing"


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (no_engine(PermissionError(13, "Permission denied")), "docker-missing"),
        (refusal("write /var/lib/docker/a: No space left on device"), "disk-full"),
        (refusal("something else"), "unavailable"),
    ],
)
def test_failure_has_a_code_and_a_fix(error, code):
    assert error.code == code
    assert error.fix


def test_engine_that_will_not_free_its_cache_stops_no_sweep():
    api = Mock()
    api.df.side_effect = docker.errors.APIError("a disk usage operation is already running")
    Storage(api).release_removed_images()
    api.prune_builds.assert_not_called()
