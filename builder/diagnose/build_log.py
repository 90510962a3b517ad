"""Finds the cause of a failed build step in its output."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from builder.errors import BuilderError, Fault, Lacking

DISK_REMEDY = "An image takes up to 12 GB while it is built. `docker system df` shows what can be freed."
NETWORK = (
    r"Failed to (fetch|download)|download failed|Could not (resolve|connect)|Temporary failure|timed out"
    r"|Connection (refused|reset)|ProxyError|NewConnectionError|Max retries exceeded|Request failed|is unreachable"
)


@dataclass(frozen=True)
class Rule:
    pattern: str
    error: type[BuilderError]
    summary: str
    remedy: str


# The first match wins. A lost network also makes apt and pip say that a package does not exist.
RULES = (
    Rule(
        r"No space left on device|not enough free space|don't have enough free space|Disk quota exceeded",
        Lacking,
        "the disk is full",
        DISK_REMEDY,
    ),
    Rule(
        r"hash mismatch|Hash Sum mismatch|DO NOT MATCH THE HASHES",
        Fault,
        "a download does not have the hash that is pinned for it",
        "Nothing was tagged. Check the mirror or proxy that served it; if the lock was edited, restore it.",
    ),
    Rule(
        r"certificate verif|certificate is NOT trusted|invalid peer certificate|UnknownIssuer",
        Lacking,
        "a server's certificate is not trusted",
        "Set BUILDER_CA_BUNDLE to a PEM file with the CA of your proxy or mirror.",
    ),
    Rule(
        r"wrong key:|NO_PUBKEY|is not signed|signatures were invalid",
        Fault,
        "an apt repository is not signed with the expected key",
        "If your mirror signs NVIDIA's repositories for 18.04 itself, put its fingerprint in BUILDER_NVIDIA_KEY.",
    ),
    Rule(
        r"^(E|W): .*machine-learning/repos",
        Lacking,
        "NVIDIA's machine-learning repository, which has cuDNN 7 and TensorRT 5 to 7, does not answer",
        "Set BUILDER_NVIDIA_MIRROR to a mirror of it, or use `--flavor portable`.\n"
        "From CUDA 11 on, `tensorrt: false` in image.yaml also does.",
    ),
    Rule(
        r"\b40[137]\b.{0,3}(Unauthorized|Forbidden|Proxy Auth)|HTTP error 40[137]",
        Lacking,
        "a package server or proxy refuses the request",
        "Check the credentials in your proxy, index and mirror settings.",
    ),
    Rule(
        r"download failed: .*(conda|bz2): HTTP Error 404",
        Lacking,
        "the conda channel does not have a locked package",
        "Check that your conda settings or BUILDER_CONDA_FORGE name a full mirror of conda-forge.",
    ),
    Rule(
        r"Failed to build",
        Fault,
        "a Python package that has no wheel could not be built",
        "Choose another `python` or `as_of` in image.yaml.",
    ),
    Rule(
        rf"^(?!retrying|.: Some index files).*({NETWORK}|does not have a Release file)",
        Lacking,
        "a download failed, and so did its retries",
        "Check the network and the proxy and mirror settings, then run this again: finished steps are kept.",
    ),
    Rule(
        r"Version '.*' for '.*' was not found|Unable to locate package",
        Fault,
        "a pinned apt package is not in its repository",
        "Check that your mirror is complete, or use `--flavor portable`.",
    ),
    Rule(
        r"No matching distribution|No solution found",
        Fault,
        "a locked Python package is not on the package index",
        "Check that your index mirrors all of PyPI.",
    ),
)


def explain_failure(lines: Sequence[str]) -> BuilderError | None:
    for rule in RULES:
        if evidence := [line for line in lines if re.search(rule.pattern, line, re.IGNORECASE)]:
            return rule.error(rule.summary, evidence[-1].strip()[:300], rule.remedy)
    return None
