"""install_toolkit.py PIN...: unpacks nvcc and CUDA's headers into /usr/local/cuda, laid out as in NVIDIA's toolkit."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import downloads
import rattler

CUDA = Path("/usr/local/cuda")
TARGET = "targets/x86_64-linux"


def unpack(pins: list[str], scratch: Path) -> Path:
    with ThreadPoolExecutor(4) as pool:
        archives = list(pool.map(lambda pin: downloads.conda_package(pin, scratch), pins))

    async def install() -> None:
        records = [await rattler.RepoDataRecord.from_package_archive(path) for path in archives]
        await rattler.install(records, scratch / "prefix", cache_dir=scratch / "cache", show_progress=False)

    asyncio.run(install())
    for licences in scratch.glob("cache/*/info/licenses"):
        shutil.copytree(licences, CUDA / "licenses" / licences.parent.parent.name, dirs_exist_ok=True)
    return scratch / "prefix"


def merge(source: Path, destination: Path) -> None:
    """The image's own ptxas and libdevice stay. Stubs, and links to libraries that were not fetched, do not come."""
    for path in source.rglob("*"):
        target = destination / path.relative_to(source)
        if path.is_file() and "stubs" not in path.parts and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)


def take_headers(pin: str, folder: Path) -> None:
    command = ["uv", "pip", "install", "--no-deps", "--require-hashes", "--target", str(folder), "-r", "-"]
    subprocess.run([*command, "--python", sys.executable], input=pin.replace("@", " --hash="), text=True, check=True)
    for headers in folder.glob("nvidia/*/include"):
        merge(headers, CUDA / "include")
    shutil.rmtree(folder)


def main(pins: list[str]) -> None:
    scratch = Path(tempfile.mkdtemp())
    from_conda = [pin for pin in pins if "==" not in pin]
    prefix = unpack(from_conda, scratch) if from_conda else scratch
    for source, name in [
        ("bin", "bin"),
        ("nvvm", "nvvm"),
        (f"{TARGET}/include", "include"),
        (f"{TARGET}/lib", "lib64"),
    ]:
        merge(prefix / source, CUDA / name)
    # Where nvcc's profile looks.
    (CUDA / TARGET).mkdir(parents=True)
    for name, real in {"include": "include", "lib": "lib64", "nvvm": "nvvm", "bin": "bin"}.items():
        (CUDA / TARGET / name).symlink_to(f"../../{real}")
    for pin in (pin for pin in pins if "==" in pin):
        take_headers(pin, scratch / "wheel")


if __name__ == "__main__":
    main(sys.argv[1:])
    # A thread of rattler's can crash Python's shutdown: https://github.com/PyO3/pyo3-async-runtimes/issues/40
    os._exit(0)
