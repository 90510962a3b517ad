"""Whether a package other than a framework runs on a GPU and a driver, and which package decides for an image."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from builder.gpus.cards import Capability, capability_of, written
from builder.gpus.drivers import cuda_that_writes_ptx, driver_that_compiles_ptx_of, lowest_driver
from builder.gpus.fit import (
    WORST_FIRST,
    Fit,
    is_before,
    predates_gpu,
    refusal_by_code,
    refusal_by_driver,
    refusal_by_libraries,
    tensorrt_supports,
)
from builder.gpus.gpu_code import usable_among
from builder.gpus.kernels import served
from builder.gpus.support import Product, first_cuda_for
from builder.needs.binaries import Kernels
from builder.support.fields import Frozen


class PackageCode(Frozen):
    """What decides a package's fit. A version is None where the package does not use that, or it is not known."""

    title: str
    kernels: tuple[Kernels, ...] = ()
    ptx: str | None = None
    """The latest version of PTX among its kernels."""
    cuda: str | None = None
    """That which it was built with."""
    loaded_cuda: str | None = None
    """That of the cuBLAS or the NVRTC that it loads."""
    cudnn: str | None = None
    tensorrt: str | None = None
    ptxas: str | None = None
    """The CUDA of the assembler with which it compiles its kernels."""
    oldest_gpu: str | None = None
    doubt: str | None = None
    """Why this may not be all of its GPU code."""
    is_a_feature: bool = False
    """Whether it came with a framework, which runs without it."""


def fit_of_package(code: PackageCode, gpu: Capability | None, driver: str | None) -> Fit:
    if gpu and (refusal := _refusal_of_gpu(code, gpu)):
        return refusal
    cuda = code.cuda or code.ptxas
    if refusal := refusal_by_driver(cuda, lowest_driver(cuda) if cuda else None, gpu, driver):
        return refusal
    if not gpu:
        return Fit("unknown", "the rest depends on the GPU")
    fit = _fit_of_kernels(code, gpu, driver)
    if fit.runs == "natively":
        fit = _fit_of_libraries(code, gpu, driver) or fit
    if code.doubt and fit.runs != "no":
        return Fit("unknown", code.doubt)
    return fit


def fit_of_all(
    frameworks: Mapping[str, Fit], packages: Sequence[PackageCode], gpu: Capability | None, driver: str | None
) -> Fit:
    """Return the worst fit, with the name of its package. `frameworks` has theirs by name; one may have no name."""
    fits = dict(frameworks)
    caveats = [caveat for fit in frameworks.values() for caveat in fit.caveats]
    for code in packages:
        fit = fit_of_package(code, gpu, driver)
        caveats += [f"{code.title}: {caveat}" for caveat in fit.caveats]
        if not code.is_a_feature:
            fits[code.title] = fit
        elif fit.runs == "no":
            caveats.append(f"{code.title} does not run: {fit.reason}")
    if not fits:
        return Fit("unknown", "no package has GPU code that can be read")

    decider = min(fits, key=lambda title: WORST_FIRST.index(fits[title].runs))
    worst = fits[decider]
    reason = f"{decider}: {worst.reason}" if decider else worst.reason
    if worst.runs != "no":
        return replace(worst, reason=reason, caveats=tuple(dict.fromkeys(caveats)))
    if others := [title for title, fit in fits.items() if fit.runs == "no" and title != decider]:
        reason += f". Nor can {', '.join(others)}"
    return replace(worst, reason=reason)


def _libraries(code: PackageCode) -> dict[Product, str]:
    versions: dict[Product, str | None] = {"CUDA": code.loaded_cuda, "cuDNN": code.cudnn}
    return {product: version for product, version in versions.items() if version}


def _refusal_of_gpu(code: PackageCode, gpu: Capability) -> Fit | None:
    if code.oldest_gpu and gpu < capability_of(code.oldest_gpu):
        return Fit("no", f"it needs compute capability {code.oldest_gpu} or later", cause="gpu-too-old")
    if code.tensorrt and not tensorrt_supports(code.tensorrt, gpu):
        cause = "gpu-too-new" if predates_gpu("TensorRT", code.tensorrt, gpu) else "gpu-too-old"
        return Fit("no", f"TensorRT {code.tensorrt} does not support {written(gpu)}", cause=cause)
    first_cuda = first_cuda_for(gpu)
    if code.ptxas and first_cuda and is_before(code.ptxas, first_cuda):
        reason = f"its ptxas is of CUDA {code.ptxas}, and this GPU takes {first_cuda} or later"
        return Fit("no", reason, cause="gpu-too-new")
    built_with: dict[Product, str] = {"CUDA": code.cuda} if code.cuda else {}
    return refusal_by_libraries(built_with | _libraries(code), gpu)


def _fit_of_kernels(code: PackageCode, gpu: Capability, driver: str | None) -> Fit:
    kernels = served(code.kernels, gpu)
    if not kernels:
        return Fit("natively", "it has no kernels of its own, and NVIDIA's tools and libraries for it support this GPU")
    if kernels.form == "none":
        return refusal_by_code("it", kernels.targets, gpu)
    if kernels.form == "unread":
        return Fit("unknown", "it has only PTX for this GPU, which cannot be unpacked here to read its target")
    usable = usable_among(kernels.targets, gpu)
    caveats = (f"{kernels.strays} of its fat binaries have no code for this GPU",) if kernels.strays else ()
    if kernels.form == "machine code":
        return Fit("natively", f"it has {usable.machine_code}", caveats)
    cuda = cuda_that_writes_ptx(code.ptx) if code.ptx else None
    return replace(_after_compiling(f"it has only PTX for this GPU ({usable.ptx})", cuda, driver), caveats=caveats)


def _fit_of_libraries(code: PackageCode, gpu: Capability, driver: str | None) -> Fit | None:
    """Return a fit if a library that the package loads is older than the GPU."""
    for product, version in _libraries(code).items():
        if predates_gpu(product, version, gpu):
            reason = f"there is only PTX for this GPU in the {product} {version} that it loads"
            if product == "cuDNN":
                return Fit("unknown", reason)
            return _after_compiling(reason, version, driver)
    return None


def _after_compiling(reason: str, cuda: str | None, driver: str | None) -> Fit:
    """Judge PTX that this CUDA has written."""
    compiler = driver_that_compiles_ptx_of(cuda) if cuda else None
    if driver and not compiler:
        return Fit("unknown", f"{reason}, and builder does not know which drivers can compile it")
    if driver and compiler and is_before(driver, compiler):
        return Fit("no", f"{reason}, which takes driver {compiler} or later to compile", cause="driver-too-old")
    return Fit("after compiling", f"{reason}, which the driver compiles on first use", cause="gpu-too-new")
