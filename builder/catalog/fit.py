"""Whether a locked image runs on a GPU and a driver."""

from builder.catalog.lock import Lock
from builder.gpus.cards import Capability
from builder.gpus.fit import Fit, Software, fit_of


def fit(lock: Lock, gpu: Capability | None, driver: str | None) -> Fit:
    stack = lock.stack
    tensorrt = stack.nvidia.tensorrt.version if stack.nvidia.tensorrt else None
    has_ptxas = stack.in_wheels or bool(stack.portable.ptxas)
    software = Software(
        lock.needs, stack.cuda, stack.cudnn, tensorrt, stack.driver, stack.reports, lock.spec.frameworks, has_ptxas
    )
    return fit_of(software, gpu, driver)
