"""Resolves Python packages with uv."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import tomli
import uv
from packaging.tags import Tag, compatible_tags, cpython_tags
from packaging.utils import canonicalize_name, parse_wheel_filename

from builder.catalog.lock import Lock
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.index import open_index, pytorch_indexes
from builder.lock.python import temporary_python
from builder.lock.release import by_version, first_upload
from builder.support.errors import Unavailable
from builder.support.secrets import without_login, without_secrets
from builder.support.versions import release, series

# The manylinux levels that uv can target. It has none between 2.17 and 2.28.
GLIBC_MINORS = (17, 28, *range(31, 37))


class Unsatisfiable(Exception):
    """uv's own account of why there is no solution."""

    def __init__(self, account: str, undated: Sequence[str]) -> None:
        super().__init__(account)
        self.undated = undated


@dataclass(frozen=True)
class Platform:
    python: str
    glibc: str

    @classmethod
    def of(cls, lock: Lock) -> "Platform":
        return cls(series(lock.python.version), lock.stack.nvidia.glibc)

    @property
    def glibc_minor(self) -> int:
        return max(minor for minor in GLIBC_MINORS if minor <= release(self.glibc)[1])

    @property
    def uv_name(self) -> str:
        return f"x86_64-manylinux_2_{self.glibc_minor}"

    def tags(self) -> list[Tag]:
        """The most preferred first."""
        aliases = {17: "manylinux2014_x86_64", 12: "manylinux2010_x86_64", 5: "manylinux1_x86_64"}
        platforms: list[str] = []
        for minor in range(self.glibc_minor, 4, -1):
            platforms += filter(None, [f"manylinux_2_{minor}_x86_64", aliases.get(minor)])
        # What PyTorch's own index calls its wheels.
        platforms.append("linux_x86_64")
        python = release(self.python)[:2]
        interpreter = f"cp{python[0]}{python[1]}"
        abi = interpreter + ("m" if python < (3, 8) else "")
        return [*cpython_tags(python, [abi], platforms), *compatible_tags(python, interpreter, platforms)]


@dataclass(frozen=True)
class ResolveRequest:
    requirements: Sequence[str]
    platform: Platform
    as_of: date
    constraints: Sequence[str] = ()
    preferences: Sequence[str] = ()
    excluded: Sequence[str] = ()
    undated: Sequence[str] = ()
    """Packages that come from an index with no dates of release."""


@dataclass(frozen=True)
class Solution:
    wheels: tuple[Wheel, ...]
    sources: tuple[str, ...]


def resolve(question: ResolveRequest, network: NetworkSettings) -> Solution:
    try:
        solution = _compile(question, sys.executable, network)
    except Unsatisfiable as account:
        # Only where there is no other way, since such an index may also have undated copies of PyPI's packages.
        if undated := [name for name in account.undated if name not in question.undated and name in str(account)]:
            return resolve(replace(question, undated=[*question.undated, *undated]), network)
        if wider := _ignoring_pytorchs_dates(question, str(account), network):
            return resolve(wider, network)
        if "Failed to build" not in str(account):
            raise
        # An sdist tells its requirements only when it is run, and an old one may not run on this host's Python.
        with temporary_python(question.platform.python, network) as python:
            solution = _compile(question, str(python), network)
    packages = tomli.loads(solution).get("packages", [])
    rank = {tag: index for index, tag in enumerate(question.platform.tags())}
    sources = {package["name"]: source for package in packages if (source := _source(package))}
    wheels = tuple(_pin(package, rank) for package in packages if package["name"] not in sources)
    return Solution(wheels, tuple(sources.values()))


def _ignoring_pytorchs_dates(question: ResolveRequest, account: str, network: NetworkSettings) -> ResolveRequest | None:
    """Lets in the packages on PyTorch's index that uv found too new. None if there are no more of them."""
    too_new = set(re.findall(r"`([\w.-]+)` was filtered by `exclude-newer`", account)) - set(question.undated)
    if not too_new or not (urls := pytorch_indexes(network)):
        return None
    with open_index(network) as index:
        names = [name for name in sorted(too_new) if any(index.files_on(url, name) for url in urls)]
        releases = {name: by_version(index.files(name)) for name in names}
    if not names:
        return None

    # uv lifts the date for a package on every index, so what PyPI dates later is ruled out by its version.
    # That also rules out the release's builds, such as +cu118, so a release is spared if one is asked for by name.
    asked = " ".join([*question.requirements, *question.constraints])
    later = [
        f"{name}!={version}"
        for name in names
        for version, files in releases[name].items()
        if (first_upload(files) or date.min) > question.as_of and f"=={version}+" not in asked
    ]
    return replace(question, undated=[*question.undated, *names], constraints=[*question.constraints, *later])


def _compile(question: ResolveRequest, python: str, network: NetworkSettings) -> str:
    with tempfile.TemporaryDirectory(prefix="builder-") as folder:
        lists = {"constraints": question.constraints, "excludes": question.excluded}
        command = [uv.find_uv_bin(), "pip", "compile", "-", "--no-config", "--color", "never", "--python", python]
        command += ["--python-version", question.platform.python, "--python-platform", question.platform.uv_name]
        command += ["--exclude-newer", f"{question.as_of}T23:59:59Z"]
        command += [f"--exclude-newer-package={name}=false" for name in question.undated]
        for name, lines in lists.items():
            Path(folder, name).write_text("\n".join(lines), encoding="utf-8")
            if lines:
                command.append(f"--{name}={name}")
        # uv keeps to the versions in an earlier output where it can.
        output = Path(folder, "pylock.toml")
        output.write_text(_as_pylock(question.preferences), encoding="utf-8")
        _run([*command, "--output-file", output.name], "\n".join(question.requirements), folder, network)
        return output.read_text(encoding="utf-8")


def _as_pylock(pins: Sequence[str]) -> str:
    packages = (f'[[packages]]\nname = "{pin}"\n'.replace("==", '"\nversion = "') for pin in pins)
    return 'lock-version = "1.0"\ncreated-by = "builder"\n' + ("".join(packages) or "packages = []\n")


def _run(command: list[str], requirements: str, folder: str, network: NetworkSettings) -> None:
    names = {
        "PIP_INDEX_URL": "UV_DEFAULT_INDEX",
        "PIP_EXTRA_INDEX_URL": "UV_INDEX",
        "PIP_TRUSTED_HOST": "UV_INSECURE_HOST",
    }
    # Other UV_ variables would make the lock depend on who resolves it.
    environment = {key: value for key, value in os.environ.items() if key[:3] != "UV_" or key == "UV_CACHE_DIR"}
    environment |= {names[key]: value for key, value in (network.addresses | network.options).items() if key in names}
    environment |= network.proxies | {"UV_INDEX_STRATEGY": "unsafe-best-match"}
    with network.ca_bundle() as bundle:
        environment |= {"SSL_CERT_FILE": str(bundle), "GIT_SSL_CAINFO": str(bundle), "GIT_TERMINAL_PROMPT": "0"}
        result = subprocess.run(
            command, input=requirements, cwd=folder, env=environment, text=True, capture_output=True
        )
    if result.returncode == 0:
        return
    lines = [line for line in result.stderr.splitlines() if line.strip() and not line.startswith("warning:")]
    account = without_secrets("\n".join(lines))
    if re.search(
        r"Failed to (fetch|download(?! and build))|Git operation failed|Request failed|40[13] (Unauthorized|Forbidden)",
        account,
    ):
        raise Unavailable(
            "cannot reach the package index", "Check the network, and the proxy and index settings.", details=[account]
        )
    undated = re.findall(r"^warning: `?([\w.]+)-\S+ is missing an upload date", result.stderr, re.MULTILINE)
    raise Unsatisfiable(account, sorted(set(map(canonicalize_name, undated))))


def _source(package: dict[str, Any]) -> str | None:
    """A package that comes from no index, pinned as pip takes it."""
    place = package.get("vcs") or package.get("archive")
    if not place:
        return None
    fragments = [f"sha256={each}" for each in [place.get("hashes", {}).get("sha256")] if each]
    fragments += [f"subdirectory={place['subdirectory']}"] if "subdirectory" in place else []
    address = f"git+{place['url']}@{place['commit-id']}" if "vcs" in package else place["url"].partition("#")[0]
    pin = f"{package['name']} @ {without_login(address)}"
    return f"{pin}#{'&'.join(fragments)}" if fragments else pin


def _pin(package: dict[str, Any], rank: dict[Tag, int]) -> Wheel:
    """The one file that an installer would choose: a wheel, or the sdist of a package that has none."""

    def preference(wheel: dict[str, Any]) -> int:
        tags = parse_wheel_filename(wheel.get("name") or unquote(wheel["url"].rpartition("/")[2]))[3]
        return min(rank.get(tag, len(rank)) for tag in tags)

    usable = [wheel for wheel in package.get("wheels", []) if preference(wheel) < len(rank)]
    file = min(usable, key=preference) if usable else package["sdist"]
    if "sha256" not in file.get("hashes", {}):
        raise Unavailable(f"the package index gives no SHA-256 for {package['name']}", "Lock with an index that does.")
    return Wheel(name=package["name"], version=package["version"], sha256=file["hashes"]["sha256"])
