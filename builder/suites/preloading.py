"""Finds a stand-in for the driver that is forced into every process."""

import posixpath
import re

from builder.diagnose.hiding import cause_of_hiding
from builder.probes.nvidia_libraries import DRIVER, product_of
from builder.suites.probing import Prober
from builder.suites.verdicts import Failure

FOR_ALL_PROGRAMS = "/etc/ld.so.preload"


def check_preloading(prober: Prober, in_image: bool) -> None:
    """Fail if a stub is preloaded, or in an image any copy of the driver. One that does not exist is only ignored."""
    lists = {
        "LD_PRELOAD": prober.variable("LD_PRELOAD"),
        FOR_ALL_PROGRAMS: prober.host.run("cat %s", FOR_ALL_PROGRAMS).stdout,
    }
    for source, entries in lists.items():
        names = re.findall(r"[^\s:]+", entries)
        for library in prober.ask("libraries", "preloaded", names=names).value if names else []:
            path = library["path"]
            is_stub = "stubs" in posixpath.dirname(library["real_path"]).split("/")
            is_driver = DRIVER in (product_of(library["soname"] or ""), product_of(posixpath.basename(path)))
            if is_stub or (is_driver and in_image):
                what = "a stub, which does nothing" if is_stub else "a copy of the driver's library, or a stub of it"
                message = f"{source} has {path}, {what}. Every program gets it in place of the real one. Take it off."
                raise Failure(cause_of_hiding(path) if "compat" in path else "driver-missing", message)
