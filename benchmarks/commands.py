"""python benchmarks/commands.py: times the commands that need no engine, each beside a bare minimum."""

import random
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import BUILDER, heading, median_seconds, row, run

from builder.catalog.images import catalog

TRAINING = (
    "2024-05-01 10:00:00.{0:06}: step {0}/900000 - loss: 0.{0} - accuracy: 0.9{0} - checkpoint saved to run/{0:x}\n"
)
FAULT = "Could not load dynamic library 'libcudnn.so.8'; dlerror: libcudnn.so.8: cannot open shared object file\n"


def compare(case: str, seconds: float, other: str, others_seconds: float) -> None:
    row(case, f"{seconds:.2f} s", other, f"{others_seconds:.2f} s", f"{seconds / others_seconds:.1f}")


def listing(folder: Path) -> None:
    start = ("starting Python with click", median_seconds(sys.executable, "-c", "import click"))
    compare("`--help`", median_seconds(*BUILDER, "--help"), *start)
    compare(f"`list`, {len(catalog())} images", median_seconds(*BUILDER, "list"), *start)
    for image in catalog():
        for copy in range(9):
            shutil.copytree(image.path.parent, folder / "images" / f"{image.name}-{copy}")
    compare(f"`list`, {10 * len(catalog())} images", median_seconds(*BUILDER, "list", cwd=folder), *start)


def distinct_warning(number: int) -> str:
    name = "".join(random.Random(number).choices("ghijklmnopqrstuvwxyz", k=12))
    return f"2024-05-01 10:00:00,123 WARNING loader: could not load the image {name}.jpg, so it is skipped\n"


def explaining(log: Path, what: str, size: int, line: Callable[[int], str]) -> None:
    with log.open("w") as file:
        while file.tell() < size:
            start = file.tell() // 50
            file.write("".join(map(line, range(start, start + 1000))))
        file.write(FAULT)
    explained = run(*BUILDER, "explain", log, allowed=(1,))
    lines = median_seconds(sys.executable, "-c", "import sys; sum(1 for _ in open(sys.argv[1]))", log)
    case = f"`explain`, {size // 10**6} MB of {what}, in {explained.memory / 1e6:.0f} MB of memory"
    compare(case, explained.seconds, "counting its lines in Python", lines)


if __name__ == "__main__":
    heading("Command", "Time", "Beside", "Its time", "Ratio")
    with tempfile.TemporaryDirectory() as name:
        listing(Path(name))
        explaining(Path(name, "log"), "training steps", 200_000_000, TRAINING.format)
        explaining(Path(name, "log"), "distinct warnings", 50_000_000, distinct_warning)
