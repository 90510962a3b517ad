"""Pins conda-forge's Python. Images share the pins in images/pythons, and so share its layer."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from builder.catalog.lock import Python, load
from builder.host.network import NetworkSettings
from builder.lock.conda import install, solve_for_linux
from builder.support.locations import PYTHONS

# Older than any base's, so that one solution serves them all.
GLIBC = "2.17"
# pip runs without them, and a framework that needs them gets them among its locked wheels.
LEFT_OUT = ("setuptools", "wheel")


def pin_python(version: str, network: NetworkSettings) -> Python:
    shared = PYTHONS / f"{version}.json"
    return load(shared, Python) if shared.exists() else solve(version, network)


@contextmanager
def temporary_python(version: str, network: NetworkSettings) -> Iterator[Path]:
    """One that runs on this host."""
    with tempfile.TemporaryDirectory(prefix="builder-") as folder:
        prefix = Path(folder, "python")
        install(_specs(version), prefix, network, cache=Path(folder, "cache"))
        yield prefix


def solve(version: str, network: NetworkSettings) -> Python:
    found = solve_for_linux(_specs(version), GLIBC, network)
    packages = tuple(package for name, (_, package) in found.items() if name not in LEFT_OUT)
    return Python(format=1, version=found["python"][0], packages=packages)


def _specs(version: str) -> list[str]:
    # The first build pattern leaves out PyPy, the second the free-threaded builds of 3.13 on.
    build = "*cpython" if int(version.split(".")[1]) < 13 else f"*_cp{version.replace('.', '')}"
    return [f"python {version}.* {build}", "pip"]
