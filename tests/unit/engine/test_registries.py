"""What registries answer to a pull or a push."""

import json
from types import SimpleNamespace

import pytest

from builder.engine import push
from builder.engine.pull import pull_error
from builder.support.errors import Unavailable
from tests.played_engine import CONTAINERD

REFERENCE = "ghcr.io/team/gpu:a"
DIGEST = "sha256:" + "d" * 64
PUSHED = {"status": f"a: digest: {DIGEST} size: 1"}


@pytest.fixture(autouse=True)
def no_logins(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{}")
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("REGISTRY_AUTH_FILE", str(tmp_path / "auth.json"))


@pytest.mark.parametrize(
    "message",
    [
        "error from registry: denied\ndenied",
        "error from registry: unauthorized\nunauthorized",
        'Head "https://ghcr.io/v2/team/gpu/manifests/a": denied',
        "failed to authorize: failed to fetch anonymous token: unexpected status from GET request: 403 Forbidden",
        "initializing source: Requesting bearer token: invalid status code from registry 403 (Forbidden)",
    ],
)
def test_private_package_asks_for_a_login_however_the_engine_words_it(message):
    error = pull_error(REFERENCE, message)
    assert error.code == "download-refused"
    assert "docker login ghcr.io" in error.fix


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("toomanyrequests: You have reached your pull rate limit", "download-refused"),
        ("manifest unknown", "base-image-deleted"),
        ("dial tcp: lookup ghcr.io: no such host", "download-failed"),
        ("write /var/lib/docker/tmp/a: no space left on device", "disk-full"),
        ("open /var/lib/docker/tmp/a: permission denied", "unavailable"),
    ],
)
def test_failed_pull_has_the_code_of_its_cause(message, code):
    assert pull_error(REFERENCE, message).code == code


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("config", [{"credsStore": "gone"}, {"credHelpers": {"ghcr.io": "gone"}}])
def test_missing_credential_helper_is_named_when_the_registry_refuses(play, tmp_path, config):
    (tmp_path / "config.json").write_text(json.dumps(config))
    engine, _ = play(info=CONTAINERD, pull_error="error from registry: denied\ndenied")
    with pytest.raises(Unavailable) as failure:
        engine.pull(REFERENCE, print)
    assert "docker-credential-gone" in failure.value.fix


@pytest.fixture
def push_answered_with(monkeypatch):
    """Pushes to an engine that answers each attempt with the next of these events."""
    monkeypatch.setattr(push, "PAUSES", (0, 0))

    def run(*events):
        remaining = iter(events)
        api = SimpleNamespace(push=lambda *arguments, **options: [next(remaining)])
        return push.push(api, REFERENCE, print)

    return run


def test_push_is_tried_again_until_it_gives_a_digest(push_answered_with):
    assert push_answered_with({"error": "connection reset"}, {"status": "Preparing"}, PUSHED) == DIGEST


def test_push_gives_up_with_the_last_message(push_answered_with):
    with pytest.raises(Unavailable) as failure:
        push_answered_with({"error": "first"}, {"error": "second"}, {"error": "third"}, PUSHED)
    assert failure.value.details == ["third"]


def test_refused_login_is_not_tried_again(push_answered_with):
    with pytest.raises(Unavailable) as failure:
        push_answered_with({"error": "unauthorized"}, PUSHED)
    assert "docker login ghcr.io" in failure.value.fix
