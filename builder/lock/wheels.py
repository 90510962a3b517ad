"""Resolves Python packages with uv."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import unquote

import tomli
import uv
from packaging.tags import Tag, compatible_tags, cpython_tags
from packaging.utils import parse_wheel_filename

from builder.catalog.stack import Wheel
from builder.errors import Lacking
from builder.lock.python import temporary_python
from builder.settings.network import Network
from builder.versions import release

# The manylinux levels that uv can target. It has none between 2.17 and 2.28.
GLIBC_MINORS = (17, 28, *range(31, 37))


class Unsatisfiable(Exception):
    """uv's own account of why there is no solution."""


@dataclass(frozen=True)
class Platform:
    python: str
    glibc: str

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
        python = release(self.python)[:2]
        interpreter = f"cp{python[0]}{python[1]}"
        abi = interpreter + ("m" if python < (3, 8) else "")
        return [*cpython_tags(python, [abi], platforms), *compatible_tags(python, interpreter, platforms)]


def resolve(requirements: Sequence[str], platform: Platform, as_of: date, network: Network) -> tuple[Wheel, ...]:
    arguments = ["--python-version", platform.python, "--python-platform", platform.uv_name]
    arguments += ["--exclude-newer", f"{as_of}T23:59:59Z"]
    try:
        solution = _compile(requirements, [*arguments, "--python", sys.executable], network)
    except Unsatisfiable as account:
        if "Failed to build" not in str(account):
            raise
        # An sdist tells its requirements only when it is run, and an old one may not run on this host's Python.
        with temporary_python(platform.python, network) as python:
            solution = _compile(requirements, [*arguments, "--python", str(python)], network)
    packages = tomli.loads(solution)["packages"]
    rank = {tag: index for index, tag in enumerate(platform.tags())}
    return tuple(_pin(package, rank) for package in packages)


def _compile(requirements: Sequence[str], arguments: list[str], network: Network) -> str:
    command = [uv.find_uv_bin(), "pip", "compile", "-", "--format", "pylock.toml", "--no-config"]
    command += ["--color", "never", *arguments]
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
        environment["SSL_CERT_FILE"] = str(bundle)
        result = subprocess.run(command, input="\n".join(requirements), env=environment, text=True, capture_output=True)
    if result.returncode == 0:
        return result.stdout
    lines = [line for line in result.stderr.splitlines() if line.strip() and not line.startswith("warning:")]
    account = network.redact("\n".join(lines))
    if re.search(r"Failed to (fetch|download)|Request failed|40[13] (Unauthorized|Forbidden)", account):
        raise Lacking("cannot reach the package index", account, "Check the network, and the proxy and index settings.")
    raise Unsatisfiable(account)


def _pin(package: dict[str, Any], rank: dict[Tag, int]) -> Wheel:
    """The one file that an installer would choose: a wheel, or the sdist of a package that has none."""

    def preference(wheel: dict[str, Any]) -> int:
        tags = parse_wheel_filename(wheel.get("name") or unquote(wheel["url"].rpartition("/")[2]))[3]
        return min(rank.get(tag, len(rank)) for tag in tags)

    usable = [wheel for wheel in package.get("wheels", []) if preference(wheel) < len(rank)]
    file = min(usable, key=preference) if usable else package["sdist"]
    if "sha256" not in file.get("hashes", {}):
        raise Lacking(f"the package index gives no SHA-256 for {package['name']}", "Lock with an index that does.")
    return Wheel(name=package["name"], version=package["version"], sha256=file["hashes"]["sha256"])
