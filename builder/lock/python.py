"""Pins conda-forge's Python. Images share the pins in images/pythons, and so share its layer."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from builder.catalog.lock import Python, load
from builder.host.network import NetworkSettings
from builder.lock.conda import install, solve_for_linux
from builder.support.locations import PYTHONS
from builder.support.versions import release

# Older than any base's, so that one solution serves them all.
GLIBC = "2.17"
# pip runs without them, and a framework that needs them gets them among its locked wheels.
LEFT_OUT = ("setuptools", "wheel")
FIRST_FREE_THREADED = (3, 13)


def pin_python(version: str, network: NetworkSettings) -> Python:
    """Return the shared pins of this Python, or new ones if there are none."""
    shared = PYTHONS / f"{version}.json"
    if shared.exists():
        return load(shared, Python)
    return solve(version, network)


@contextmanager
def temporary_python(version: str, network: NetworkSettings) -> Iterator[Path]:
    """Yield the prefix of a Python of this version that runs on this host."""
    with tempfile.TemporaryDirectory(prefix="builder-") as folder:
        prefix = Path(folder, "python")
        install(_specs(version), prefix, network, cache=Path(folder, "cache"))
        yield prefix


def solve(version: str, network: NetworkSettings) -> Python:
    solution = solve_for_linux(_specs(version), GLIBC, network)
    packages = tuple(solved.package for name, solved in solution.items() if name not in LEFT_OUT)
    return Python(format=1, version=solution["python"].version, packages=packages)


def _specs(version: str) -> list[str]:
    if release(version) < FIRST_FREE_THREADED:
        # This leaves out PyPy.
        return [f"python {version}.* *cpython", "pip"]
    # This leaves out the free-threaded builds, which end in a t.
    return [f"python {version}.* *_cp{version.replace('.', '')}", "pip"]
