"""python benchmarks/packages.py IMAGE BASE: what GPU packages add to the checks' time, and to their memory.

IMAGE adds GPU packages to BASE. The two are checked by turns.
"""

import json
import statistics
import struct
import sys
import tempfile
from pathlib import Path

from measure import BUILDER, heading, row, run

from builder.probes.fat_binary import CUBIN, ENTRY_HEADER, MAGIC
from builder.probes.shim import _library

TURNS = 3
GB = 10**9
KERNEL_SIZE = 10**5


def measure_time(image: str, base: str) -> None:
    turns = [[run(*BUILDER, "test", each, "--json") for each in (image, base)] for _ in range(TURNS)]
    after, before = (statistics.median(each.seconds for each in side) for side in zip(*turns, strict=True))
    with_them, without = (len(json.loads(each.output)["packages"]) for each in turns[0])
    heading("Added packages", "With them", "Without", "Ratio")
    row(with_them - without, f"{after:.1f} s", f"{before:.1f} s", f"{after / before:.2f}")


def measure_memory() -> None:
    entry = ENTRY_HEADER.pack(CUBIN, ENTRY_HEADER.size, KERNEL_SIZE, 0, 0, 0, 80, 0) + bytes(KERNEL_SIZE)
    fat_binary = MAGIC + struct.pack("<Q", len(entry)) + entry
    heading("Library", "Peak memory", "Time")
    with tempfile.TemporaryDirectory() as folder:
        for count in (1, GB // KERNEL_SIZE):
            library = Path(folder, "libkernels.so")
            with library.open("wb") as file:
                file.write(_library(["f"], {}))
                file.writelines(fat_binary for _ in range(count))
            arguments = json.dumps({"paths": [str(library)], "frameworks": {}})
            reading = run(sys.executable, "-m", "builder.probes", "binary", "examine_package", arguments)
            row(f"{library.stat().st_size / GB:.3f} GB", f"{reading.memory / 10**6:.0f} MB", f"{reading.seconds:.2f} s")


if __name__ == "__main__":
    measure_time(*sys.argv[1:])
    measure_memory()
