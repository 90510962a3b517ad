"""Chooses the CUDA stack for a release's needs."""

from collections.abc import Mapping, Sequence

from packaging.version import Version

from builder.catalog.spec import Spec
from builder.catalog.stack import Nvidia, NvidiaTensorRT, Portable, Stack, Wheel, bases, stacks
from builder.gpus.drivers import lowest_driver
from builder.gpus.faults import verdict_on_every_gpu
from builder.lock.conflict import SpecConflict
from builder.needs.compatibility import cudnn_serves, tensorrt_serves
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs
from builder.needs.nvidia_wheels import component
from builder.support.versions import agree, latest_up_to, release, series

# These report the first three numbers of their wheel's version.
REPORTING = ("cublas", "cufft", "curand", "cusolver", "cusparse", "nccl")
# Before 12, some sonames change with the minor version.
FIRST_CUDA_WITH_STABLE_SONAMES = (12,)


def choose_stack(spec: Spec, all_needs: Mapping[str, Needs]) -> Stack:
    """One of images/stacks, with the TensorRT that the image is to have and no other."""
    # The framework that is most particular about its CUDA speaks for all.
    key, needs = min(all_needs.items(), key=lambda each: FRAMEWORKS[each[0]].takes_later_cuda)
    title = _title(spec, key)
    fitting = [stack for stack in stacks() if _serves(stack, needs)]
    if not FRAMEWORKS[key].takes_later_cuda:
        exact = [stack for stack in fitting if stack.cuda == needs.cuda]
        fitting = exact if exact or release(needs.cuda) < FIRST_CUDA_WITH_STABLE_SONAMES else fitting
    for other, theirs in all_needs.items():
        if fitting and not (fitting := [stack for stack in fitting if _serves(stack, theirs)]):
            summary = f"{spec.title} disagree on libcudart or libcudnn"
            has = [f"CUDA {each.cuda} with cuDNN {each.cudnn}" for each in (needs, theirs)]
            raise SpecConflict(("frameworks", other), summary, f"One needs {has[0]}, the other {has[1]} or later.")
    if not fitting:
        summary = f"{title} needs CUDA {needs.cuda} with cuDNN {needs.cudnn}, which builder has no pins for"
        known = ", ".join(dict.fromkeys(stack.cuda for stack in stacks()))
        raise SpecConflict(("frameworks", key), summary, f"Upgrade builder, or choose a release for CUDA {known}.")
    # A cuDNN that is reported to fail with this release is had only by naming it.
    fitting.sort(key=lambda stack: (_is_doubted(spec, stack), not _tensorrt_for(stack, needs.tensorrt)))
    refuse_other_cuda(spec, key, needs, fitting)
    fitting = [stack for stack in fitting if not spec.cuda or agree(spec.cuda, stack.cuda)]
    refuse_other_cudnn(spec, key, needs, fitting)
    stack = next(stack for stack in fitting if not spec.cudnn or agree(spec.cudnn, stack.cudnn))

    tensorrt = _tensorrt_for(stack, needs.tensorrt if spec.tensorrt else None)
    # Another framework that would find this TensorRT must be able to use it.
    linked = [each.tensorrt for each in all_needs.values() if each.tensorrt]
    if tensorrt and not all(tensorrt_serves(tensorrt.version, each) for each in linked):
        tensorrt = None
    same = tensorrt and stack.portable.tensorrt and stack.portable.tensorrt.version == tensorrt.version
    return stack.model_copy(
        update={
            "nvidia": stack.nvidia.model_copy(update={"tensorrt": tensorrt, "other_tensorrts": ()}),
            "portable": stack.portable if same else stack.portable.model_copy(update={"tensorrt": None}),
        }
    )


def stack_of_wheels(spec: Spec, key: str, needs: Needs, wheels: Sequence[Wheel]) -> Stack:
    """For a framework that brings its own libraries: what its locked wheels amount to."""
    versions = {name: Version(wheel.version).base_version for wheel in wheels if (name := component(wheel.name))}
    cuda = series(versions.get("cudart", needs.cuda))
    stack = Stack(
        format=1,
        cuda=cuda,
        cudnn=versions.get("cudnn", needs.cudnn),
        driver=lowest_driver(cuda) or "0",
        reports={f"lib{name}": ".".join(versions[name].split(".")[:3]) for name in REPORTING if name in versions},
        nvidia=base_for(spec, key, cuda),
        portable=Portable(system=("ca-certificates",)),
        in_wheels=True,
    )
    refuse_other_cuda(spec, key, needs, [stack])
    refuse_other_cudnn(spec, key, needs, [stack])
    return stack


def base_for(spec: Spec, key: str, cuda: str) -> Nvidia:
    """Nothing of a base's CUDA is loaded, so a series that is newer than all known takes the last of its major."""
    if not (known := latest_up_to(cuda, bases())):
        summary = f"{_title(spec, key)} needs CUDA {cuda}, which builder has no base image for"
        remedy = f"Upgrade builder, or choose a release for CUDA {', '.join(bases())}."
        raise SpecConflict(("frameworks", key), summary, remedy)
    return bases()[known]


def refuse_other_cuda(spec: Spec, key: str, needs: Needs, fitting: list[Stack]) -> None:
    if spec.cuda and not any(agree(spec.cuda, stack.cuda) for stack in fitting):
        summary = f"{_title(spec, key)} cannot use CUDA {spec.cuda}"
        reason = f"The wheel is built for CUDA {needs.cuda}."
        if FRAMEWORKS[key].takes_later_cuda:
            reason = f"It takes CUDA {needs.cuda} or a later minor, and can have {fitting[0].cuda}."
        raise SpecConflict(("cuda",), summary, reason, fitting[0].cuda)


def refuse_other_cudnn(spec: Spec, key: str, needs: Needs, fitting: list[Stack]) -> None:
    if spec.cudnn and not any(agree(spec.cudnn, stack.cudnn) for stack in fitting):
        summary = f"builder has no cuDNN {spec.cudnn} for {_title(spec, key)} on CUDA {fitting[0].cuda}"
        raise SpecConflict(("cudnn",), summary, f"The wheel is built for cuDNN {needs.cudnn}.", fitting[0].cudnn)


def _serves(stack: Stack, needs: Needs) -> bool:
    cuda, wanted = release(stack.cuda), release(needs.cuda)
    return cuda[0] == wanted[0] and cuda >= wanted and cudnn_serves(stack.cudnn, needs.cudnn)


def _is_doubted(spec: Spec, stack: Stack) -> bool:
    return verdict_on_every_gpu(spec.frameworks, stack.cuda, stack.cudnn) is not None


def _tensorrt_for(stack: Stack, linked: str | None) -> NvidiaTensorRT | None:
    # A major alone is what a soname tells. Which minor such a release needs is not attested.
    if not linked or len(release(linked)) == 1:
        return None
    offered = filter(None, [stack.nvidia.tensorrt, *stack.nvidia.other_tensorrts])
    return next((each for each in offered if tensorrt_serves(each.version, linked)), None)


def _title(spec: Spec, key: str) -> str:
    return f"{FRAMEWORKS[key].title} {spec.frameworks[key]}"
