"""BuildKit and the SDK's builder, on this engine and on one that is reached as a remote one is."""

import hashlib
import json
import os
from pathlib import Path

import pytest

from tests.command import TF28, builder, by_id, copy_of, only_small_downloads
from tests.integration.engine import build, shell

pytestmark = pytest.mark.docker


@pytest.mark.slow
def test_both_builders_make_the_same_image_of_one_spec(client, debian, tmp_path):
    spec, made = copy_of(TF28, tmp_path / "small", only_small_downloads), []
    for backend, word in {"buildkit": "exporting layers", "sdk": "Successfully built"}.items():
        # A home of its own, in which the other's image is not on record.
        built = build(spec, "portable", "--no-test", "--backend", backend, XDG_STATE_HOME=tmp_path / backend)
        assert word in Path(built["log"]).read_text()
        config = client.images.get(built["id"]).attrs["Config"]
        files = shell(client, built["id"], "find /opt /usr/local -not -name '*.pyc' -printf '%p %m %U\\n' | sort")
        made.append((config["Labels"], sorted(config["Env"]), files.splitlines()))
    assert made[0] == made[1]


def test_nothing_is_built_or_checked_again_until_something_changes(client, tf28, tmp_path):
    again = build(TF28, "portable")
    assert again["id"] == tf28["id"]
    assert "cached  Every layer" in again["stderr"]
    again = build(TF28, "portable")
    assert "cached  Checks" in again["stderr"]
    assert again["report"]["checks"]


def test_buildkit_is_refused_what_it_cannot_do(debian, tmp_path):
    arguments = ["build", TF28, "--flavor", "portable", "--no-pull", "--no-cache", "--backend", "buildkit"]
    assert "network bridge" in builder(*arguments, "--network", "bridge", status=2).stderr
    assert "this host lacks" in builder(*arguments, PATH=tmp_path, status=3).stderr


@pytest.fixture
def ssh(tmp_path):
    """Stands in for ssh: it runs the remote command here, and notes each call."""
    script = tmp_path / "bin/ssh"
    script.parent.mkdir()
    local = f"env -u DOCKER_CONFIG -u DOCKER_CONTEXT DOCKER_HOST={os.environ.get('DOCKER_HOST', '')}"
    script.write_text(f'#!/bin/sh\necho "$@" >>{tmp_path}/calls\nexec {local} docker system dial-stdio\n')
    script.chmod(0o755)
    return {"PATH": f"{script.parent}{os.pathsep}{os.environ['PATH']}", "XDG_STATE_HOME": tmp_path}


def as_current_context(folder, host):
    meta = folder / "contexts/meta" / hashlib.sha256(b"far").hexdigest() / "meta.json"
    meta.parent.mkdir(parents=True)
    meta.write_text(json.dumps({"Name": "far", "Metadata": {}, "Endpoints": {"docker": {"Host": host}}}))
    (folder / "config.json").write_text(json.dumps({"currentContext": "far"}))
    return {"DOCKER_CONFIG": folder, "DOCKER_HOST": ""}


@pytest.mark.parametrize("named_by", [pytest.param("variable", marks=pytest.mark.slow), "context"])
def test_remote_engine_builds_and_checks(tf28, ssh, tmp_path, named_by):
    host = "ssh://me@far.invalid"
    remote = ssh | ({"DOCKER_HOST": host} if named_by == "variable" else as_current_context(tmp_path / "docker", host))
    built = build(TF28, "portable", "--no-test" if named_by == "context" else "--test", **remote)
    assert built["id"] == tf28["id"]
    assert "exporting layers" in Path(built["log"]).read_text()
    assert "ConnectTimeout" in (tmp_path / "calls").read_text(), "buildx went another way than the SDK"
    assert named_by == "context" or by_id(built["report"])["rehearsal"]["status"] == "passed"
    assert "cannot mount" in builder("run", TF28, "--cpu", status=3, **remote).stderr
