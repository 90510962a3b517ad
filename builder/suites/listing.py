"""Every shared library that the frameworks load at run time."""

import posixpath
from dataclasses import dataclass

from builder.needs.libraries import nvrtc_of
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.probing import ProbeDied
from builder.support.errors import BadInput, StepFailed


@dataclass(frozen=True)
class Listing:
    libraries: list[str]
    missing: list[str]
    """Those without which the GPU is not used."""


def list_libraries(inspection: Inspection) -> Listing:
    if not inspection.installed:
        raise BadInput(
            "there is no framework, and only a framework's libraries can be listed", "Omit --list-libraries."
        )
    if not inspection.packages:
        summary = f"{inspection.installed[0].distribution} is a CPU-only build"
        raise StepFailed(summary, "`builder test` names the GPU build.", code="cpu-only-build")
    paths: list[str] = []
    missing = []
    for package in inspection.packages:
        for library in package.libraries:
            result = package.load(library)
            if result.path:
                paths += [result.path, *result.brings]
            elif library.essential:
                missing.append(library.name)
        try:
            paths += _loaded_by_nvrtc(package)
            if not missing:
                paths += package.prober.ask(package.framework.probe, "libraries").value
        except ProbeDied as death:
            summary = f"{package.framework.title} does not start"
            raise StepFailed(summary, "`builder test` says why.", details=[str(death)]) from None
    # Of two copies, the later is the one that the framework itself has loaded.
    by_name = {posixpath.basename(path): path for path in paths}
    return Listing(sorted(by_name.values()), missing)


def _loaded_by_nvrtc(package: PackageUnderTest) -> list[str]:
    nvrtc = nvrtc_of(package.needs)
    if not nvrtc or not package.load(nvrtc).path:
        return []
    return list(package.opener.compile_kernel(nvrtc).brings)
