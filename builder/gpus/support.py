"""Which GPUs NVIDIA's libraries and drivers support, as support.yaml has it."""

from typing import Any, Literal

from packaging.version import Version

from builder.gpus.cards import Capability, capability_of
from builder.gpus.drivers import cuda_that_came_with
from builder.support.tables import table_beside
from builder.support.versions import release

Product = Literal["CUDA", "cuDNN", "TensorRT"]


def generations() -> dict[Capability, dict[str, str]]:
    """Return the facts of each generation of GPUs: an example, and the first releases that support it."""
    return {capability_of(number): facts for number, facts in _table("generations").items()}


def generation_of(gpu: Capability) -> Capability:
    """Return the generation that a GPU counts as. One that is not listed counts as the one before it."""
    earlier = [generation for generation in generations() if generation <= gpu]
    return max(earlier, default=gpu)


def first_driver_for(gpu: Capability) -> str | None:
    """Return the first branch of the driver that knows this GPU, or None if it is older than all that matter."""
    return _facts_of(gpu).get("driver")


def first_release_for(gpu: Capability, product: Product) -> str | None:
    """Return the first release with machine code that this GPU runs, or None if it is older than all that matter."""
    return _facts_of(gpu).get(product.lower())


def first_cuda_for(gpu: Capability) -> str | None:
    """Return the first CUDA whose compiler knows this very GPU."""
    branch = generations().get(gpu, {}).get("driver")
    return cuda_that_came_with(branch) if branch else None


def oldest_gpu_for(product: Product, version: str) -> Capability | None:
    """Return the oldest GPU that a release runs on, or None if the release is older than the table."""
    floors = _table("oldest")[product]
    reached = [capability_of(gpu) for since, gpu in floors.items() if Version(version) >= Version(since)]
    return max(reached, default=None)


def newest_gpu_for(product: Product, version: str) -> Capability | None:
    """Return the newest GPU that a release runs on, or None if it has no such limit."""
    ceilings = _table("newest").get(product, {})
    in_force = [capability_of(gpu) for below, gpu in ceilings.items() if Version(version) < Version(below)]
    return min(in_force, default=None)


def cudnn_serves_later_gpus(cudnn: str, cuda: str) -> bool:
    """Tell whether NVIDIA promises that this cuDNN's PTX runs on the GPUs that came after it."""
    since = _table("forward_compatible")
    return release(cudnn) >= release(since["cudnn"]) and release(cuda) >= release(since["cuda"])


def _facts_of(gpu: Capability) -> dict[str, str]:
    return generations().get(generation_of(gpu), {})


def _table(name: str) -> Any:
    return table_beside(__file__)[name]
