"""Every library is opened by the name that its caller uses, and is asked what it is."""

from typing import NoReturn

import pytest

from builder.needs.compatibility import cudnn_serves, tensorrt_serves
from builder.needs.libraries import Library, cudnn_of
from builder.suites.blame import Copy, blame, copies_of, explain_absence, name_behind_disguise
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, OptionalMissing, skip
from builder.support.versions import agree, release


@pytest.mark.check("library", "loads")
def test_library_loads_and_is_the_pinned_version(
    inspection: Inspection, package: PackageUnderTest, library: Library, note: Note
) -> None:
    found = package.load(library)
    if found.is_absent and library.opened_by and package.load(library.opened_by).is_absent:
        skip(f"not tried: {library.opened_by.name}, which opens {library.name}, is missing")
    if found.is_absent and not library.essential and not package.promises_everything:
        absence = blame(package, library, in_image=False)
        package.lacks(absence.cause, f"{absence} Most work does without it.")
    if found.error:
        raise blame(package, library, inspection.in_image)

    pinned = package.pins.library(library.stem)
    # Beside another framework, a wheel's bundled copy is not the one that is pinned.
    if found.version and pinned and not package.is_bundled(library) and not agree(found.version, pinned):
        raise Failure("pin-mismatch", f"{found.path} is version {found.version}, but the image pins {pinned}")
    if found.preloaded and package.framework.preloads_after and not library.opened_by:
        message = f"{library.name} loads only if your program first calls {package.framework.preloads_after}"
        package.lacks("cuda-library-missing", message)
    note(f"{found.version or 'loads'} from {found.path}")


@pytest.mark.check("cudnn", "loads", when=lambda package: cudnn_of(package.needs))
def test_cudnn_suits_the_framework_and_its_cuda(inspection: Inspection, package: PackageUnderTest, note: Note) -> None:
    needs = package.needs
    cudnn = cudnn_of(needs)
    assert cudnn
    found = package.load(cudnn)
    # A cuDNN that loads tells both.
    if not found.version or not found.built_for:
        raise blame(package, cudnn, inspection.in_image)
    if not cudnn_serves(found.version, needs.cudnn):
        remedy = f"Install cuDNN {needs.cudnn} in place of {found.path}."
        message = f"cuDNN is {found.version}, but the wheel needs {needs.cudnn} or a later minor. {remedy}"
        raise Failure("cudnn-version-mismatch", message)
    # Each version has a build for each CUDA major, all with the same file names.
    if _major(found.built_for) != _major(needs.cuda):
        remedy = f"Install the one for CUDA {needs.cuda}."
        message = f"cuDNN {found.version} is the build for CUDA {found.built_for}. {remedy}"
        raise Failure("cudnn-version-mismatch", message)
    pinned = package.pins.get("cudnn.built-for")
    if pinned and not agree(found.built_for, pinned):
        raise Failure("pin-mismatch", f"cuDNN is built for CUDA {found.built_for}, but the image pins {pinned}")
    note(f"{found.version}, built for CUDA {found.built_for}")


def _concerns_tensorrt(package: PackageUnderTest) -> bool:
    return package.framework.may_use_tensorrt or "tensorrt" in package.required


@pytest.mark.check("tensorrt", "loads", when=_concerns_tensorrt)
def test_loaded_tensorrt_serves_the_linked_one(inspection: Inspection, package: PackageUnderTest, note: Note) -> None:
    nvinfer = package.nvinfer
    loads = bool(nvinfer and package.tensorrt and package.load(nvinfer).path)
    told = {}
    if loads or package.framework.tells_linked_tensorrt:
        # Asking the framework to load one that does not load would only abort it.
        told = package.ask_framework("tensorrt", load=loads).value
    linked = told.get("linked", package.needs.tensorrt)
    _check_linked_as_expected(package, linked)

    if not linked or not nvinfer:
        _end_as_not_linked(inspection, package)
    if not package.tensorrt:
        _end_as_absent(package, nvinfer, linked, inspection.in_image)
    if not loads:
        raise blame(package, nvinfer, inspection.in_image)
    loaded = told["loaded"]
    if not tensorrt_serves(loaded, linked):
        message = f"linked {linked}, loaded {loaded}. Install TensorRT {linked} or later, of that major."
        raise Failure("tensorrt-version-mismatch", message)
    note(f"linked {linked}, loaded {loaded}")


def _check_linked_as_expected(package: PackageUnderTest, linked: str | None) -> None:
    """End the check if the framework is linked against a TensorRT that builder's knowledge of it does not cover."""
    expected = package.needs.tensorrt
    if linked == expected:
        return
    if package.pins.ours:
        raise Failure("pin-mismatch", f"the wheel is linked against TensorRT {linked}, but builder has {expected}")
    # A build from source may be linked against any TensorRT, and that is no fault.
    if linked and (not expected or _major(linked) != _major(expected)):
        skip(f"this build is linked against TensorRT {linked}, unlike PyPI's, so it is not checked")


def _end_as_not_linked(inspection: Inspection, package: PackageUnderTest) -> NoReturn:
    title = package.framework.title
    another_can_use_it = any(other.needs.tensorrt for other in inspection.packages if other is not package)
    if "tensorrt" in package.required and not another_can_use_it:
        raise Failure("tensorrt-missing", f"TensorRT is required, but this {title} cannot use it")
    skip(f"this {title} is not linked against TensorRT")


def _end_as_absent(package: PackageUnderTest, nvinfer: Library, linked: str, in_image: bool) -> NoReturn:
    """Warn, or fail if the user requires TensorRT. Even builder's own images may lack it, where a flavor has none."""
    is_required = package.user_requires("tensorrt")
    copies = copies_of(package.prober, nvinfer, everywhere=is_required and in_image)
    cause = "tensorrt-version-mismatch" if _are_of_other_versions(package, nvinfer, copies) else "tensorrt-missing"
    if is_required:
        raise Failure(cause, explain_absence(package, nvinfer, copies))
    if copies:
        raise OptionalMissing(cause, f"{explain_absence(package, nvinfer, copies)} The GPU works without it.")
    what = "image" if in_image else "environment"
    raise OptionalMissing(cause, f"linked {linked}; this {what} has no TensorRT, and the GPU works without it")


def _are_of_other_versions(package: PackageUnderTest, library: Library, copies: list[Copy]) -> bool:
    """Return whether there are copies, and any that has the library's name is really another version."""
    if not copies:
        return False
    namesakes = [copy for copy in copies if copy.name == library.name]
    return all(copy.is_whole and name_behind_disguise(package.prober, copy) for copy in namesakes)


def _major(version: str) -> int:
    return release(version)[0]
