"""Whether something in the image hides the host's driver."""

import posixpath
import re
from collections.abc import Iterator

from builder.diagnose.hiding import COMPAT, DRIVER, cause_of_hiding, is_named_for_another_driver
from builder.diagnose.variables import findings_for_the_program, findings_for_the_toolkit
from builder.lint.bases.nvidia_cuda import CUDA_HOME, STUBS
from builder.lint.contents import Contents, Reach
from builder.lint.finding import Edit, LineFinding, error

# Where the container toolkit mounts the host's driver.
HOSTS_FOLDERS = ("/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/lib/x86_64-linux-gnu")
# These bring the driver's libraries only as dependencies, and most hosts' toolkits mount their own over them.
NOT_ASKED_FOR = r"libnvidia-(gl|decode|encode)-.*|nvidia-utils.*|nvidia-cuda-toolkit|nvtop"
FOR_LINKING = "A build that links with -lcuda finds the stub through LIBRARY_PATH."
FOR_OLD_DRIVERS = "Set it with `docker run -e` on the hosts whose driver is too old."


def plain_folder(path: str) -> str:
    """Return one name for a folder of the toolkit, which links give several."""
    path = re.sub(r"^\$\{?CUDA_(HOME|PATH)\}?|^/usr/local/cuda[^/]*", CUDA_HOME, posixpath.normpath(path))
    return path.replace("/targets/x86_64-linux/lib", "/lib64")


def driver_findings(contents: Contents) -> Iterator[LineFinding]:
    yield from _of_library_path(contents)
    yield from _of_variables(contents)
    packages = sorted(contents.driver.packages.items(), key=lambda pair: bool(re.fullmatch(NOT_ASKED_FOR, pair[0])))
    for name, at in packages[:1]:
        said = (
            f"{name} puts a driver into the image. Its libraries are of another version than the host's kernel module."
        )
        fix = "Leave it out: the container toolkit mounts the host's driver. For CUDA alone, install cuda-toolkit-X-Y."
        finding = error("driver-in-image", at.line, said, fix)
        yield finding.as_warning() if re.fullmatch(NOT_ASKED_FOR, name) else finding
    for folder, at in contents.driver.registered.items():
        if folder == COMPAT and folder not in contents.driver.removed:
            said = f"ld.so.conf gets {folder}, whose libcuda can hide the host's driver."
            yield error(cause_of_hiding(folder), at.line, said, "Take it out of ld.so.conf.").as_warning()
    for folder, at in contents.driver.links.items():
        if folder in HOSTS_FOLDERS:
            said = f"{folder}/{DRIVER} is where the host's driver belongs, and the image has a stand-in there."
            yield error("driver-in-image", at.line, said, "Remove it again in the step that needs it.").as_warning()


def _of_library_path(contents: Contents) -> Iterator[LineFinding]:
    if "LD_LIBRARY_PATH" not in contents.variables:
        return
    value, at = contents.variables["LD_LIBRARY_PATH"]
    driver, is_after_the_hosts = contents.driver, False
    for written in filter(None, value.split(":")):
        folder = plain_folder(written)
        is_after_the_hosts |= folder in HOSTS_FOLDERS
        is_linked = folder in driver.links and folder not in HOSTS_FOLDERS
        may_exist = bool(contents.nvcc if folder == STUBS else contents.cudas) or contents.is_in_doubt(Reach.ANYTHING)
        if not is_linked and not (is_named_for_another_driver(folder) and may_exist and folder not in driver.removed):
            continue
        is_stub = is_linked or "stubs" in folder
        what = "a stub of libcuda" if is_stub else "its own libcuda"
        said = f"LD_LIBRARY_PATH has {written}, where {what} hides the host's driver."
        fix = f"Take it off. {FOR_LINKING if is_stub else FOR_OLD_DRIVERS}"
        line = _first_to_add(written, contents) or at.line
        edits = (Edit(line, f"{written}:", ""),) if not value.endswith(written) else (Edit(line, f":{written}", ""),)
        finding = error(cause_of_hiding(STUBS if is_linked else folder), line, said, fix, edits)
        # Most programs ask for libcuda.so.1, and the stubs' folder has that name only if someone links it.
        hides_it = (is_linked or folder == COMPAT) and not is_after_the_hosts
        yield finding if hides_it else finding.as_warning()


def _of_variables(contents: Contents) -> Iterator[LineFinding]:
    if not contents.is_for_gpus:
        return
    known = {name: value for name, (value, _) in contents.variables.items() if "$" not in value}
    packages = [package.name.removesuffix("-gpu") for package in contents.packages]
    for name, finding in [*findings_for_the_toolkit(known), *findings_for_the_program(known, packages)]:
        line = contents.variables[name][1].line
        yield LineFinding(finding.cause, finding.severity, finding.said, finding.remedy, line=line)


def _first_to_add(folder: str, contents: Contents) -> int | None:
    return next((at.line for value, at in contents.library_paths if folder in value.split(":")), None)
