"""Which GPUs each nvcc compiles for."""

from builder.gpus.cards import Capability, capability_of
from builder.gpus.support import first_cuda_for
from builder.support.tables import table_beside
from builder.support.versions import release


def target_for(gpu: Capability, cuda: str) -> Capability | None:
    """Return what this nvcc must compile for so that the GPU gets machine code, which also runs on later minors."""
    major, minor = gpu
    if is_dropped(gpu, cuda):
        return None
    for earlier in reversed(range(minor + 1)):
        if _is_offered((major, earlier), cuda) and (earlier == minor or _is_common((major, earlier))):
            return major, earlier
    return None


def default_targets(cuda: str) -> list[Capability]:
    return [gpu for gpu in map(capability_of, table_beside(__file__)["default"]) if _is_offered(gpu, cuda)]


def number_of(gpu: Capability) -> str:
    """Return the capability as nvcc writes it, such as 89."""
    major, minor = gpu
    return f"{major}{minor}"


def _is_offered(gpu: Capability, cuda: str) -> bool:
    first = first_cuda_with(number_of(gpu))
    # The table has no first CUDA for the oldest GPUs, only the one that dropped them.
    is_known = release(first) <= release(cuda) if first else bool(cuda_that_dropped(number_of(gpu)))
    return is_known and not is_dropped(gpu, cuda)


def is_dropped(gpu: Capability, cuda: str) -> bool:
    dropped = cuda_that_dropped(number_of(gpu))
    return dropped is not None and release(dropped) <= release(cuda)


def _is_common(gpu: Capability) -> bool:
    return number_of(gpu) not in table_beside(__file__)["jetson"]


def cuda_that_dropped(number: str) -> str | None:
    """Return the first CUDA that no longer compiles for an architecture such as "61"."""
    dropped: dict[str, list[str]] = table_beside(__file__)["dropped"]
    for cuda, numbers in dropped.items():
        if number in numbers:
            return cuda
    return None


def first_cuda_with(number: str, suffix: str = "") -> str | None:
    """Return the first CUDA that compiles for an architecture such as "120", with its "a" or "f"."""
    table = table_beside(__file__)
    first: dict[str, str] = table["first"]
    plain = first.get(number + suffix) or first.get(number) or first_cuda_for(capability_of(f"sm_{number}"))
    if suffix == "f" and plain:
        return max(plain, str(table["first_for_families"]), key=release)
    return plain
