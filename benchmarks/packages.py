"""python benchmarks/packages.py IMAGE: what the checks of GPU packages add in time, and reading one in memory.

IMAGE is a tag. Its checks run by turns with and without those of the packages beside its frameworks.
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

WITHOUT = "--without-packages"
TURNS = 5
GB = 10**9
KERNEL_SIZE = 10**5


def measure_time(image: str) -> None:
    report = json.loads(run(*BUILDER, "test", image, "--json").output)
    whole, without = [], []
    for _ in range(TURNS):
        whole.append(run(*BUILDER, "test", image).seconds)
        without.append(run(sys.executable, __file__, WITHOUT, "test", image).seconds)
    after, before = statistics.median(whole), statistics.median(without)
    heading("Packages", "With their checks", "Without", "Ratio")
    row(
        len(report["packages"]) - len(report["frameworks"]),
        f"{after:.1f} s",
        f"{before:.1f} s",
        f"{after / before:.2f}",
    )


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


def run_builder_without_packages() -> None:
    # Only here, since a child's peak of memory begins at that of its parent.
    from builder.cli import main
    from builder.suites import inspection

    vars(inspection)["find_packages"] = lambda prober: []
    main()


if __name__ == "__main__":
    if sys.argv[1] == WITHOUT:
        del sys.argv[1]
        run_builder_without_packages()
    measure_time(sys.argv[1])
    measure_memory()
