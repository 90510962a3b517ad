"""Says what it means that one of a package's libraries did not load, and what to do about it."""

import posixpath
import re
from dataclasses import dataclass

from packaging.requirements import Requirement

from builder.diagnose.explain import explain_text
from builder.diagnose.libraries import missing_cause
from builder.needs.advice import how_to_install, release_for_framework, release_for_library
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import what_frameworks_offer
from builder.needs.libraries import Library
from builder.probes.binary import CUDA_SYMBOL
from builder.probes.nvidia_libraries import product_of, stem_of
from builder.probes.stand_ins import DRIVER_SYMBOL, LACKS_LIBRARY
from builder.suites.blame import copies_of, explain_copies
from builder.suites.gpu_packages.opening import Outcome
from builder.suites.gpu_packages.subject import Subject
from builder.support.versions import is_version

UNDEFINED_SYMBOL = re.compile(r"(?:undefined symbol: |symbol )(\w+)")
LACKS_VERSION = re.compile(r"version `([^']{1,100})' not found")
# What a library may say as it gives up for want of a GPU.
NO_GPU = re.compile(r"(?i)driver|no CUDA|cuInit|cudaGetDevice|no GPU")
# A package may have a build for each CPU, such as one for AVX-512, and load only the one that suits.
FOR_ANOTHER_CPU = "SIGILL"
QUOTED_WIDTH = 200


@dataclass(frozen=True)
class Fault:
    cause: str | None
    """None where it is not known whether this is a fault at all."""
    message: str
    """The rest of a sentence that begins with the package."""
    is_absence: bool = False
    """Whether something is only not installed, which is no harm to an optional part."""


def fault_of(subject: Subject, outcome: Outcome, in_image: bool) -> Fault:
    name = posixpath.basename(outcome.step.name)
    if outcome.is_in_disguise:
        remedy = f"Remove the link. {how_to_install(subject.package, name)}."
        return Fault("library-renamed", f"loads {name}, but {outcome.path} is really {outcome.soname}. {remedy}")
    if outcome.death:
        return _death(name, outcome)

    error = str(outcome.error)
    if lacking := LACKS_LIBRARY.match(error):
        return _absence(subject, name, error, lacking[1], in_image and not outcome.step.optional)
    if "executable stack" in error:
        remedy = "Install a later release, or use a base whose glibc is older than 2.41."
        return Fault("executable-stack-refused", f"does not load: {_short(error)}. {remedy}")
    if version := LACKS_VERSION.search(error):
        return _lacking_version(error, version[1])
    if symbol := UNDEFINED_SYMBOL.search(error):
        return _lacking_symbol(subject, error, symbol[1])
    if "cannot compile" in error:
        return Fault("cuda-library-missing", f"cannot work: {_short(error)}. Install the whole of NVRTC again.")
    if "different versions" in error:
        return Fault("mixed-cuda-libraries", f"cannot use cuDNN: {_short(error)}. Keep one cuDNN on the loader's path.")
    if "some other library" in error:
        return Fault("library-renamed", f"does not load: {_short(error)}. Remove the link, and install the real one.")
    return Fault("library-damaged", f"does not load: {_short(error)}. Install it, and what it needs, again.")


def _death(name: str, outcome: Outcome) -> Fault:
    last_line = outcome.log.strip().rpartition("\n")[2][:QUOTED_WIDTH]
    ending = f"ends its process with {outcome.death} as {name} loads" + (f" ({last_line})" if last_line else "")
    if outcome.death == FOR_ANOTHER_CPU or NO_GPU.search(outcome.log):
        return Fault(None, f"{ending}, which may be for want of a GPU or of another CPU")
    return Fault("library-damaged", f"{ending}. Install it again, in a build for the packages beside it.")


def _absence(subject: Subject, binary: str, error: str, lacking: str, search_everywhere: bool) -> Fault:
    package = subject.package
    if key := _framework_that_offers(lacking):
        return _framework_lacks(subject, key, lacking)
    if product_of(lacking) and not any(each.name == lacking for each in package.binaries):
        return Fault(missing_cause(lacking), _explain_absence(subject, lacking, search_everywhere), is_absence=True)

    is_gone = any(posixpath.basename(path) == lacking for path in package.gone)
    if is_gone:
        return Fault("library-damaged", f"has lost its {lacking}, which {binary} links. Install it again.")
    if _may_do_without(subject):
        return Fault(None, f"imports, but its {binary} does not find {lacking}", is_absence=True)
    findings = [each for each in explain_text(error) if each.cause == "system-library-missing"]
    remedy = findings[0].fix if findings else "Install the package that has it."
    message = f"does not load: {binary} needs {lacking}, which the loader does not find. {remedy}"
    return Fault("system-library-missing", message, is_absence=True)


def _may_do_without(subject: Subject) -> bool:
    """Return whether it imports and some of its binaries load, so that one which does not may be an optional part."""
    opened = subject.opened
    return not opened.import_error and any(outcome.has_loaded for outcome in opened.of("binary"))


def _explain_absence(subject: Subject, lacking: str, search_everywhere: bool) -> str:
    library = Library(lacking.replace("*", "").rstrip("."))
    copies = copies_of(subject.prober, library, search_everywhere)
    remedy = how_to_install(subject.package, lacking)
    explanation = explain_copies(subject.prober, "It", library, copies, remedy)
    if not any(copy.name.startswith(library.name) for copy in copies):
        # Only these libraries' names tell which CUDA or cuDNN is there.
        telling = Library("libcudnn" if stem_of(lacking).startswith("cudnn") else "libcublas")
        others = [release_for_library(subject.package, copy.name) for copy in copies_of(subject.prober, telling)]
        for other in filter(None, others):
            if not _is_met(other, subject):
                return f"cannot load {library.name}. Install {other} in its place. Or else: {explanation}"
    return f"cannot load {library.name}. {explanation}"


def _is_met(requirement: str, subject: Subject) -> bool:
    """Return whether the package is already what would be advised."""
    wanted = Requirement(requirement)
    version = subject.package.version
    return wanted.name == subject.package.name and is_version(version) and wanted.specifier.contains(version)


def _framework_that_offers(name: str) -> str | None:
    return next((key for key, offers in what_frameworks_offer().items() if re.match(offers, name)), None)


def _framework_lacks(subject: Subject, key: str, lacking: str) -> Fault:
    title = FRAMEWORKS[key].title
    installed = subject.frameworks.get(key)
    if not installed:
        wanted = subject.package.requirement_on(key)
        if not wanted and _may_do_without(subject):
            return Fault(None, f"imports, but a part of it links {title}, which is not installed", is_absence=True)
        remedy = f"Install {wanted.name}{wanted.specifier}." if wanted else f"Install the {title} that it is built for."
        return Fault("extension-abi-mismatch", f"links {title}, which is not installed. {remedy}", is_absence=True)
    if not installed.is_gpu_build and "cuda" in lacking:
        remedy = f"Install {installed.framework.gpu_requirement(installed.public_version)} for CUDA in its place."
        return Fault("cpu-only-build", f"is built for CUDA, but {installed.distribution} is a CPU-only build. {remedy}")
    advice = release_for_framework(subject.package, key, installed.public_version)
    return Fault(
        "extension-abi-mismatch",
        f"is built for another {title} than {installed.version}, which has no {lacking}. {advice}",
    )


def _lacking_version(error: str, version: str) -> Fault:
    said = f"does not load: {_short(error)}."
    if version.startswith("GLIBC_"):
        return Fault("glibc-too-old", f"{said} Use a later base image, or build it from source.")
    if version.startswith(("GLIBCXX_", "CXXABI_")):
        return Fault("libstdcxx-too-old", f"{said} Install a later libstdc++, or build it from source.")
    if product_of(version):
        return Fault("library-renamed", f"{said} Remove the link, and install the real one.")
    return Fault("system-library-missing", f"{said} Install a later release of that library.")


def _lacking_symbol(subject: Subject, error: str, symbol: str) -> Fault:
    said = f"does not load: {_short(error)}."
    importer = posixpath.basename(error.partition(": ")[0])
    if DRIVER_SYMBOL.match(symbol):
        return Fault("driver-too-old", f"{said} This machine's driver lacks that function, so update it.")
    if CUDA_SYMBOL.match(symbol) or product_of(importer) or "nvJitLink" in symbol:
        remedy = "One of NVIDIA's libraries is older than it needs. Update that, or take a second off LD_LIBRARY_PATH."
        return Fault("mixed-cuda-libraries", f"{said} {remedy}")
    linked = [key for binary in subject.package.own if binary.name == importer for key in binary.frameworks]
    if key := _framework_that_offers(symbol) or next(iter(linked), None):
        return _framework_lacks(subject, key, readable(symbol))
    if symbol.lstrip("_").startswith("Py"):
        return Fault("extension-abi-mismatch", f"{said} It is built for another Python, so install it with this one.")
    if _may_do_without(subject):
        return Fault(None, f"imports, but its {importer} lacks {readable(symbol)}, which another part may supply")
    return Fault("extension-abi-mismatch", f"{said} Build it again, against the packages that are installed.")


def readable(symbol: str) -> str:
    """Return c10::Error::what for _ZNK3c105Error4whatEv. What is no plain name in C++ is only cut short."""
    rest = re.sub(r"^_ZN[KV]?", "", symbol)
    names = []
    while rest != symbol and (length := re.match(r"[1-9]\d{0,2}", rest)):
        end = length.end() + int(length[0])
        names.append(rest[length.end() : end])
        rest = rest[end:]
    return "::".join(names) or symbol[:QUOTED_WIDTH]


def _short(error: str) -> str:
    """Return the loader's error without the folders of site-packages."""
    return re.sub(r"/\S{0,300}-packages/", "", error)[: 2 * QUOTED_WIDTH]
