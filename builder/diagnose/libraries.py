"""From the libraries that did not load to their CUDA, the releases that load them, and the images for those."""

import re
from collections.abc import Iterator
from dataclasses import replace

from builder.diagnose.causes import Finding, causes
from builder.diagnose.releases import Release, releases_that_load
from builder.diagnose.rules import Seen
from builder.diagnose.unloaded import Unloaded
from builder.needs.frameworks import FRAMEWORKS
from builder.probes.nvidia_libraries import CUDNN, DRIVER, TENSORRT, product_of

CAUSE_OF_PRODUCT = {DRIVER: "driver-missing", CUDNN: "cudnn-missing", TENSORRT: "tensorrt-missing"}
BUNDLE_FIX = (
    "PyInstaller does not see libraries that are loaded at run time. `builder test --python PATH --list-libraries` "
    "lists them on Linux; give each to PyInstaller as `--add-binary FILE:.`."
)
# NCCL looks for these at every start, and has its own code for what it does not find.
NCCL_PLUGIN = "libnccl-"
MOST_LIBRARIES_AS_EVIDENCE = 3
MOST_IMAGES_NAMED = 4


def missing_cause(name: str) -> str:
    """Return the cause to blame when the library of this name is missing."""
    product = product_of(name)
    if product in CAUSE_OF_PRODUCT:
        return CAUSE_OF_PRODUCT[product]
    return "cuda-library-missing"


def library_findings(seen: Seen) -> Iterator[Finding]:
    """Yield one finding for each cause of the libraries that did not load."""
    by_cause: dict[str, list[Unloaded]] = {}
    for sighting in seen.get("unloaded", []):
        library = Unloaded(sighting.values["library"], sighting.lines)
        if library.name.startswith(NCCL_PLUGIN):
            continue
        by_cause.setdefault(missing_cause(library.name), []).append(library)
    for cause, libraries in by_cause.items():
        if cause == "driver-missing":
            yield _finding(cause, libraries, ["That is part of the driver, not of CUDA."])
        elif cause == "cudnn-missing":
            yield _cudnn_finding(libraries, seen)
        elif cause == "tensorrt-missing":
            yield _tensorrt_finding(libraries, seen)
        else:
            yield _cuda_finding(libraries, seen)


def _cuda_finding(libraries: list[Unloaded], seen: Seen) -> Finding:
    cuda = _cuda_of(libraries)
    sentences = [f"That is CUDA {cuda}."] if cuda else []
    finding = _finding_with_advice("cuda-library-missing", libraries, sentences, seen)
    if all(library.stem == "cupti" for library in libraries):
        return _as_warning(finding, "Only the profiler needs it.")
    return finding


def _cudnn_finding(libraries: list[Unloaded], seen: Seen) -> Finding:
    library = _first_with_a_version(libraries)
    sentences = [f"That is cuDNN {library.major}." if library.major else "That is cuDNN."]
    is_part_of_cudnn_8 = library.is_part_of_another and library.name.endswith("_8.dll")
    if library.stem == "zlibwapi" or is_part_of_cudnn_8:
        sentences.append("On Windows, cuDNN 8 also needs zlibwapi.dll on PATH.")
    return _finding_with_advice("cudnn-missing", libraries, sentences, seen)


def _tensorrt_finding(libraries: list[Unloaded], seen: Seen) -> Finding:
    version = _first_with_a_version(libraries).version
    sentence = f"That is TensorRT {version}" if version else "That is TensorRT"
    other = _other_tensorrt(libraries, seen)
    if other:
        sentence += f", but the path has TensorRT {other}"
    finding = _finding_with_advice("tensorrt-missing", libraries, [f"{sentence}."], seen)
    if other:
        finding = replace(finding, cause="tensorrt-version-mismatch")
    if "uses-tensorrt" not in seen:
        return _as_warning(finding, "The GPU works without it.")
    return finding


def _finding_with_advice(cause: str, libraries: list[Unloaded], what_they_are: list[str], seen: Seen) -> Finding:
    """Return a finding that also says which releases load the libraries, and how to get them."""
    sentences = list(what_they_are)
    releases = _releases_of_the_logs_framework(libraries, seen)
    if releases:
        sentences.append(_who_loads_it(releases))
    if "bundle" in seen:
        sentences.append("The program is a PyInstaller bundle that lacks it.")
        return _finding(cause, libraries, sentences, BUNDLE_FIX)
    return _finding(cause, libraries, sentences, _remedy(cause, releases))


def _finding(cause: str, libraries: list[Unloaded], sentences: list[str], remedy: str | None = None) -> Finding:
    names = ", ".join(str(library) for library in libraries)
    said = " ".join([f"{names} cannot be loaded.", *sentences])
    lines: list[str] = []
    for library in libraries[:MOST_LIBRARIES_AS_EVIDENCE]:
        lines += library.lines
    return Finding(cause, said=said, remedy=remedy, evidence=tuple(dict.fromkeys(lines)))


def _as_warning(finding: Finding, reason: str) -> Finding:
    return replace(finding, severity="warning", said=f"{finding.said} {reason}")


def _first_with_a_version(libraries: list[Unloaded]) -> Unloaded:
    """Return the first library whose name has a version, or else the first of all."""
    for library in libraries:
        if library.version:
            return library
    return libraries[0]


def _cuda_of(libraries: list[Unloaded]) -> str | None:
    """Return the CUDA that the libraries belong to. One exact release says more than a range."""
    cudas = [library.cuda for library in libraries if library.cuda]
    for cuda in cudas:
        if re.fullmatch(r"[\d.]+", cuda):
            return cuda
    return cudas[0] if cudas else None


def _other_tensorrt(libraries: list[Unloaded], seen: Seen) -> str | None:
    """Return the major of a TensorRT that the log shows on the path, unless a wanted one may be there too."""
    wanted = {library.major for library in libraries}
    found = [sighting.values["major"] for sighting in seen.get("other-tensorrt", [])]
    if not found or None in wanted or wanted.intersection(found):
        return None
    return found[0]


def _releases_of_the_logs_framework(libraries: list[Unloaded], seen: Seen) -> list[Release]:
    """Return the releases that load all of these libraries, if the log is of one framework."""
    frameworks = [key for key in FRAMEWORKS if key in seen]
    # A DLL is named in a log by TensorFlow far more often than by any other.
    if not frameworks and any(library.is_dll for library in libraries):
        frameworks = ["tensorflow"]
    sonames = {library.soname for library in libraries if not library.is_part_of_another}
    if len(frameworks) != 1 or not sonames:
        return []
    return releases_that_load(frameworks[0], sonames)


def _who_loads_it(releases: list[Release]) -> str:
    oldest, newest = releases[0], releases[-1]
    title = FRAMEWORKS[oldest.framework].title
    if oldest.version == newest.version:
        return f"{title} {oldest.version} loads it."
    return f"{title} {oldest.version} to {newest.version} load it."


def _remedy(cause: str, releases: list[Release]) -> str:
    fix = causes()[cause].fix
    images = [release.image for release in releases]
    if not images:
        return fix
    shown = ", ".join(images) if len(images) <= MOST_IMAGES_NAMED else f"{images[0]} to {images[-1]}"
    return f"{fix} Or run `builder build NAME` for the image of your release: {shown}."
