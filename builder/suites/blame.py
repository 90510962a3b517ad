"""Says why a library does not load, and what to do, from the copies of it that can be found."""

import posixpath
import re
from dataclasses import dataclass

from builder.diagnose.libraries import missing_cause
from builder.needs.libraries import UNVERSIONED_NVRTC, Library
from builder.needs.needs import Needs
from builder.suites.package import PackageUnderTest
from builder.suites.probing import Prober
from builder.suites.verdicts import Failure

LACKS_ANOTHER_LIBRARY = r"(lib\S+): cannot open"
MIXED_VERSIONS = "undefined symbol|not defined in file|version `.{1,100}' not found|different versions"
FOLDER_OF_NVIDIAS_WHEEL = r"-packages/nvidia/\w+/lib$"


@dataclass(frozen=True)
class Copy:
    """A file of some version of a library, whether the loader finds it or not."""

    path: str
    exists: bool
    """False for a dead link."""
    is_whole: bool

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)


def copies_of(prober: Prober, library: Library, everywhere: bool = False) -> list[Copy]:
    """Return the copies in the usual folders, or in the whole file system."""
    answer = prober.ask("installed", "copies", stem=library.stem, everywhere=everywhere)
    return [Copy(**each) for each in answer.value]


def name_behind_disguise(prober: Prober, copy: Copy) -> str | None:
    """Return the real name of a whole library that lies under another's, or None if it is what it seems."""
    soname: str | None = prober.ask("installed", "soname", path=copy.path).value
    if not soname or copy.name == soname or copy.name.startswith(f"{soname}."):
        return None
    return soname


def blame(package: PackageUnderTest, library: Library, in_image: bool) -> Failure:
    """Return the failure for a library that does not load. Only an image is searched whole."""
    name = library.name
    result = package.load(library)
    if result.is_absent:
        copies = copies_of(package.prober, library, everywhere=in_image)
        return Failure(missing_cause(name), explain_absence(package, library, copies))

    error = str(result.error)
    if lacking := re.match(LACKS_ANOTHER_LIBRARY, error):
        # TensorRT often needs the NVRTC of another CUDA than the framework's.
        message = f"{name} needs {lacking[1]}, which the loader does not find. Install it."
        return Failure("cuda-library-missing", message)
    if re.search(MIXED_VERSIONS, error):
        remedy = "Keep one source of NVIDIA's libraries: look for a second on LD_LIBRARY_PATH."
        return Failure("mixed-cuda-libraries", f"{name} does not load: {error}. {remedy}")
    if "some other library" in error:
        cause = "tensorrt-version-mismatch" if _is_of_tensorrt(library) else "library-renamed"
        return Failure(cause, f"{name} does not load: {error}. Remove the link, and install the real one.")
    for copy in copies_of(package.prober, library):
        if copy.exists and not copy.is_whole:
            return Failure("library-damaged", f"{copy.path} is truncated ({error}). Install it again.")
    return Failure("library-damaged", f"{name} does not load: {error}. Install it, and what it needs, again.")


def explain_absence(package: PackageUnderTest, library: Library, copies: list[Copy]) -> str:
    """Return why the loader does not find the library, and what to do."""
    remedy = _how_to_install(library, package.needs)
    return explain_copies(package.prober, package.framework.title, library, copies, remedy)


def explain_copies(prober: Prober, loaded_by: str, library: Library, copies: list[Copy], remedy: str) -> str:
    """Return why none of these copies serves. The `remedy` is for a library that is not installed."""
    name = library.name
    present = [copy for copy in copies if copy.exists]
    if not present:
        return f"{name} is not on the loader's path. {remedy}."

    for copy in present:
        if copy.name == name:
            return _explain_namesake(prober, copy)
    if name == UNVERSIONED_NVRTC:
        return f"cuDNN 8 asks for NVRTC as {name}. Make that a link to {present[0].path}."
    for copy in present:
        if copy.name.startswith(f"{name}."):
            return f"{name} is not on the loader's path, though {copy.path} is there. Run ldconfig on its folder."
    other_version = min(present, key=lambda copy: len(copy.name))
    return (
        f"{loaded_by} loads {name}, but there is only {other_version.path}. "
        f"{remedy}; a link from one to the other cannot work."
    )


def _explain_namesake(prober: Prober, copy: Copy) -> str:
    """Return why a file that has the very name of the library is of no use."""
    if not copy.is_whole:
        return f"{copy.path} is truncated or cannot be read. Install it again."
    if real_name := name_behind_disguise(prober, copy):
        return f"{copy.path} is really {real_name}. Remove the link, and install the real one."
    folder = posixpath.dirname(copy.path)
    what_to_add = "each nvidia/*/lib folder there" if re.search(FOLDER_OF_NVIDIAS_WHEEL, folder) else "that folder"
    remedy = f"Add {what_to_add} to LD_LIBRARY_PATH, or to ld.so.conf and run ldconfig."
    said = f"{copy.name} is not on the loader's path, though it is in {folder}."
    return " ".join([said, *_part_of_the_entrypoint(prober, folder), remedy])


def _part_of_the_entrypoint(prober: Prober, folder: str) -> list[str]:
    """Return a sentence if the entrypoint is, or may be, why the folder is not on the path."""
    start = prober.site.start
    if not start:
        return []
    if start.stop:
        return ["The entrypoint may add that, but did not get to its command."]
    before, after = (each.variables.get("LD_LIBRARY_PATH", "").split(":") for each in (start.first, start.process))
    if folder in before and folder not in after:
        return ["The entrypoint takes that off LD_LIBRARY_PATH, as sudo and `su -` do."]
    return []


def _how_to_install(library: Library, needs: Needs) -> str:
    if _is_of_tensorrt(library):
        return f"Install TensorRT {needs.tensorrt}"
    if library.name.startswith("libnccl"):
        return f"Install NCCL for CUDA {needs.cuda}"
    if library.name.startswith("libcudnn"):
        return f"Install cuDNN {needs.cudnn} for CUDA {needs.cuda}"
    return f"Install it from CUDA {needs.cuda}"


def _is_of_tensorrt(library: Library) -> bool:
    return missing_cause(library.name) == "tensorrt-missing"
