"""Reads a package that is named by its address: a git repository, or an archive."""

import os
import re
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qs, unquote, urlsplit

from builder.host.http import CHECK_THE_NETWORK, TIMEOUT, open_session
from builder.host.network import NetworkSettings
from builder.lock.sdist import read_archive_at
from builder.lock.source_record import SourceRecord, record_in
from builder.support import process
from builder.support.errors import BadInput, Unavailable
from builder.support.secrets import without_secrets
from builder.support.waiting import shown_if_long

EVERY_BRANCH_AND_TAG = ("+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*")


@dataclass(frozen=True)
class Source:
    url: str
    revision: str | None
    """None for an archive."""
    subdirectory: str

    @classmethod
    def at(cls, address: str) -> "Source":
        parts = urlsplit(address)
        subdirectory = parse_qs(parts.fragment).get("subdirectory", [""])[0].strip("/")
        if ".." in PurePosixPath(subdirectory).parts:
            raise BadInput(f"the subdirectory of {without_secrets(address)[:100]} leads outside", "Correct it.")
        if not parts.scheme.startswith("git+"):
            return cls(parts._replace(fragment="").geturl(), None, subdirectory)
        path, _, revision = parts.path.partition("@")
        repository = parts._replace(scheme=parts.scheme.removeprefix("git+"), path=path, fragment="")
        return cls(repository.geturl(), unquote(revision) or "HEAD", subdirectory)


def is_source(address: str) -> bool:
    return not urlsplit(address).path.endswith(".whl")


def read_direct_source(address: str, network: NetworkSettings) -> SourceRecord:
    source, known = Source.at(address), _read_so_far()
    if source in known:
        return known[source]
    if source.revision:
        commit, known[source] = _read_repository(source, source.revision, network)
        known[replace(source, revision=commit)] = known[source]
    else:
        with open_session(network, "a package's server") as session:
            known[source] = read_archive_at(source.url, session, source.subdirectory)
    return known[source]


@cache
def _read_so_far() -> dict[Source, SourceRecord]:
    """`init` resolves many times, and each would fetch the source again."""
    return {}


def _read_repository(source: Source, revision: str, network: NetworkSettings) -> tuple[str, SourceRecord]:
    """Return the commit that the revision stands for, and what it holds."""
    name = re.sub(r"\W", "-", PurePosixPath(urlsplit(source.url).path).name.removesuffix(".git"))
    with tempfile.TemporaryDirectory(prefix="builder-") as scratch, network.ca_bundle() as ca_bundle:
        folder = Path(scratch, name or "repository")
        folder.mkdir()
        # Within a hook of the user's own repository, these would point git at that one.
        environment = {key: value for key, value in os.environ.items() if not re.match("GIT_(DIR|WORK|INDEX)", key)}
        environment |= network.proxies | git_settings(ca_bundle) | {"GIT_LFS_SKIP_SMUDGE": "1"}

        def git(*words: str) -> process.Output:
            # With no links, nothing outside the clone is read. Over ssh, git may ask for a passphrase.
            command = ["git", "-c", "core.symlinks=false", "-c", f"core.hooksPath={os.devnull}", *words]
            try:
                with shown_if_long("git"):
                    return process.run(command, environment, folder, may_prompt=True)
            except FileNotFoundError:
                raise Unavailable("locking a repository needs git", "Install it.") from None

        git("init")
        names = ["FETCH_HEAD"]
        fetched = git("fetch", "--depth=1", "--", source.url, revision)
        if fetched.status != 0:
            # Not every server sends a single commit, and none knows one by the start of its hash.
            fetched = git("fetch", "--", source.url, "+HEAD:refs/remotes/origin/HEAD", *EVERY_BRANCH_AND_TAG)
            names = [f"origin/{revision}", revision]
        if fetched.status != 0:
            account = without_secrets(fetched.stderr.decode(errors="replace"))
            raise Unavailable("cannot reach a repository", CHECK_THE_NETWORK, details=[account], code="download-failed")
        found = [git("rev-parse", "--verify", "--end-of-options", f"{each}^{{commit}}") for each in names]
        commit = next((each.stdout.decode().strip() for each in found if each.status == 0), None)
        if not commit:
            summary = f"{without_secrets(source.url)[:100]} has no branch, tag or commit {revision[:60]!r}"
            raise BadInput(summary, "Correct what follows the @ in its address.")
        git("checkout", commit)
        return commit, record_in(folder / source.subdirectory)


def git_settings(ca_bundle: Path) -> dict[str, str]:
    # By itself, git waits for a silent server for ever.
    patience = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": str(TIMEOUT)}
    return {"GIT_SSL_CAINFO": str(ca_bundle), "GIT_TERMINAL_PROMPT": "0", **patience}
