"""Runs `uv pip compile` once, with this host's network settings and none of its other settings for uv."""

import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import uv
from packaging.utils import canonicalize_name

from builder.catalog.stack import Wheel
from builder.host.http import CHECK_THE_NETWORK
from builder.host.network import NetworkSettings
from builder.lock.direct_source import git_settings
from builder.lock.download import sha256_of
from builder.lock.index import further_indexes, open_index
from builder.lock.link_pages import link_pages
from builder.lock.pylock import Solution, preferences_text, read_solution
from builder.lock.source_record import SourceRecord
from builder.lock.wheel_platform import Platform
from builder.project.dependencies import package_of
from builder.support import process
from builder.support.errors import Unavailable
from builder.support.secrets import is_named_like_a_secret, without_secrets
from builder.support.waiting import shown_if_long

OUTPUT_FILE = "pylock.toml"
SETTINGS_FILE = "uv.toml"
EXTRA = r"""extra *== *['"]([\w.-]+)['"]"""
UV_VARIABLES = {
    "PIP_INDEX_URL": "UV_DEFAULT_INDEX",
    "PIP_EXTRA_INDEX_URL": "UV_INDEX",
    "PIP_TRUSTED_HOST": "UV_INSECURE_HOST",
}

# What uv prints.
REFUSED = r"40[13] (Unauthorized|Forbidden)"
GIT_FAILED = "Git operation failed"
UNREACHABLE = rf"Failed to (fetch|download(?! and build))|{GIT_FAILED}|Request failed"
MISSING_DATE = r"^warning: `?([\w.]+)-\S+ is missing an upload date"
TOO_NEW = r"`([\w.-]+)` was filtered by `exclude-newer`"
BUILD_FAILED = r"Failed to (download and )?build"
FAILED_RELEASE = rf"{BUILD_FAILED} `(?P<name>[\w.-]+)==(?P<version>[\w.+!]+)`"
FAILED_ADDRESS = rf"{BUILD_FAILED} `(?P<name>[\w.-]+)\s+@\s(?P<address>[^`]+)`"
NOT_LISTED = (
    r"\s([\w.-]{1,100})(?:\[[^]]{0,100}\])?\s+was\s+not\s+found\s+in|\sno\s+versions?\s+of\s+([\w.-]+)"
    r"|Failed to fetch:\s+`?[^`\s]{1,500}/([\w.-]+)/[`\s]"
)

_indexes_that_answer: set[str] = set()


@dataclass(frozen=True)
class ResolveRequest:
    requirements: Sequence[str]
    platform: Platform
    as_of: date
    """`date.max` stands for all that the index has now."""
    constraints: Sequence[str] = ()
    preferences: Sequence[Wheel] = ()
    """Versions to keep where that is possible."""
    excluded: Sequence[str] = ()
    """Packages to leave out, whatever requires them."""
    undated: Sequence[str] = ()
    """Packages that come from an index with no dates of release."""
    overrides: Sequence[str] = ()
    records: Sequence[SourceRecord] = ()
    """What source archives require, so that uv need not build them to learn it."""
    childless: Sequence[str] = ()
    """Packages whose own requirements are left out."""
    with_dependencies: bool = True


class Unsatisfiable(Exception):
    """uv found no solution."""

    def __init__(self, account: str, undated: Sequence[str]) -> None:
        super().__init__(account)
        self.account = account
        """Why, in uv's own words."""
        self.undated = undated
        """The packages of which uv passed over a file for having no date."""

    @property
    def too_new(self) -> set[str]:
        """The packages of which uv passed over a file for its date."""
        return set(re.findall(TOO_NEW, self.account))

    @property
    def is_failed_build(self) -> bool:
        return bool(re.search(BUILD_FAILED, self.account))

    @property
    def unbuildable(self) -> tuple[str, str] | None:
        """The name and the version of the index's release that failed to build, if one did."""
        failed = re.search(FAILED_RELEASE, self.account)
        return (failed["name"], failed["version"]) if failed else None

    @property
    def unbuildable_address(self) -> tuple[str, str] | None:
        """The name and the address of the repository or archive that failed to build, if one did."""
        failed = re.search(FAILED_ADDRESS, self.account)
        return (failed["name"], "".join(failed["address"].split())) if failed else None


def compile_with_uv(
    request: ResolveRequest, python: str | Path, network: NetworkSettings, may_run_setup: bool = False
) -> Solution:
    """Return uv's solution. With `may_run_setup`, `python` runs any sdist that has to be asked for its requirements."""
    _check_further_indexes(request, network)
    with tempfile.TemporaryDirectory(prefix="builder-") as name, network.ca_bundle() as ca_bundle:
        folder = Path(name)
        command = _command(request, python)
        (folder / SETTINGS_FILE).write_text(_settings(request), encoding="utf-8")
        lists = {"constraints": request.constraints, "overrides": request.overrides, "excludes": request.excluded}
        environment = _environment(network, ca_bundle)
        if may_run_setup:
            environment = {name: value for name, value in environment.items() if not is_named_like_a_secret(name)}
        else:
            # uv then names the sdist as one that failed to build. With --no-build it would take another release.
            # No Python starts with this home, except in the isolated mode in which uv asks it for its version.
            environment["PYTHONHOME"] = str(folder / "nowhere")
            # This saves fetching the tools of most builds.
            lists["build-constraints"] = ["setuptools<0"]
        for option, lines in lists.items():
            if lines:
                (folder / option).write_text("\n".join(lines), encoding="utf-8")
                command.append(f"--{option}={option}")
        # uv keeps to the versions in an earlier output where it can.
        (folder / OUTPUT_FILE).write_text(preferences_text(request.preferences), encoding="utf-8")

        requirements = "\n".join(request.requirements).encode()
        # git over ssh may ask for a passphrase.
        with shown_if_long("uv to resolve the packages"):
            output = process.run(command, environment, folder, stdin=requirements, may_prompt=True)
        account = output.stderr.decode(errors="replace")
        if output.status != 0:
            _raise_if_an_index_fails(account, network)
            raise _failure(account)
        solved = (folder / OUTPUT_FILE).read_text(encoding="utf-8")
    return read_solution(solved, request.platform.tags(), lambda url: sha256_of(url, network))


def _check_further_indexes(request: ResolveRequest, network: NetworkSettings) -> None:
    """Raise if one fails. uv would pass over it, and take a stranger's package of the same name from the main one."""
    names = [package_of(line) for line in request.requirements if "://" not in line]
    unchecked = [url for url in further_indexes(network) if url not in _indexes_that_answer]
    if names and unchecked:
        with open_index(network) as index:
            for url in unchecked:
                index.files_on(url, str(names[0]))
                _indexes_that_answer.add(url)


def _raise_if_an_index_fails(account: str, network: NetworkSettings) -> None:
    """Ask for the package that uv did not get. It takes a refusal, or a page to sign in, for having no such package."""
    if lacking := re.search(NOT_LISTED, account):
        with open_index(network) as index:
            index.files(next(filter(None, lacking.groups())))


def _settings(request: ResolveRequest) -> str:
    """Return the text of a uv.toml, which takes the place of all of the host's. JSON's strings are TOML's too."""
    lines = []
    for record in request.records:
        lines += ["[[dependency-metadata]]", f'name = "{record.name}"', f'version = "{record.version}"']
        lines.append(f"requires-dist = {json.dumps(record.requires, ensure_ascii=False)}")
        extras = sorted(set(re.findall(EXTRA, " ".join(record.requires))))
        lines.append(f"provides-extras = {json.dumps(extras)}")
    for name in request.childless:
        lines += ["[[dependency-metadata]]", f'name = "{name}"']
    return "\n".join(lines)


def _command(request: ResolveRequest, python: str | Path) -> list[str | Path]:
    command: list[str | Path] = [uv.find_uv_bin(), "pip", "compile", "-", "--output-file", OUTPUT_FILE]
    command += ["--config-file", SETTINGS_FILE, "--color", "never", "--python", python]
    command += ["--python-version", request.platform.python, "--python-platform", request.platform.uv_name]
    if request.as_of != date.max:
        command += ["--exclude-newer", f"{request.as_of}T23:59:59Z"]
    if not request.with_dependencies:
        command.append("--no-deps")
    command += [f"--exclude-newer-package={name}=false" for name in request.undated]
    return command


def _environment(network: NetworkSettings, ca_bundle: Path) -> dict[str, str]:
    # Other UV_ variables would make the lock depend on who resolves it.
    environment = {
        name: value for name, value in os.environ.items() if name == "UV_CACHE_DIR" or not name.startswith("UV_")
    }
    settings = network.addresses | network.options
    for pips_name, uvs_name in UV_VARIABLES.items():
        if pips_name in settings:
            environment[uvs_name] = settings[pips_name]
    if pages := link_pages(network):
        environment["UV_FIND_LINKS"] = ",".join(pages)
    environment |= network.proxies | git_settings(ca_bundle)
    environment |= {"UV_INDEX_STRATEGY": "unsafe-best-match", "SSL_CERT_FILE": str(ca_bundle)}
    return environment


def _failure(stderr: str) -> Unavailable | Unsatisfiable:
    """Return the error to raise for what uv printed as it failed."""
    lines = [line for line in stderr.splitlines() if line.strip() and not line.startswith("warning:")]
    account = without_secrets("\n".join(lines))
    is_refused = re.search(REFUSED, account)
    if is_refused or re.search(UNREACHABLE, account):
        code = "download-refused" if is_refused else "download-failed"
        server = "a repository" if GIT_FAILED in account else "the package index"
        return Unavailable(f"cannot reach {server}", CHECK_THE_NETWORK, details=[account], code=code)
    undated = {canonicalize_name(name) for name in re.findall(MISSING_DATE, stderr, re.MULTILINE)}
    return Unsatisfiable(account, sorted(undated))
