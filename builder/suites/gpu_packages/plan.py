"""What to open for a package, in which order, and on whose behalf."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from builder.needs.binaries import PackageBinary, major_of
from builder.needs.gpu_package import GpuPackage
from builder.needs.libraries import BUILDER_RESOURCE, FIRST_TENSORRT_WITH_BUILDER_RESOURCE
from builder.probes.nvidia_libraries import stem_of
from builder.support.versions import release

# binary: one of its own. late: a library that it opens by name. named: one that it may. version: one to ask for that.
Purpose = Literal["binary", "late", "named", "version"]
TELL_A_VERSION = ("cudart", "cublas", "nvrtc", "cudnn", "nvinfer")


@dataclass(frozen=True)
class Step:
    purpose: Purpose
    name: str
    """The path of a binary, or else the name of a library."""
    caller: str | None = None
    """The binary whose search path counts for a name."""
    front: str | None = None
    """The library that opens this one in turn. The name may then be a glob in its folder."""
    optional: bool = False
    module: str | None = None
    """What to import if it does not load without."""
    compiles: bool = False
    """Whether it is an NVRTC that must compile a kernel."""


def steps_for(package: GpuPackage) -> list[Step]:
    steps = []
    for binary in _in_order(package):
        steps.append(Step("binary", binary.path, optional=package.is_optional(binary), module=binary.module))
    steps += _late_steps(package)
    for name, binary in package.linked.items():
        if stem_of(name) in TELL_A_VERSION:
            steps.append(Step("version", name, binary.path, optional=True))
    return steps


def as_probes_plan(package: GpuPackage, steps: Sequence[Step], must_import: bool) -> dict[str, Any]:
    tops = [binary.module.partition(".")[0] for binary in package.essential if binary.module]
    return {
        "steps": [asdict(step) for step in steps],
        "modules": [package.profile.module] if package.profile.module else tops,
        "must_import": must_import,
        "finds_wheels": bool(package.requirement_on("cuda-pathfinder")),
    }


def _in_order(package: GpuPackage) -> list[PackageBinary]:
    """Put those last that another links. In memory already, one would hide that the other does not find it.

    The packages that have a profile are known to open those by their paths first, where they must.
    """
    sonames = {binary.soname for binary in package.own}
    in_order = sorted(package.own, key=lambda binary: len(sonames.intersection(binary.needed)))
    return sorted(in_order if package.has_profile else reversed(in_order), key=package.is_optional)


def _late_steps(package: GpuPackage) -> list[Step]:
    steps = [step for name, binary in package.linked.items() for step in _parts_of(package, name, binary)]
    if not package.has_profile:
        return steps + [Step("named", name, binary.path, optional=True) for name, binary in package.named.items()]
    if not package.essential:
        return steps
    for components, optional in [(package.profile.loads_late, False), (package.profile.may_load, True)]:
        for name in package.late_libraries(components):
            caller = package.named.get(name, package.essential[0])
            steps.append(Step("late", name, caller.path, optional=optional, compiles=stem_of(name) == "nvrtc"))
    return steps


def _parts_of(package: GpuPackage, front: str, binary: PackageBinary) -> list[Step]:
    """Return what cuDNN opens at its first convolution, or TensorRT when it builds an engine."""
    names = package.cudnn_parts(front)
    # Other packages may only run engines, which needs no builder.
    tensorrt = package.own_tensorrt
    if stem_of(front) == "nvinfer" and tensorrt and release(tensorrt) >= FIRST_TENSORRT_WITH_BUILDER_RESOURCE:
        names = [f"{BUILDER_RESOURCE}*.so.{major_of(front)}.*"]
    return [Step("late", name, binary.path, front) for name in names]
