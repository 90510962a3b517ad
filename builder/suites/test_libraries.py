"""Every library is opened by the name that its caller uses, and is asked what it is."""

import posixpath
from typing import NoReturn

import pytest

from builder.needs.compatibility import cudnn_serves, tensorrt_serves
from builder.needs.libraries import Library, cudnn_of
from builder.suites.blame import absence, blame, copies_of, disguised
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, OptionalMissing, skip
from builder.support.versions import agree, release


@pytest.mark.check("library", "loads")
def test_library_loads_and_is_the_pinned_version(
    inspection: Inspection, target: PackageUnderTest, library: Library, note: Note
) -> None:
    if target.is_absent(library) and library.opened_by and target.is_absent(library.opened_by):
        skip(f"not tried: {library.opened_by.name}, which opens {library.name}, is missing")
    if target.is_absent(library) and not library.essential and not target.is_whole:
        lack = blame(target, library, in_image=False)
        target.lacks("all", lack.cause, f"{lack} Most work does without it.")
    found = target.load(library)
    if "error" in found:
        raise blame(target, library, in_image=bool(inspection.subject.image))
    version, pinned = found["version"], target.pins.library(library.stem)
    # Beside another framework, a wheel's bundled copy is not the one that is pinned.
    if version and pinned and not target.is_bundled(library) and not agree(version, pinned):
        raise Failure("pin-mismatch", f"{found['path']} is version {version}, but the image pins {pinned}")
    if found["preloaded"] and target.framework.preloads_after and not library.opened_by:
        message = f"{library.name} loads only if your program first calls {target.framework.preloads_after}"
        target.lacks("all", "cuda-library-missing", message)
    note(f"{version or 'loads'} from {found['path']}")


@pytest.mark.check("cudnn", "loads", when=lambda target: cudnn_of(target.needs))
def test_cudnn_suits_the_framework_and_its_cuda(inspection: Inspection, target: PackageUnderTest, note: Note) -> None:
    needs, cudnn = target.needs, cudnn_of(target.needs)
    assert cudnn
    found = target.load(cudnn)
    if "error" in found:
        raise blame(target, cudnn, in_image=bool(inspection.subject.image))
    version, built_for, pinned = found["version"], found["built_for"], target.pins.get("cudnn.built-for")
    if not cudnn_serves(version, needs.cudnn):
        remedy = f"Install cuDNN {needs.cudnn} in place of {found['path']}."
        message = f"cuDNN is {version}, but the wheel needs {needs.cudnn} or a later minor. {remedy}"
        raise Failure("cudnn-version-mismatch", message)
    # Each version has a build for each CUDA major, all with the same file names.
    if release(built_for)[0] != release(needs.cuda)[0]:
        message = f"cuDNN {version} is the build for CUDA {built_for}. Install the one for CUDA {needs.cuda}."
        raise Failure("cudnn-version-mismatch", message)
    if pinned and not agree(built_for, pinned):
        raise Failure("pin-mismatch", f"cuDNN is built for CUDA {built_for}, but the image pins {pinned}")
    note(f"{version}, built for CUDA {built_for}")


def _concerns_tensorrt(target: PackageUnderTest) -> bool:
    return target.framework.may_use_tensorrt or "tensorrt" in target.required


@pytest.mark.check("tensorrt", "loads", when=_concerns_tensorrt)
def test_loaded_tensorrt_serves_the_linked_one(inspection: Inspection, target: PackageUnderTest, note: Note) -> None:
    framework, linked = target.framework, target.needs.tensorrt
    required = "tensorrt" in target.required
    library = Library(next(iter(target.needs.tensorrt_libraries), ""))
    # Asking the framework for one that does not load would only abort it.
    loads = bool(target.tensorrt) and "error" not in target.load(library)
    asked = target.ask_framework("tensorrt", load=loads).value if loads or framework.tells_linked_tensorrt else {}
    # A build from source may be linked against any TensorRT, and that is no fault.
    if (told := asked.get("linked", linked)) != linked:
        if target.pins.ours:
            raise Failure("pin-mismatch", f"the wheel is linked against TensorRT {told}, but builder has {linked}")
        if told and release(told)[0] != release(linked or "0")[0]:
            skip(f"this build is linked against TensorRT {told}, unlike PyPI's, so it is not checked")
        linked = told
    if not linked:
        if required and not any(each.needs.tensorrt for each in inspection.targets if each is not target):
            raise Failure("tensorrt-missing", f"TensorRT is required, but this {framework.title} cannot use it")
        skip(f"this {framework.title} is not linked against TensorRT")

    if not target.tensorrt:
        _lacks_tensorrt(target, library, linked, bool(inspection.subject.image))
    if not loads:
        raise blame(target, library, in_image=bool(inspection.subject.image))
    loaded = asked["loaded"]
    if not tensorrt_serves(loaded, linked):
        message = f"linked {linked}, loaded {loaded}. Install TensorRT {linked} or later, of that major."
        raise Failure("tensorrt-version-mismatch", message)
    note(f"linked {linked}, loaded {loaded}")


def _lacks_tensorrt(target: PackageUnderTest, library: Library, linked: str, in_image: bool) -> NoReturn:
    """Optional even in builder's own images, where a flavor has no build of it."""
    required = bool({"tensorrt", "all"} & set(target.required))
    copies = copies_of(target, library, everywhere=required and in_image)
    namesakes = [path for path in copies if posixpath.basename(path) == library.name]
    is_other_version = copies and all(copies[path] and disguised(target, path) for path in namesakes)
    cause = "tensorrt-version-mismatch" if is_other_version else "tensorrt-missing"
    if required:
        raise Failure(cause, absence(target, library, copies))
    if copies:
        raise OptionalMissing(cause, f"{absence(target, library, copies)} The GPU works without it.")
    place = "image" if in_image else "environment"
    raise OptionalMissing(cause, f"linked {linked}; this {place} has no TensorRT, and the GPU works without it")
