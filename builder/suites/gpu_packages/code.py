"""Gathers what decides whether an installed package runs on a GPU."""

from builder.gpus.package_fit import PackageCode
from builder.suites.gpu_packages.opening import Opened
from builder.suites.gpu_packages.subject import Subject
from builder.support.versions import release, series

# Before CUDA 12, cuBLAS has minor versions of its own.
FIRST_CUBLAS_NUMBERED_LIKE_CUDA = (12,)


def code_of(subject: Subject) -> PackageCode | None:
    """Return None for a package that has no say, as one that links only a framework has none."""
    package = subject.package
    doubt = _doubt(subject)
    has_a_say = package.kernels or package.linked or package.profile.loads_late or subject.ptxas or doubt
    if not has_a_say:
        return None
    opened = subject.opening if isinstance(subject.opening, Opened) else Opened((), None)
    assemblers = [cuda for cuda in subject.ptxas.values() if cuda]
    return PackageCode(
        title=str(package),
        kernels=package.kernels,
        ptx=package.ptx,
        cuda=package.cuda,
        loaded_cuda=_loaded_cuda(opened),
        cudnn=opened.version_of("cudnn"),
        tensorrt=opened.version_of("nvinfer") or package.own_tensorrt,
        ptxas=max(assemblers, key=release, default=None),
        oldest_gpu=package.profile.oldest_gpu,
        doubt=doubt,
        is_a_feature=subject.comes_with_a_framework,
    )


def _doubt(subject: Subject) -> str | None:
    package = subject.package
    if damaged := [binary for binary in package.binaries if binary.damage]:
        return f"its {damaged[0].name} {damaged[0].damage}"
    if subject.found.builds_by_cuda and not package.binaries:
        return "it has no library for the installed PyTorch"
    if package.linked_major("nvinfer") and not package.own_tensorrt:
        opening = subject.opening
        if not isinstance(opening, Opened) or not opening.version_of("nvinfer"):
            return "its TensorRT does not load"
    # With the driver or NVRTC, it can load code from any file, or write its own.
    loads_code = any(name.startswith(("libcuda.", "libnvrtc")) for each in package.essential for name in each.needed)
    if loads_code and not package.kernels and not package.has_profile:
        return "it has no fat binary, and may load or compile its kernels at run time"
    return None


def _loaded_cuda(opened: Opened) -> str | None:
    versions = [opened.version_of("nvrtc")]
    cublas = opened.version_of("cublas")
    if cublas and release(cublas) >= FIRST_CUBLAS_NUMBERED_LIKE_CUDA:
        versions.append(cublas)
    return min((series(version) for version in versions if version), key=release, default=None)
