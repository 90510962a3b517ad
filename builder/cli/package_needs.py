"""What a GPU package other than a framework needs, as `needs` prints it."""

from typing import Any

from builder.gpus.drivers import lowest_driver
from builder.gpus.kernels import commonest_targets, ordinary_kernels
from builder.lock.package_inquiry import PackageNeeds
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.gpu_package import GpuPackage


def as_json(answer: PackageNeeds) -> dict[str, Any]:
    """Return the keys that a framework has, and three more."""
    builds = answer.package.builds_by_cuda
    package = answer.package.with_only(list(builds.values())[-1]) if builds else answer.package
    needed = _needed(package)
    optional = [name for name in _optional(package) if name not in needed]
    framework = next(iter(package.frameworks), None)
    requirement = package.requirement_on(framework) if framework else None
    return {
        "framework": framework,
        "distribution": package.name,
        "version": package.version,
        "gpu": package.uses_cuda or bool(package.bundled),
        "gpu_build": f"{package.name}=={package.version}" if package.uses_cuda else None,
        "cuda": package.cuda,
        "cudnn": package.linked_major("cudnn"),
        "cudnn_version": package.linked_major("cudnn"),
        "tensorrt": package.linked_major("nvinfer"),
        "libraries": needed + optional,
        "optional_libraries": optional,
        "own_cuda": bool(package.linked) and not needed,
        "compute_capabilities": commonest_targets(ordinary_kernels(package.kernels or package.optional_kernels)),
        "driver": lowest_driver(package.cuda) if package.cuda else None,
        "pythons": answer.pythons,
        "framework_versions": str(requirement.specifier) or None if requirement else None,
        "cuda_builds": list(builds),
        "complete": package.has_profile,
    }


def as_rows(answer: PackageNeeds) -> list[list[str]]:
    facts = as_json(answer)
    optional = facts["optional_libraries"]
    rows = {"CUDA": facts["cuda"] or ("not shown by the wheel" if facts["gpu"] else "none")}
    if facts["cuda_builds"]:
        rows["CUDA"] = f"PyTorch's, among {', '.join(facts['cuda_builds'])}. The rows below are for the last"
    if facts["framework"]:
        rows[FRAMEWORKS[facts["framework"]].title] = facts["framework_versions"] or "the wheel does not say which"
    rows |= {
        "cuDNN": facts["cudnn"],
        "TensorRT": facts["tensorrt"],
        "loads": " ".join(name for name in facts["libraries"] if name not in optional),
        "on demand": " ".join(optional),
        "unknown": "" if facts["complete"] else "what else it opens at run time",
        "GPU code": " ".join(facts["compute_capabilities"]) or "none of its own",
        "driver": f"{facts['driver']} or later" if facts["driver"] else "",
        "Python": ", ".join(facts["pythons"]),
    }
    return [[name, text] for name, text in rows.items() if text]


def _needed(package: GpuPackage) -> list[str]:
    """Return the libraries that must come from outside the wheel."""
    by_bundled = [name for binary in package.bundled for name in binary.linked] if package.linked else []
    late = package.late_libraries(package.profile.loads_late)
    parts = [part for front in package.linked for part in package.cudnn_parts(front)]
    return _from_outside(package, [*package.linked, *by_bundled, *late, *parts])


def _optional(package: GpuPackage) -> list[str]:
    linked = [name for binary in package.own for name in binary.linked]
    named = package.late_libraries(package.profile.may_load) if package.has_profile else list(package.named)
    return _from_outside(package, linked + named)


def _from_outside(package: GpuPackage, names: list[str]) -> list[str]:
    own = {name for binary in package.binaries for name in (binary.name, binary.soname)}
    return sorted(set(names) - own)
