"""The error for a failed step of a build, from messages in the formats of apt, uv and pip."""

import pytest

from builder.diagnose.causes import causes
from builder.diagnose.explain import explain_failure
from tests.unit.diagnose.logs import LOGS

FETCH = "W: Failed to fetch http://m.invalid/debian/dists/bookworm/InRelease  Temporary failure resolving 'm.invalid'"
NO_VERSION = "E: Version '1' for 'libcudnn8' was not found"


@pytest.mark.parametrize(
    ("lines", "status", "code"),
    [
        ([FETCH, "E: Unable to locate package zstd"], 3, "download-failed"),
        (
            ["retrying a.conda in 1 s: timed out", "hash mismatch for a.conda: pinned 1, downloaded 2"],
            1,
            "hash-mismatch",
        ),
        (["error: Failed to download `six==1.16.0`", "cause: Hash mismatch for `six==1.16.0`"], 1, "hash-mismatch"),
        (["error: Failed to download `a`", "cause: No space left on device (os error 28)"], 3, "disk-full"),
        (["E: You don't have enough free space in /var/cache/apt/archives/."], 3, "disk-full"),
        (["download failed: a.conda: HTTP Error 401: Unauthorized"], 3, "download-refused"),
        (["download failed: a.conda: HTTP Error 404: Not Found"], 3, "conda-package-missing"),
        ([NO_VERSION], 1, "apt-version-not-found"),
        ([FETCH.replace("debian", "ubuntu"), NO_VERSION], 3, "download-failed"),
    ],
)
def test_failed_step_gets_its_cause_and_status(lines, status, code):
    error = explain_failure(lines)
    assert (error.exit_status, error.code) == (status, code)


def test_download_that_was_retried_is_not_blamed():
    assert explain_failure(["retrying a.conda in 1 s: timed out", "KeyError: 'x'"]) is None


@pytest.mark.parametrize("cause", ["apt-key-rotated", "base-image-deleted"])
def test_failed_build_has_the_fix_for_builders_own_builds(cause):
    log = next(case["log"] for case in LOGS if case["cause"] == cause)
    error = explain_failure([log])
    assert (error.code, error.summary, error.fix) == (cause, causes()[cause].title, causes()[cause].in_build)
    assert error.details
