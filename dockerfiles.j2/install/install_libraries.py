"""Unpacks NVIDIA's libraries from conda-forge archives and wheels into /usr/local/cuda, unaltered."""

import argparse
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import IO

import downloads

CUDA = Path("/usr/local/cuda")
# TensorRT 8.5 has a wheel for each Python up to this one, all with the same libraries.
WHEEL_PYTHON = "3.10"
LICENCE = re.compile(r"(^info/licenses/|\.dist-info/(.*/)?licen[cs]e[^/]*$)", re.IGNORECASE)


def destination(member: str, package: str, keep: list[str]) -> Path | None:
    """Where a file of a package belongs, or None if it is left out."""
    name = Path(member).name
    stem = name.split(".")[0]
    if LICENCE.search(member):
        return CUDA / "licenses" / package / name
    if not any(fnmatchcase(stem, pattern) for pattern in keep):
        return None
    if name == "ptxas":
        return CUDA / "bin" / name
    if name.endswith(".bc"):
        return CUDA / "nvvm/libdevice" / name
    return CUDA / "lib64" / name if ".so" in name else None


def unpack_tar(compressed: Iterator[bytes], decompressor: str, package: str, keep: list[str]) -> None:
    with (
        subprocess.Popen([decompressor, "-dc"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        ThreadPoolExecutor(1) as feeder,
    ):
        assert process.stdin
        assert process.stdout
        feeding = feeder.submit(_feed, compressed, process.stdin)
        try:
            # Closing the pipe on an error ends the decompressor.
            with process.stdout, tarfile.open(fileobj=process.stdout, mode="r|", bufsize=1 << 20) as archive:
                for member in archive:
                    if not member.isdir() and (target := destination(member.name, package, keep)):
                        _extract(archive, member, target)
        finally:
            # A failed download or a wrong hash is the cause of whatever else went wrong.
            feeding.result()


def _feed(chunks: Iterator[bytes], pipe: IO[bytes]) -> None:
    with suppress(BrokenPipeError), pipe:
        for chunk in chunks:
            pipe.write(chunk)
    # The hash is checked after the last chunk, even if the decompressor wants no more.
    for _ in chunks:
        pass


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if member.issym() or member.islnk():
        target.symlink_to(Path(member.linkname).name)
    elif source := archive.extractfile(member):
        with target.open("wb") as file:
            shutil.copyfileobj(source, file, 1 << 20)
        target.chmod(member.mode & 0o755 | 0o644)


def install_conda(pin: str, keep: list[str]) -> None:
    name = downloads.conda_file_name(pin)
    package = name.rsplit("-", 2)[0]
    if name.endswith(".tar.bz2"):
        # bzip2 takes longer than all else in a build, so it starts with the download.
        unpack_tar(downloads.conda_chunks(pin), "lbzip2", package, keep)
        return
    path = downloads.conda_package(pin, Path(tempfile.mkdtemp()))
    print(f"unpacking {name}\n", end="")
    with zipfile.ZipFile(path) as archive:
        for part in archive.namelist():
            if part.endswith(".tar.zst"):
                unpack_tar(iter(partial(archive.open(part).read, 1 << 20), b""), "zstd", package, keep)
    path.unlink()


def install_wheels(pins: list[str], keep: list[str]) -> None:
    if not pins:
        return
    folder = Path(tempfile.mkdtemp())
    command = ["uv", "pip", "install", "--no-deps", "--require-hashes", "--target", str(folder), "-r", "-"]
    command += ["--python", sys.executable, "--python-version", WHEEL_PYTHON]
    requirements = "\n".join(pin.replace("@", " --hash=") for pin in pins)
    if subprocess.run(command, input=requirements, text=True).returncode:
        sys.exit(1)
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        member = path.relative_to(folder)
        if target := destination(str(member), member.parts[0].split("-")[0], keep):
            target.parent.mkdir(parents=True, exist_ok=True)
            path.rename(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pins", nargs="+", help="SUBDIR/FILE@sha256:HASH or NAME==VERSION@sha256:HASH")
    parser.add_argument("--keep", nargs="+", required=True, help="globs of file names, up to the first dot")
    arguments = parser.parse_args()
    wheels = [pin for pin in arguments.pins if "==" in pin]
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(install_conda, pin, arguments.keep) for pin in arguments.pins if pin not in wheels]
        install_wheels(wheels, arguments.keep)
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main()
