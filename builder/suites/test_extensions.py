"""The packages that builder has compiled, and the GPUs that the spec names."""

import re
from collections.abc import Sequence

import pytest

from builder.gpus.cards import capability_of
from builder.gpus.kernels import commonest_targets, ordinary_kernels, served
from builder.suites.gpu_packages.subject import Subject
from builder.suites.inspection import Inspection
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, OptionalMissing, skip
from builder.support.words import some_of

QUOTED_WIDTH = 300
FOR_WANT_OF_A_GPU = r"libcuda\.so|libnvidia-ml|NVIDIA driver|CUDA driver|no CUDA.capable device"


@pytest.mark.check("imports", "loads")
def test_compiled_package_imports(inspection: Inspection, compiled: str, note: Note) -> None:
    frameworks = [installed.framework.module for installed in inspection.installed if installed.key == "torch"]
    found, *tried = inspection.prober.ask("compiled", "imports", name=compiled, frameworks=frameworks).values
    if not found["is_installed"]:
        raise Failure("pin-mismatch", f"{compiled} was compiled, and is gone. Undo what removed it, and build again.")
    if not tried:
        skip(f"unknown: builder cannot tell which modules {compiled} has")

    failed = [each for each in tried if "error" in each]
    for each in failed:
        if each["fatal"] and not re.search(FOR_WANT_OF_A_GPU, each["error"]):
            said = f"{each['module']} does not import: {each['error'][:QUOTED_WIDTH]}."
            if "undefined symbol" in said:
                raise Failure("extension-abi-mismatch", f"{said} Undo what changed the framework, or mend its build.")
            raise Failure("extension-import-failed", f"{said} If it needs a package that it does not list, add that.")
    if failed:
        module, error = failed[0]["module"], failed[0]["error"][:QUOTED_WIDTH]
        skip(f"unknown: {module} may import only with a GPU or with the project's folder. Here it says {error}")
    note(f"{some_of(each['module'] for each in tried)} can be imported")


@pytest.mark.check("kernels", "loads", when=lambda inspection, name: inspection.pins.get(f"targets.{name}"))
def test_compiled_package_has_code_for_the_gpus(inspection: Inspection, compiled: str, note: Note) -> None:
    subject = next((each for each in inspection.subjects if each.package.name == compiled), None)
    if not subject or not subject.package.kernels:
        raise Failure(
            "extension-cuda-skipped",
            f"{compiled} was built without its CUDA code. Its output in the build's log may say why. "
            f"Set the variable that it asks for under `compile: {{{compiled}: {{env: ...}}}}`, "
            "or write `kernels: false` there if the CPU will do.",
        )
    if named := inspection.pins.words("gpus"):
        note(_covering(subject, named))
        return
    try:
        note(_covering(subject, inspection.pins.words(f"targets.{compiled}")))
    except Failure as failure:
        # Nobody has asked for these.
        raise OptionalMissing(failure.cause, str(failure)) from None


def _is_prebuilt_for_named_gpus(inspection: Inspection, subject: Subject) -> bool:
    if subject.package.name in inspection.pins.words("compiled"):
        return False
    # A framework runs without what it brings, such as Triton.
    return bool(inspection.pins.get("gpus") and subject.package.kernels and not subject.comes_with_a_framework)


@pytest.mark.check("kernels", "loads", when=_is_prebuilt_for_named_gpus)
def test_prebuilt_package_has_code_for_the_gpus(inspection: Inspection, prebuilt: Subject, note: Note) -> None:
    note(_covering(prebuilt, inspection.pins.words("gpus")))


def _covering(subject: Subject, gpus: Sequence[str]) -> str:
    """Return what was proved, or end the check."""
    kernels = subject.package.kernels
    forms = {gpu: found.form for gpu in gpus if (found := served(kernels, capability_of(gpu)))}
    has = f"{subject} has {', '.join(commonest_targets(ordinary_kernels(kernels)))}"
    if lacking := [gpu for gpu in gpus if forms.get(gpu, "none") == "none"]:
        remedy = "Take a build that has it, or leave that card out of `gpus`."
        raise Failure("extension-lacks-gpu", f"{has}, and no code for {', '.join(lacking)}. {remedy}")
    if unread := [gpu for gpu in gpus if forms[gpu] == "unread"]:
        skip(f"unknown: {has}, and for {', '.join(unread)} only PTX that cannot be unpacked here")
    by_ptx = [gpu for gpu in gpus if forms[gpu] == "ptx"]
    return f"{has}, for {', '.join(gpus)}" + (f"; the driver must compile for {', '.join(by_ptx)}" if by_ptx else "")
