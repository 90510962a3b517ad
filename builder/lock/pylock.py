"""Writes and reads the pylock.toml through which builder and uv exchange pins.

`packaging.pylock` suits neither direction. It wants a file for each package, which a preference does not have, and
it refuses a whole solution that lists an sdist in an old format beside the wheels, such as Twisted-19.10.0.tar.bz2.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import tomli
from packaging.tags import Tag, create_compatible_tags_selector
from packaging.utils import parse_wheel_filename

from builder.catalog.stack import Wheel
from builder.project.dependencies import refuse_credentials
from builder.support.secrets import without_login

Table = dict[str, Any]


@dataclass(frozen=True)
class Solution:
    wheels: tuple[Wheel, ...]
    """The packages from an index."""
    sources: tuple[str, ...]
    """Repositories by commit and archives by hash, as pip takes them."""
    unbuilt: tuple[str, ...] = ()
    """The names of those from an index that have no wheel."""


def preferences_text(wheels: Sequence[Wheel]) -> str:
    """Return a pylock.toml with only names and versions, which is all that uv reads of an earlier output."""
    lines = ['lock-version = "1.0"', 'created-by = "builder"', "packages = ["]
    for wheel in wheels:
        lines.append(f'    {{name = "{wheel.name}", version = "{wheel.version}"}},')
    lines.append("]")
    return "\n".join(lines) + "\n"


def read_solution(text: str, tags: Sequence[Tag], hash_file: Callable[[str], str]) -> Solution:
    """Pin each package to the one file that an installer with these tags would choose.

    `hash_file` gets the address of a file for which the index gives no SHA-256.
    """
    wheels = []
    sources = []
    unbuilt = []
    for package in tomli.loads(text).get("packages", []):
        if "vcs" in package or "archive" in package:
            sources.append(_pin_source(package, hash_file))
        else:
            file = _best_wheel(package, tags)
            if not file:
                file = package["sdist"]
                unbuilt.append(package["name"])
            sha256 = _sha256_of(file) or hash_file(file["url"])
            wheels.append(Wheel(name=package["name"], version=package["version"], sha256=sha256))
    return Solution(tuple(wheels), tuple(sources), tuple(unbuilt))


def _pin_source(package: Table, hash_file: Callable[[str], str]) -> str:
    fragments = []
    if "vcs" in package:
        source = package["vcs"]
        address = f"git+{source['url']}@{source['commit-id']}"
    else:
        source = package["archive"]
        address, _, _ = source["url"].partition("#")
        fragments.append(f"sha256={_sha256_of(source) or hash_file(address)}")
    if "subdirectory" in source:
        fragments.append(f"subdirectory={source['subdirectory']}")

    pin = f"{package['name']} @ {without_login(address)}"
    # Another package may have asked for it.
    refuse_credentials(pin, f"the address of {package['name']}")
    if fragments:
        pin += "#" + "&".join(fragments)
    return pin


def _best_wheel(package: Table, tags: Sequence[Tag]) -> Table | None:
    best_first = create_compatible_tags_selector(tags)
    tagged_wheels = [(wheel, _tags_of(wheel)) for wheel in package.get("wheels", [])]
    return next(iter(best_first(tagged_wheels)), None)


def _tags_of(wheel: Table) -> frozenset[Tag]:
    filename = wheel["name"] if "name" in wheel else unquote(wheel["url"].split("/")[-1])
    _name, _version, _build, tags = parse_wheel_filename(filename)
    return tags


def _sha256_of(file: Table) -> str | None:
    hashes: dict[str, str] = file.get("hashes", {})
    return hashes.get("sha256")
