"""Makes the installed frameworks smaller, and changes no code that runs. Keeps to Python 3.6."""

import csv
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from base64 import urlsafe_b64encode
from pathlib import Path
from typing import Dict

SITE_PACKAGES = Path(sysconfig.get_paths()["platlib"])
# Smaller headers are many, and add up to little.
LARGE_HEADER = 16_000


def link_identical_headers(folder: Path) -> None:
    """TensorFlow ships many of its headers twice."""
    first_with: Dict[str, Path] = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.stat().st_size >= LARGE_HEADER:
            first = first_with.setdefault(_digest(path), path)
            if first != path:
                path.unlink()
                os.link(first, path)


def strip_debug_sections(library: Path, record: Path) -> None:
    """Strip a library that still loads afterwards, and correct its wheel's record. The symbols stay."""
    stripped = library.with_suffix(".stripped")
    subprocess.run(["strip", "--strip-debug", "-o", str(stripped), str(library)], check=True)
    # strip can break a library that patchelf has edited.
    load = [sys.executable, "-B", "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1])", str(stripped)]
    if subprocess.run(load).returncode:
        print(f"kept {library.name} as it is")
        stripped.unlink()
        return
    stripped.replace(library)

    name = str(library.relative_to(SITE_PACKAGES))
    entry = [name, f"sha256={_digest(library)}", str(library.stat().st_size)]
    rows = [entry if row[0] == name else row for row in csv.reader(record.read_text("utf-8").splitlines())]
    with record.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _digest(path: Path) -> str:
    return urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).decode().rstrip("=")


def main() -> None:
    link_identical_headers(SITE_PACKAGES / "tensorflow/include")
    # Some releases of Triton are two thirds debug sections. strip comes with the compiler that Triton needs.
    library = SITE_PACKAGES / "triton/_C/libtriton.so"
    if library.is_file() and shutil.which("strip"):
        strip_debug_sections(library, next(SITE_PACKAGES.glob("*triton*.dist-info/RECORD")))


if __name__ == "__main__":
    main()
