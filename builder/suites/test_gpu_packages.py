"""Every GPU package beside the frameworks."""

import posixpath
import re
from collections.abc import Sequence
from typing import NoReturn

import pytest

from builder.catalog.report import UNSEEN
from builder.needs.advice import release_for_framework
from builder.needs.compatibility import tensorrt_serves
from builder.probes.nvidia_libraries import stem_of
from builder.probes.stand_ins import LACKS_LIBRARY
from builder.suites.compiling import why_no_extension_builds
from builder.suites.gpu_packages.faults import Fault, fault_of
from builder.suites.gpu_packages.opening import Outcome
from builder.suites.gpu_packages.subject import Subject
from builder.suites.inspection import Inspection
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, OptionalMissing, skip
from builder.support.versions import release, series
from builder.support.words import plural


@pytest.mark.check("binaries", "loads", when=lambda subject: subject.package.binaries or subject.package.gone)
def test_binaries_load_against_what_is_installed(inspection: Inspection, subject: Subject, note: Note) -> None:
    package = subject.package
    _check_files(inspection, subject)
    outcomes = subject.opened.of("binary")
    failed = _without_other_builds(outcomes)
    _end_at_the_gravest(inspection, subject, failed)
    if package.gone:
        skip(f"unknown: {subject} has lost {posixpath.basename(package.gone[0])}, and may or may not need it")
    for outcome in outcomes:
        # That a namesake loads excuses only the lack of a library.
        if not outcome.has_loaded and not outcome.step.optional and not LACKS_LIBRARY.match(outcome.error or ""):
            said = fault_of(subject, outcome, inspection.in_image).message
            skip(f"unknown: {subject} may not use its {posixpath.basename(outcome.step.name)}, with which it {said}")
    loaded = sum(outcome.has_loaded for outcome in outcomes)
    if not loaded:
        skip(f"unknown: {subject} has no binary that loads here, and does without them")
    against = "".join(f", against {each.distribution}" for each in subject.frameworks.values())
    others = f"; it does without {len(outcomes) - loaded} more" if loaded < len(outcomes) else ""
    note(f"{subject} loads {plural(loaded, 'library file')}{against}{others}")


@pytest.mark.check("late", "loads", when=lambda subject: subject.package.uses_cuda)
def test_what_is_opened_at_first_use_loads(inspection: Inspection, subject: Subject, note: Note) -> None:
    outcomes = subject.opened.of("late")
    failed = [outcome for outcome in outcomes if not outcome.has_loaded]
    if any(outcome.step.front for outcome in failed) and _has_failed_binary(subject):
        skip(f"not tried: {subject} does not load")
    _end_at_the_gravest(inspection, subject, failed)

    if not subject.package.has_profile:
        lacking = [outcome.step.name for outcome in subject.opened.of("named") if not outcome.has_loaded]
        hint = f". It names {', '.join(lacking)}, which the loader does not find" if lacking else ""
        skip(f"unknown: binaries do not show what {subject} {UNSEEN}{hint}")
    if subject.package.profile.loads_late and not outcomes:
        skip(f"unknown: builder does not know the names of the libraries for the CUDA of {subject}")
    loaded = [posixpath.basename(outcome.path) for outcome in outcomes if outcome.path]
    found = f"{subject} can open {', '.join(loaded)}" if loaded else f"{subject} needs no library that it does not link"
    note(found + "".join(f"; it does without {outcome.step.name}" for outcome in failed))


def _has_a_cuda_to_check(subject: Subject) -> bool:
    return bool(subject.package.cuda or subject.package.profile.gpu_build or subject.found.profile.per_cuda)


@pytest.mark.check("cuda", "loads", when=_has_a_cuda_to_check)
def test_its_cuda_fits(inspection: Inspection, subject: Subject, note: Note) -> None:
    package = subject.package
    if any(binary.damage for binary in package.binaries):
        skip(f"not tried: {subject} is damaged")
    if subject.found.profile.per_cuda and not package.binaries:
        _end_without_a_build(inspection, subject)
    if not package.uses_cuda:
        _end_as_cpu_only(inspection, f"{subject} is a CPU-only build. {package.profile.gpu_build}")
    if _has_failed_binary(subject):
        skip(f"not tried: {subject} does not load whole")
    if not package.cuda:
        skip(f"unknown: {subject} does not show its CUDA")
    if subject.is_for_another_cuda:
        _check_beside_pytorch(subject)
    _check_loaded_versions(inspection, subject, package.cuda)
    if any(not outcome.has_loaded and not outcome.step.optional for outcome in subject.opened.of("late")):
        skip(f"not tried: {subject} lacks a library")
    told = {stem_of(each.step.name): each.version for each in subject.opened.of("late", "version") if each.version}
    versions = "".join(f", {stem} {version}" for stem, version in told.items())
    note(f"{subject} is built for CUDA {package.cuda}{versions.replace(', ', ', and loads ', 1)}")


@pytest.mark.check("compilers", "loads", when=lambda subject: subject.package.profile.compilers)
def test_its_compilers_run(inspection: Inspection, subject: Subject, note: Note) -> None:
    compilers = subject.package.profile.compilers
    assert compilers

    def lacks(cause: str, message: str) -> NoReturn:
        if compilers.always or inspection.options.requires("jit"):
            raise Failure(cause, f"{subject} {message}")
        raise OptionalMissing(cause, f"{subject} {message} Only compiled kernels need it.")

    proved = []
    if compilers.ptxas:
        if not subject.ptxas or not all(subject.ptxas.values()):
            lacks("ptxas-missing", "has no ptxas that runs. Install it again.")
        proved.append(f"the ptxas of CUDA {' and '.join(map(str, subject.ptxas.values()))}")
    if compilers.c:
        if why := why_no_extension_builds(subject.prober, "gcc"):
            lacks(
                "compiler-missing",
                f"builds a Python extension, which gcc cannot ({why}). Install it and Python's headers.",
            )
        proved.append("a gcc that builds a Python extension")
    note(f"{subject} has {', and '.join(proved)}")


def _check_files(inspection: Inspection, subject: Subject) -> None:
    package = subject.package
    paths = {binary.path for binary in subject.found.binaries}
    for other in inspection.subjects:
        if other is not subject and paths & {binary.path for binary in other.found.binaries}:
            remedy = "Uninstall both, then install the one that you need."
            raise Failure("package-conflict", f"{subject} and {other} overwrite each other's files. {remedy}")
    for binary in package.binaries:
        if binary.damage:
            raise Failure("library-damaged", f"{subject} is damaged: {binary.path} {binary.damage}. Install it again.")
    if package.gone and not package.own:
        raise Failure("library-damaged", f"{subject} has lost {package.gone[0]}. Install it again.")


def _without_other_builds(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Return those that failed, less those with a namesake that loads: libx_ffmpeg5.so needs no libx_ffmpeg6.so."""

    def family(outcome: Outcome) -> str:
        return re.sub(r"\d+", "", outcome.step.name)

    loaded = {family(outcome) for outcome in outcomes if outcome.has_loaded}
    failed = [outcome for outcome in outcomes if not outcome.has_loaded and family(outcome) not in loaded]
    # One that lacks another of them only repeats that one's failure, so it comes last.
    names = tuple(f"{posixpath.basename(outcome.step.name)}:" for outcome in failed)
    return sorted(failed, key=lambda outcome: (outcome.error or "").startswith(names))


def _has_failed_binary(subject: Subject) -> bool:
    return any(not outcome.step.optional for outcome in _without_other_builds(subject.opened.of("binary")))


def _end_at_the_gravest(inspection: Inspection, subject: Subject, failed: Sequence[Outcome]) -> None:
    """Fail, warn or skip for these outcomes. Return only if all are optional parts that lack something."""
    faults = [(outcome.step.optional, fault_of(subject, outcome, inspection.in_image)) for outcome in failed]
    # A mismatch stays when all that is absent has been installed.
    faults.sort(key=lambda pair: pair[1].is_absence)

    def said(fault: Fault) -> str:
        return f"{subject} {fault.message}"

    for optional, fault in faults:
        if fault.cause and not optional:
            raise Failure(fault.cause, said(fault))
    for optional, fault in faults:
        if fault.cause and not fault.is_absence:
            raise inspection.options.warning(fault.cause, f"{said(fault)} Most of it works without that part.")
        if not optional:
            skip(f"unknown: {said(fault)}")


def _end_as_cpu_only(inspection: Inspection, message: str) -> NoReturn:
    """Fail if nothing else uses the GPU. Otherwise the CPU may be what is meant for this one."""
    if inspection.has_gpu_build:
        raise inspection.options.warning("cpu-only-build", message)
    raise Failure("cpu-only-build", message)


def _end_without_a_build(inspection: Inspection, subject: Subject) -> NoReturn:
    builds, wanted = list(subject.found.builds_by_cuda), subject.wanted_cuda
    if not wanted:
        _end_as_cpu_only(inspection, f"{subject} uses the GPU only with a PyTorch for CUDA. Install one.")
    remedy = "Install a later release, or a PyTorch for one of those."
    if builds and release(wanted) < release(builds[0]):
        remedy = "Install an earlier release, or a PyTorch for one of those."
    per_cuda = subject.found.profile.per_cuda
    if per_cuda and wanted != subject.torch_cuda:
        remedy = f"Unset {per_cuda.variable}, which asks for that one."
    message = f"{subject} has no library for CUDA {wanted}, only for {', '.join(builds) or 'the CPU'}. {remedy}"
    raise Failure("extension-lacks-cuda-build", message)


def _check_beside_pytorch(subject: Subject) -> None:
    torch = subject.frameworks["torch"]
    own, torchs = str(subject.package.cuda), str(subject.torch_cuda)
    said = f"{subject} is built for CUDA {own}, but {torch.distribution} for {torchs}"
    advice = release_for_framework(subject.package, "torch", torch.public_version)
    if "CUDA" in (subject.opened.import_error or ""):
        raise Failure("extension-abi-mismatch", f"{said}, and it refuses to import. {advice}")
    if release(own)[0] != release(torchs)[0]:
        raise OptionalMissing(
            "mixed-cuda-libraries", f"{said}. Both load, but one process then has two CUDAs. {advice}"
        )


def _check_loaded_versions(inspection: Inspection, subject: Subject, cuda: str) -> None:
    package = subject.package
    for outcome in subject.opened.of("version"):
        if outcome.is_in_disguise:
            raise Failure("library-renamed", f"{subject} {fault_of(subject, outcome, inspection.in_image).message}")
        # Each cuDNN has a build for each CUDA major, all with the same file names.
        if outcome.built_for and release(outcome.built_for)[0] != release(cuda)[0]:
            message = f"{subject} loads the cuDNN for CUDA {outcome.built_for}. Install the one for CUDA {cuda}."
            raise OptionalMissing("cudnn-version-mismatch", message)
    loaded = subject.opened.version_of("nvinfer")
    if loaded and package.own_tensorrt and not tensorrt_serves(loaded, series(package.version)):
        remedy = f"Install TensorRT {series(package.version)}, or take the other off the loader's path."
        raise Failure("tensorrt-version-mismatch", f"{subject} loads TensorRT {loaded}. {remedy}")
