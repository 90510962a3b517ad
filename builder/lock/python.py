"""Pins conda-forge's Python. Images share the pins in images/pythons, and so share its layer."""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from builder.catalog.lock import Python, load
from builder.catalog.stack import CondaPackage
from builder.errors import Lacking
from builder.locations import PYTHONS
from builder.settings.network import Network

# Older than any base's, so that one solution serves them all.
GLIBC = "2.17"
# pip runs without them, and a framework that needs them gets them among its locked wheels.
LEFT_OUT = ("setuptools", "wheel")


def pin_python(version: str, network: Network) -> Python:
    shared = PYTHONS / f"{version}.json"
    return load(shared, Python) if shared.exists() else solve(version, network)


@contextmanager
def temporary_python(version: str, network: Network) -> Iterator[Path]:
    """One that runs on this host."""
    import rattler

    records = _records(version, network, virtual_packages=rattler.VirtualPackage.detect())
    with tempfile.TemporaryDirectory(prefix="builder-") as folder:
        prefix = Path(folder, "python")
        asyncio.run(rattler.install(records, prefix, cache_dir=Path(folder, "cache"), show_progress=False))
        yield prefix


def solve(version: str, network: Network) -> Python:
    import rattler  # slow to import, and seldom needed

    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(value), rattler.package.BuildString("0")
        )
        for name, value in {"__glibc": GLIBC, "__linux": "3.10", "__unix": "0"}.items()
    ]
    records = _records(version, network, platforms=["linux-64", "noarch"], virtual_packages=system)
    by_name = {record.name.normalized: record for record in records}
    packages = [
        CondaPackage(file=f"{record.subdir}/{record.file_name}", sha256=(record.sha256 or b"").hex())
        for name, record in sorted(by_name.items())
        if name not in LEFT_OUT
    ]
    return Python(format=1, version=str(by_name["python"].version), packages=tuple(packages))


def _records(version: str, network: Network, **system: Any) -> list[Any]:
    import rattler
    import rattler.exceptions

    channel = network.addresses.get("BUILDER_CONDA_FORGE", "conda-forge")
    # The first build pattern leaves out PyPy, the second the free-threaded builds of 3.13 on.
    build = "*cpython" if int(version.split(".")[1]) < 13 else f"*_cp{version.replace('.', '')}"
    try:
        return asyncio.run(rattler.solve([channel], [f"python {version}.* {build}", "pip"], **system))
    except (rattler.exceptions.SolverError, rattler.exceptions.GatewayError) as error:
        raise Lacking(
            f"cannot get Python {version} from conda-forge",
            network.redact(str(error)),
            "Check the network and the conda channel settings, or choose another Python.",
        ) from None
