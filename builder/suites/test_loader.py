"""Where the dynamic loader looks."""

import re

import pytest
from testinfra.host import Host

from builder.diagnose.hiding import COMPAT, DRIVER, cause_of_hiding, is_named_for_another_driver
from builder.diagnose.libraries import missing_cause
from builder.engine.apptainer import DRIVER_FOLDER as APPTAINERS_DRIVER_FOLDER
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.preloading import check_preloading
from builder.suites.verdicts import Failure, OptionalMissing

# A line of `ldconfig -p`, such as "libz.so.1 (libc6,x86-64) => /lib/libz.so.1". Its groups are the name and the path.
CACHE_ENTRY = re.compile(r"^\t(\S+) \([^)\n]*\) => (.+)$", re.MULTILINE)
DRIVER_MOUNTS = ("/usr/local/nvidia/lib", "/usr/local/nvidia/lib64")


@pytest.mark.check("ldconfig", "loads")
def test_ldconfig_lists_every_library(
    host: Host, inspection: Inspection, package: PackageUnderTest, note: Note
) -> None:
    entries = _entries_that_hide_nothing(host, inspection)
    if not package.pins.ours:
        note("lists no stub")
        return

    promised = _promised_sonames(package)
    _require_entries(host, entries, promised)
    if promised:
        note(f"lists all {len(promised)} sonames")
    else:
        note("lists no stub; the wheel holds all of its libraries")


@pytest.mark.check("ldconfig", "loads")
def test_ldconfig_lists_no_stub(host: Host, inspection: Inspection, frameworkless: object, note: Note) -> None:
    entries = _entries_that_hide_nothing(host, inspection)
    promised = [library.name for library in inspection.labelled.all]
    _require_entries(host, entries, promised)
    note(f"lists all {len(promised)} sonames" if promised else "lists no stub")


@pytest.mark.check("library-path", "loads")
def test_library_path_holds_the_driver_mounts_and_no_other_driver(
    host: Host, inspection: Inspection, note: Note
) -> None:
    library_path = inspection.prober.variable("LD_LIBRARY_PATH")
    folders = [folder.rstrip("/") for folder in library_path.split(":") if folder]
    for folder in folders:
        # An image gets its driver from the host. An engine's container was not given it, and Apptainer's was.
        is_the_images = inspection.in_image and folder != APPTAINERS_DRIVER_FOLDER
        has_own_driver = is_the_images and host.run("test -s %s", f"{folder}/{DRIVER}").succeeded
        has_stand_in = is_named_for_another_driver(folder) and host.run("ls -L %s/libcuda.so*", folder).succeeded
        if has_own_driver or has_stand_in:
            message = f"LD_LIBRARY_PATH has {folder}, whose libcuda would hide the host's driver. Take it off."
            raise Failure(cause_of_hiding(folder), message)
    check_preloading(inspection.prober, inspection.in_image)
    if inspection.pins.ours:
        for mount in DRIVER_MOUNTS:
            if mount not in folders:
                message = f"LD_LIBRARY_PATH lacks {mount}, where GKE mounts the driver. Append to it instead."
                raise Failure("driver-missing", message)
    if inspection.in_image and host.run("ls %s/libcuda.so.*", COMPAT).succeeded:
        message = (
            f"{COMPAT} has a libcuda, which the container toolkit prefers to an older driver of the host's. "
            "A GeForce card then fails with error 804. Remove the folder."
        )
        # Another's image may keep it on purpose, for data-centre GPUs.
        if inspection.pins.ours or inspection.options.requires("all"):
            raise Failure("driver-library-mismatch", message)
        raise OptionalMissing("driver-library-mismatch", message)
    note(library_path or "not set")


def _entries_that_hide_nothing(host: Host, inspection: Inspection) -> list[tuple[str, str]]:
    """Return the names and paths in the loader's cache. Fail if one can hide the host's driver."""
    entries = CACHE_ENTRY.findall(host.run("/sbin/ldconfig -p").stdout)
    for name, path in entries:
        if "/stubs/" in path or (name == DRIVER and inspection.in_image):
            remedy = "Take its folder out of ld.so.conf, or remove it, and run ldconfig."
            message = f"it lists {path}, which can hide the host's real library. {remedy}"
            raise Failure(cause_of_hiding(path), message)
    return entries


def _require_entries(host: Host, entries: list[tuple[str, str]], promised: list[str]) -> None:
    # A cache that was not rebuilt still lists files that are gone.
    existing = _existing(host, [path for name, path in entries if name in promised])
    working = {name for name, path in entries if path in existing}
    missing = [name for name in promised if name not in working]
    if missing:
        raise Failure(missing_cause(missing[0]), f"it has no working entry for {', '.join(missing)}")


def _promised_sonames(package: PackageUnderTest) -> list[str]:
    """Return the names that the loader's cache must have in one of builder's images."""
    promised = [library for library in package.libraries if library.essential or package.promises_everything]
    return [library.name for library in promised if library.is_soname and not package.is_bundled(library)]


def _existing(host: Host, paths: list[str]) -> list[str]:
    """Return those of the paths that lead to a file."""
    return list(host.run("ls -dL --" + " %s" * len(paths), *paths).stdout.splitlines())
