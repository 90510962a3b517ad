"""What the engine says when a pull fails."""

import pytest

from builder.engine.pull import ImageUnavailable, pull_error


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
