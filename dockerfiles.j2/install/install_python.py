"""install_python.py PIN...: installs conda-forge's Python into /opt/python."""

import asyncio
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import downloads
import rattler

PREFIX = Path("/opt/python")
# Every file costs time in each later layer. Terminal descriptions come from the base instead.
UNUSED = (
    "lib/*.a",
    "lib/python3*/config-*/libpython*.a",
    "lib/python3*/idlelib",
    "lib/python3*/test",
    "lib/tk*/demos",
    "etc/conda/test-files",
    "include/openssl",
    "man",
    "share/doc",
    "share/info",
    "share/man",
)
WITH_DEBUG_SECTIONS = ("bin/python3*", "lib/libpython3*.so.*", "lib/python3*/lib-dynload/*.so")


async def install(archives: list[Path], cache: Path) -> None:
    records = [await rattler.RepoDataRecord.from_package_archive(path) for path in archives]
    await rattler.install(records, PREFIX, cache_dir=cache, show_progress=False, execute_link_scripts=False)


def prune() -> None:
    for pattern in UNUSED:
        for path in list(PREFIX.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)  # 3.10 is also linked as 3.1
    terminals = PREFIX / "share/terminfo"
    shutil.rmtree(terminals)
    terminals.symlink_to("/lib/terminfo")


def strip_debug_sections() -> None:
    """They are two thirds of these files. The symbols stay, for profilers and backtraces."""
    found = {path.resolve() for pattern in WITH_DEBUG_SECTIONS for path in PREFIX.glob(pattern)}
    binaries = [path for path in found if not path.name.endswith("-config")]
    subprocess.run(["strip", "--strip-debug", *binaries], check=True)


def main(pins: list[str]) -> None:
    scratch = Path("/tmp/conda")  # conda-meta records it, so it is the same in every build
    scratch.mkdir()
    with ThreadPoolExecutor(4) as pool:
        archives = list(pool.map(lambda pin: downloads.conda_package(pin, scratch), pins))
    asyncio.run(install(archives, scratch / "cache"))
    prune()
    strip_debug_sections()


if __name__ == "__main__":
    main(sys.argv[1:])
    # A thread of rattler's can crash Python's shutdown: https://github.com/PyO3/pyo3-async-runtimes/issues/40
    os._exit(0)
