"""A program that has rattler do one job: JSON in, JSON out.

rattler's threads can crash Python's shutdown, so they get a process that ends without one:
https://github.com/PyO3/pyo3-async-runtimes/issues/40
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

import rattler
import rattler.exceptions


async def solve_for_linux(channel: str, specs: list[str], glibc: str) -> dict[str, dict[str, str | None]]:
    """Return each package's version, file and SHA-256, by name."""
    system = [virtual_package("__glibc", glibc), virtual_package("__linux", "3.10"), virtual_package("__unix", "0")]
    records = await rattler.solve([channel], specs, platforms=["linux-64", "noarch"], virtual_packages=system)
    solution = {}
    for record in records:
        solution[record.name.normalized] = {
            "version": str(record.version),
            "file": f"{record.subdir}/{record.file_name}",
            "sha256": record.sha256.hex() if record.sha256 else None,
        }
    return solution


def virtual_package(name: str, version: str) -> rattler.GenericVirtualPackage:
    build = rattler.package.BuildString("0")
    return rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), build)


async def install(channel: str, specs: list[str], prefix: str, cache: str | None) -> None:
    records = await rattler.solve([channel], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=Path(cache) if cache else None, show_progress=False)


def answer(job: str, arguments: dict[str, Any]) -> dict[str, Any]:
    work = install(**arguments) if job == "install" else solve_for_linux(**arguments)
    try:
        return {"result": asyncio.run(work)}
    except Exception as error:  # rattler's errors have no common base
        return {"error": str(error), "unsolvable": isinstance(error, rattler.exceptions.SolverError)}


if __name__ == "__main__":
    print(json.dumps(answer(sys.argv[1], json.load(sys.stdin))), flush=True)
    os._exit(0)
