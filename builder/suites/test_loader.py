"""Where the dynamic loader looks."""

import re

import pytest
from testinfra.host import Host

from builder.suites.plugin import Note
from builder.suites.target import Target

DRIVER_MOUNTS = ("/usr/local/nvidia/lib", "/usr/local/nvidia/lib64")


@pytest.mark.check("ldconfig", "loads")
def test_ldconfig_lists_every_library(host: Host, target: Target, note: Note) -> None:
    listed = re.findall(r"^\s*(\S+) \(.*\) => (.+)$", host.run("/sbin/ldconfig -p").stdout, re.MULTILINE)
    stubs = [path for _, path in listed if "/stubs/" in path]
    assert not stubs, f"it lists {stubs[0]}, a stub that hides the real library. Take its folder out of ld.so.conf."

    wanted = [library.name for library in target.libraries if library.is_soname and not target.is_bundled(library)]
    # A cache that was not rebuilt still lists files that are gone.
    paths = [path for name, path in listed if name in wanted]
    existing = host.run("ls -dL --" + " %s" * len(paths), *paths).stdout.splitlines()
    missing = [name for name in wanted if not any(entry == name and path in existing for entry, path in listed)]
    if missing and not target.pins.ours:
        pytest.skip(f"it lacks {missing[0]}; only builder's own images promise to register their libraries")
    assert not missing, f"it has no working entry for {', '.join(missing)}"
    note(f"lists all {len(wanted)} sonames" if wanted else "lists no stub; the wheel holds all of its libraries")


@pytest.mark.check("library-path", "loads")
def test_library_path_holds_the_driver_mounts_and_no_other_driver(host: Host, target: Target, note: Note) -> None:
    value = host.run("printenv LD_LIBRARY_PATH").stdout.strip()
    directories = [directory.rstrip("/") for directory in value.split(":")]
    wrong = [directory for directory in directories if {"stubs", "compat"} & set(directory.split("/"))]
    assert not wrong, f"LD_LIBRARY_PATH has {wrong[0]}, whose libcuda would hide the host's driver. Take it off."
    if target.pins.ours:
        missing = [mount for mount in DRIVER_MOUNTS if mount not in directories]
        assert not missing, f"LD_LIBRARY_PATH lacks {missing[0]}, where GKE mounts the driver. Append to it instead."
    note(value or "not set")
