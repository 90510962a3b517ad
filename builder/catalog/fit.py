"""Whether a locked image runs on a GPU and a driver."""

from builder.catalog.lock import Lock
from builder.gpus.cards import Capability
from builder.gpus.fit import Fit, fit_of
from builder.gpus.software import Software


def fit(lock: Lock, gpu: Capability | None, driver: str | None) -> Fit:
    """Return whether the image runs on the GPU and the driver, of which either may be unknown."""
    stack = lock.stack
    tensorrt = stack.nvidia.tensorrt.version if stack.nvidia.tensorrt else None
    has_ptxas = stack.in_wheels or bool(stack.portable.ptxas)
    software = Software(
        needs=lock.needs,
        cuda=stack.cuda,
        cudnn=stack.cudnn,
        tensorrt=tensorrt,
        driver=stack.driver,
        reports=stack.reports,
        frameworks=lock.spec.frameworks,
        has_ptxas=has_ptxas,
    )
    return fit_of(software, gpu, driver)
