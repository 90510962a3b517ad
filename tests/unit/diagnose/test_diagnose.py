"""Messages in the formats of apt, uv, pip and the engine."""

import pytest

from builder.diagnose.explain import explain_failure
from builder.engine.pull import ImageUnavailable, pull_error
from builder.suites.probing import last_words

FETCH = "W: Failed to fetch http://m.invalid/debian/dists/bookworm/InRelease  Temporary failure resolving 'm.invalid'"


@pytest.mark.parametrize(
    ("lines", "status", "summary"),
    [
        ([FETCH, "E: Unable to locate package zstd"], 3, "a download failed"),
        (["retrying a.conda in 1 s: timed out", "hash mismatch for a.conda: pinned 1, downloaded 2"], 1, "hash"),
        (["error: Failed to download `six==1.16.0`", "cause: Hash mismatch for `six==1.16.0`"], 1, "hash"),
        (["error: Failed to download `a`", "cause: No space left on device (os error 28)"], 3, "disk is full"),
        (["E: You don't have enough free space in /var/cache/apt/archives/."], 3, "disk is full"),
        (["download failed: a.conda: HTTP Error 401: Unauthorized"], 3, "refuses"),
        (["download failed: a.conda: HTTP Error 404: Not Found"], 3, "does not have"),
        (["E: Version '1' for 'libcudnn8' was not found"], 1, "not in its repository"),
        (
            [FETCH.replace("debian", "ubuntu"), "E: Version '1' for 'libcudnn8' was not found"],
            3,
            "a download failed",
        ),
    ],
)
def test_failed_step_gets_its_cause_and_status(lines, status, summary):
    error = explain_failure(lines)
    assert error.exit_status == status
    assert summary in str(error).splitlines()[0]


def test_download_that_was_retried_is_not_blamed():
    assert explain_failure(["retrying a.conda in 1 s: timed out", "KeyError: 'x'"]) is None


@pytest.mark.parametrize(
    ("message", "allows_fallback"),
    [
        ("manifest for nvidia/cuda:10.0-base not found: manifest unknown: manifest unknown", True),
        ('failed to resolve reference "docker.io/nvidia/cuda:1": docker.io/nvidia/cuda:1: not found', True),
        ('Get "https://registry-1.docker.io/v2/": dial tcp: lookup registry-1.docker.io: no such host', True),
        ("net/http: request canceled while waiting for connection (Client.Timeout exceeded)", True),
        ("toomanyrequests: You have reached your pull rate limit.", False),
        ("unauthorized: incorrect username or password", False),
        ("write /var/lib/docker/tmp/blob: no space left on device", False),
    ],
)
def test_only_a_deleted_tag_or_a_silent_registry_allows_a_fallback(message, allows_fallback):
    error = pull_error("nvidia/cuda:1", message)
    assert error.exit_status == 3
    assert isinstance(error, ImageUnavailable) == allows_fallback


def test_dead_probe_is_quoted_by_its_exception():
    log = 'noise\nTraceback (most recent call last):\n  File "x", line 1\n    import y\nTypeError: why\n'
    assert last_words(log) == ["TypeError: why"]
