"""Where the dynamic loader looks."""

import re

import pytest
from testinfra.host import Host

from builder.diagnose.libraries import missing_cause
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, OptionalMissing

DRIVER = "libcuda.so.1"
DRIVER_MOUNTS = ("/usr/local/nvidia/lib", "/usr/local/nvidia/lib64")
# NGC's images name this folder, and their entrypoint makes it only where the host's driver can use it.
MADE_ON_DEMAND = "/compat/lib"
# The container toolkit puts this folder first on the loader's path where the host's driver is the older of the two.
COMPAT = "/usr/local/cuda/compat"


@pytest.mark.check("ldconfig", "loads")
def test_ldconfig_lists_every_library(host: Host, inspection: Inspection, target: PackageUnderTest, note: Note) -> None:
    listed = re.findall(r"^\s*(\S+) \(.*\) => (.+)$", host.run("/sbin/ldconfig -p").stdout, re.MULTILINE)
    for name, path in listed:
        if "/stubs/" in path or (name == DRIVER and inspection.subject.image):
            remedy = "Take its folder out of ld.so.conf, or remove it, and run ldconfig."
            raise Failure(_cause(path), f"it lists {path}, which can hide the host's real library. {remedy}")
    if not target.pins.ours:
        note("lists no stub")
        return

    promised = [library for library in target.libraries if library.essential or target.is_whole]
    wanted = [library.name for library in promised if library.is_soname and not target.is_bundled(library)]
    # A cache that was not rebuilt still lists files that are gone.
    paths = [path for name, path in listed if name in wanted]
    existing = host.run("ls -dL --" + " %s" * len(paths), *paths).stdout.splitlines()
    if missing := [name for name in wanted if not any(entry == name and path in existing for entry, path in listed)]:
        raise Failure(missing_cause(missing[0]), f"it has no working entry for {', '.join(missing)}")
    note(f"lists all {len(wanted)} sonames" if wanted else "lists no stub; the wheel holds all of its libraries")


@pytest.mark.check("library-path", "loads")
def test_library_path_holds_the_driver_mounts_and_no_other_driver(
    host: Host, inspection: Inspection, note: Note
) -> None:
    value = inspection.prober.variable("LD_LIBRARY_PATH")
    folders = [folder.rstrip("/") for folder in value.split(":") if folder]
    for folder in folders:
        # An image gets its driver from the host, which this container was not given.
        has_driver = inspection.subject.image and host.run("test -s %s", f"{folder}/{DRIVER}").succeeded
        if has_driver or ({"stubs", "compat"} & set(folder.split("/")) and not folder.endswith(MADE_ON_DEMAND)):
            message = f"LD_LIBRARY_PATH has {folder}, whose libcuda would hide the host's driver. Take it off."
            raise Failure(_cause(folder), message)
    if inspection.pins.ours and (missing := [mount for mount in DRIVER_MOUNTS if mount not in folders]):
        message = f"LD_LIBRARY_PATH lacks {missing[0]}, where GKE mounts the driver. Append to it instead."
        raise Failure("driver-missing", message)
    if inspection.subject.image and host.run("ls %s/libcuda.so.*", COMPAT).succeeded:
        message = (
            f"{COMPAT} has a libcuda, which the container toolkit prefers to an older driver of the host's. "
            "A GeForce card then fails with error 804. Remove the folder."
        )
        # Another's image may keep it on purpose, for data-centre GPUs.
        if inspection.pins.ours or "all" in inspection.wishes.required:
            raise Failure("driver-library-mismatch", message)
        raise OptionalMissing("driver-library-mismatch", message)
    note(value or "not set")


def _cause(path: str) -> str:
    return "driver-missing" if "stubs" in path.split("/") else "driver-library-mismatch"
