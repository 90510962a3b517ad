"""From the libraries that did not load to their CUDA, the releases that load them, and the images for those."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from builder.catalog.images import images_in
from builder.diagnose.causes import Finding, Severity
from builder.diagnose.rules import Seen
from builder.needs.frameworks import FRAMEWORKS
from builder.support.locations import IMAGES
from builder.support.tables import table_beside
from builder.support.versions import series

BUNDLE_FIX = (
    "PyInstaller does not see libraries that are loaded at run time. `builder test --python PATH --list-libraries` "
    "lists them on Linux; give each to PyInstaller as `--add-binary FILE:.`."
)
# The log's letter case is lost by now.
SPELLINGS = {"cublaslt": "cublasLt", "cusparselt": "cusparseLt", "nvjitlink": "nvJitLink", "nvtoolsext": "nvToolsExt"}


@dataclass(frozen=True)
class Unloaded:
    name: str
    lines: Sequence[str]

    @property
    def stem(self) -> str:
        return re.sub(r"^lib|(64)?(_\d+)*\.dll$|(-[0-9a-f]{8})?\.(?!dll).*", "", self.name)

    @property
    def version(self) -> str:
        """As in its name on Linux. cudart64_101.dll is 10.1, cublas64_10.dll is 10, and cudart64_90.dll is 9.0."""
        if not self.name.endswith(".dll"):
            return "".join(re.findall(r"\.(\d[\d.]*?)(?:\.dylib)?$", self.name))
        digits = next(iter(re.findall(r"_(\d+)", self.name)), "")
        return f"{digits[:-1]}.{digits[-1]}" if int(digits or 0) >= 50 else digits

    @property
    def cuda(self) -> str | None:
        known: str | None = table_beside(__file__).get(self.stem, {}).get(self.version)
        if known or not self.version or not re.match("cu(?!file|tensor|sparselt)|nvrtc|nvjit|npp", self.stem):
            return known
        return self.version if "." in self.version else f"{self.version}.x"

    def __str__(self) -> str:
        return self.name.replace(self.stem, SPELLINGS.get(self.stem, self.stem))


def missing_cause(name: str) -> str:
    if re.match(r"(lib)?(cudnn|zlibwapi)", name):
        return "cudnn-missing"
    if re.match(r"libcuda\.|nvcuda\.|libnvidia-|nvml\.|libnvcuvid", name):
        return "driver-missing"
    return "tensorrt-missing" if re.match(r"(lib)?(nv(infer|\w*parser)|myelin)", name) else "cuda-library-missing"


def library_findings(seen: Seen) -> Iterator[Finding]:
    unloaded = [Unloaded(each.values["library"], each.lines) for each in seen.get("unloaded", [])]
    unloaded = [each for each in unloaded if not each.stem.startswith(("curl", "cups", "curses"))]
    for cause in dict.fromkeys(missing_cause(each.name) for each in unloaded):
        own = [each for each in unloaded if missing_cause(each.name) == cause]
        names = ", ".join(map(str, own))
        severity: Severity = "error"
        said, remedy = [f"{names} cannot be loaded."], None
        if cause == "driver-missing":
            said.append("That is part of the driver, not of CUDA.")
        else:
            said += _what_it_is(cause, own, seen)
            releases, images = _loaded_by(own, seen)
            said += [f"{releases} load{'s' * (' to ' not in releases)} it."] * bool(releases)
            remedy = BUNDLE_FIX if "bundle" in seen else _remedy(cause, images)
            said += ["The program is a PyInstaller bundle that lacks it."] * ("bundle" in seen)
        if cause == "tensorrt-missing":
            severity = "error" if "uses-tensorrt" in seen else "warning"
            said += ["The GPU works without it."] * (severity == "warning")
            cause = "tensorrt-version-mismatch" if _other_tensorrt(own, seen) else cause
        elif all(each.stem == "cupti" for each in own):
            severity = "warning"
            said.append("Only the profiler needs it.")
        evidence = tuple(dict.fromkeys(line for each in own[:3] for line in each.lines))
        yield Finding(cause, severity, " ".join(said), remedy, evidence=evidence)


def _what_it_is(cause: str, unloaded: list[Unloaded], seen: Seen) -> list[str]:
    first = next((each for each in unloaded if each.version), unloaded[0])
    major = first.version.partition(".")[0]
    if cause == "cudnn-missing":
        zlib = "On Windows, cuDNN 8 also needs zlibwapi.dll on PATH."
        needs_zlib = first.stem == "zlibwapi" or (first.name.endswith("_8.dll") and "_" in first.stem)
        return [f"That is cuDNN {major}".strip() + ".", *[zlib] * needs_zlib]
    if cause == "tensorrt-missing":
        other = _other_tensorrt(unloaded, seen)
        return [
            f"That is TensorRT {first.version}".strip() + (f", but the path has TensorRT {other}." if other else ".")
        ]
    ranges = [each.cuda for each in unloaded if each.cuda]
    exact = [each for each in ranges if re.fullmatch(r"[\d.]+", each)]
    return [f"That is CUDA {each}." for each in (exact or ranges)[:1]]


def _other_tensorrt(unloaded: list[Unloaded], seen: Seen) -> str | None:
    wanted = {each.version.partition(".")[0] for each in unloaded}
    found = [each.values["major"] for each in seen.get("other-tensorrt", [])]
    return found[0] if found and all(wanted) and not wanted & set(found) else None


def _loaded_by(unloaded: list[Unloaded], seen: Seen) -> tuple[str, list[str]]:
    """The releases of the log's framework that load all of these, and their images."""
    wanted = {f"lib{each.stem}.so.{each.version}" for each in unloaded if "_" not in each.stem}
    # A DLL is named in a log by TensorFlow far more often than by any other.
    keys = [key for key in FRAMEWORKS if key in seen] or ["tensorflow"] * any(".dll" in e.name for e in unloaded)
    if len(keys) != 1 or not wanted:
        return "", []
    versions = {}
    for image in images_in(IMAGES):
        lock = image.current_lock()
        if lock and list(lock.needs) == keys:
            needs = lock.needs[keys[0]]
            if wanted <= {
                name.lower() for name in (*needs.libraries, *needs.late_libraries, *needs.tensorrt_libraries)
            }:
                versions[image.name] = series(lock.spec.frameworks[keys[0]])
    ends = dict.fromkeys([*versions.values()][:1] + [*versions.values()][-1:])
    return f"{FRAMEWORKS[keys[0]].title} {' to '.join(ends)}" if ends else "", list(versions)


def _remedy(cause: str, images: list[str]) -> str:
    fix = Finding(cause).fix
    shown = ", ".join(images) if len(images) <= 4 else f"{images[0]} to {images[-1]}"
    return f"{fix} Or run `builder build NAME` for the image of your release: {shown}." if images else fix
