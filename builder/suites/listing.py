"""Every shared library that the frameworks load at run time."""

import posixpath
from dataclasses import dataclass

from builder.needs.libraries import nvrtc_of
from builder.suites.inspection import Inspection
from builder.suites.probing import ProbeDied
from builder.support.errors import StepFailed


@dataclass(frozen=True)
class Listing:
    libraries: list[str]
    missing: list[str]
    """Those without which the GPU is not used."""


def list_libraries(inspection: Inspection) -> Listing:
    if not inspection.targets:
        raise StepFailed(
            f"{inspection.installed[0].package} is a CPU-only build", "`builder test` names the GPU build."
        )
    paths: list[str] = []
    missing = []
    for target in inspection.targets:
        for library in target.libraries:
            found = target.load(library)
            paths.extend([found["path"], *found["brings"]] if "path" in found else [])
            missing += [library.name] * (library.essential and "path" not in found)
        try:
            if (nvrtc := nvrtc_of(target.needs)) and "path" in target.load(nvrtc):
                paths += target.compile_kernel(nvrtc).get("brings", [])
            if not missing:
                paths += target.prober.ask(target.framework.probe, "libraries").value
        except ProbeDied as death:
            raise StepFailed(
                f"{target.framework.title} does not start", "`builder test` says why.", details=[str(death)]
            ) from None
    # Of two copies, the later is the one that the framework itself has loaded.
    return Listing(sorted({posixpath.basename(path): path for path in paths}.values()), missing)
