"""Says why a library does not load, and what to do, from the copies of it that can be found."""

import posixpath
import re

from builder.diagnose.libraries import missing_cause
from builder.needs.libraries import UNVERSIONED_NVRTC, Library
from builder.suites.package import PackageUnderTest
from builder.suites.verdicts import Failure


def copies_of(target: PackageUnderTest, library: Library, everywhere: bool = False) -> dict[str, bool | None]:
    return dict(target.prober.ask("installed", "copies", stem=library.stem, everywhere=everywhere).value)


def disguised(target: PackageUnderTest, path: str) -> str | None:
    """The real name of a whole library that lies under another's."""
    real: str | None = target.prober.ask("installed", "soname", path=path).value
    return real if real and not f"{posixpath.basename(path)}.".startswith(f"{real}.") else None


def blame(target: PackageUnderTest, library: Library, in_image: bool) -> Failure:
    error, name = target.load(library)["error"], library.name
    if target.is_absent(library):
        return Failure(missing_cause(name), absence(target, library, copies_of(target, library, in_image)))
    if lacking := re.match(r"(lib\S+): cannot open", error):
        # TensorRT often needs the NVRTC of another CUDA than the framework's.
        return Failure(
            "cuda-library-missing", f"{name} needs {lacking[1]}, which the loader does not find. Install it."
        )
    if re.search("undefined symbol|not defined in file|version `.*' not found|different versions", error):
        remedy = "Keep one source of NVIDIA's libraries: look for a second on LD_LIBRARY_PATH."
        return Failure("mixed-cuda-libraries", f"{name} does not load: {error}. {remedy}")
    if "some other library" in error:
        cause = "tensorrt-version-mismatch" if missing_cause(name) == "tensorrt-missing" else "library-renamed"
        return Failure(cause, f"{name} does not load: {error}. Remove the link, and install the real one.")
    if damaged := [path for path, whole in copies_of(target, library).items() if whole is False]:
        return Failure("library-damaged", f"{damaged[0]} is truncated ({error}). Install it again.")
    return Failure("library-damaged", f"{name} does not load: {error}. Install it, and what it needs, again.")


def absence(target: PackageUnderTest, library: Library, copies: dict[str, bool | None]) -> str:
    name, title = library.name, target.framework.title
    if same := [path for path, whole in copies.items() if posixpath.basename(path) == name and whole is not None]:
        folder = posixpath.dirname(same[0])
        if copies[same[0]] is False:
            return f"{same[0]} is truncated or cannot be read. Install it again."
        if real := disguised(target, same[0]):
            return f"{same[0]} is really {real}. Remove the link, and install the real one."
        which = "each nvidia/*/lib folder there" if re.search(r"-packages/nvidia/\w+/lib$", folder) else "that folder"
        remedy = f"Add {which} to LD_LIBRARY_PATH, or to ld.so.conf and run ldconfig."
        return f"{name} is not on the loader's path, though it is in {folder}. {remedy}"
    present = [path for path, whole in copies.items() if whole is not None]
    if present and name == UNVERSIONED_NVRTC:
        return f"cuDNN 8 asks for NVRTC as {name}. Make that a link to {present[0]}."
    if whole_name := [path for path in present if posixpath.basename(path).startswith(f"{name}.")]:
        return f"{name} is not on the loader's path, though {whole_name[0]} is there. Run ldconfig on its folder."
    source = f"cuDNN {target.needs.cudnn} for " if name.startswith("libcudnn") else "it from "
    remedy = f"Install {source}CUDA {target.needs.cuda}"
    if name.startswith("libnccl"):
        remedy = f"Install NCCL for CUDA {target.needs.cuda}"
    if missing_cause(name) == "tensorrt-missing":
        remedy = f"Install TensorRT {target.needs.tensorrt}"
    if present:
        other = min(present, key=lambda path: len(posixpath.basename(path)))
        return f"{title} loads {name}, but there is only {other}. {remedy}; a link from one to the other cannot work."
    return f"{name} is not on the loader's path. {remedy}."
