"""Whether a locked image runs on a GPU and a driver."""

from collections.abc import Sequence

from builder.catalog.lock import Lock
from builder.gpus.cards import Capability
from builder.gpus.fit import Fit, fit_of
from builder.gpus.package_fit import PackageCode, fit_of_all
from builder.gpus.software import Software
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.profiles import is_named_for_the_gpu, profile_of


def fit(lock: Lock, gpu: Capability | None, driver: str | None, packages: Sequence[PackageCode] | None = None) -> Fit:
    """Return whether the image runs on the GPU and the driver, of which either may be unknown.

    A lock has the GPU code of its frameworks alone. `packages` has that of the others, once a build has read it.
    """
    if packages is None:
        doubt = "its GPU code is read only when the image is built"
        packages = [PackageCode(title=title, doubt=doubt) for title in _added_gpu_packages(lock)]
    of_base = fit_of(_software_of(lock), gpu, driver)
    if packages and not lock.needs and of_base.runs == "natively":
        # The packages' own code says more than that the libraries run.
        return fit_of_all({}, packages, gpu, driver)
    return fit_of_all({"": of_base}, packages, gpu, driver)


def _software_of(lock: Lock) -> Software:
    stack = lock.stack
    return Software(
        needs=lock.needs,
        cuda=stack.cuda,
        cudnn=stack.cudnn,
        tensorrt=stack.nvidia.tensorrt.version if stack.nvidia.tensorrt else None,
        driver=stack.driver,
        reports=stack.reports,
        frameworks=lock.spec.frameworks,
        has_ptxas=stack.in_wheels or bool(stack.portable.ptxas),
    )


def _added_gpu_packages(lock: Lock) -> list[str]:
    """Return those that the spec adds, as far as names tell. A framework's family is built for the same GPUs as it."""
    with_frameworks = {name for key in lock.needs for name in (*FRAMEWORKS[key].family, *FRAMEWORKS[key].brings)}
    added = [wheel for wheel in lock.additions.wheels if wheel.name not in with_frameworks]
    by_name = [each for each in added if profile_of(each.name) or is_named_for_the_gpu(each.name)]
    titles = {each.name: each.name for each in lock.compiled if each.has_kernels}
    return list((titles | {each.name: f"{each.name} {each.version}" for each in by_name}).values())
