"""Asks a release's wheel what it needs."""

import re
from dataclasses import dataclass
from datetime import date

from packaging.version import Version

from builder.frameworks.framework import Distribution, Framework
from builder.frameworks.needs import Needs
from builder.lock.index import open_index
from builder.lock.remote_wheel import open_wheel
from builder.settings.network import Network

OLDEST_PYTHON_MINOR = 6


class NoSuchRelease(Exception):
    def __init__(self, nearest: list[Version]) -> None:
        self.nearest = [str(version) for version in nearest]


@dataclass(frozen=True)
class Release:
    requirement: str
    pythons: list[str]
    uploaded: date | None
    needs: Needs | None


def read_release(framework: Framework, version: str, network: Network) -> Release:
    name = framework.gpu_distribution(version)
    with open_index(network) as index:
        every = [(Version(file.version), file) for file in index.linux_wheels(name) if file.version]
        wheels = [file for number, file in every if number == Version(version)]
        if not wheels:
            raise NoSuchRelease(_nearest(Version(version), {number for number, _ in every}))
        with open_wheel(wheels[-1].url, index) as wheel:
            needs = framework.needs(Distribution(name, version, wheel.namelist(), wheel.read))
    minors = {int(minor) for file in wheels for minor in re.findall(r"-cp3(\d+)-", file.filename)}
    return Release(
        requirement=f"{name}=={version}",
        pythons=[f"3.{minor}" for minor in sorted(minors) if minor >= OLDEST_PYTHON_MINOR],
        uploaded=max((file.upload_time.date() for file in wheels if file.upload_time), default=None),
        needs=needs,
    )


def _nearest(wanted: Version, versions: set[Version]) -> list[Version]:
    final = sorted(version for version in versions if not version.is_prerelease)
    return [v for v in final if v < wanted][-2:] + [v for v in final if v > wanted][:1]
