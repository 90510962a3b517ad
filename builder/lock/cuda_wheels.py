"""Pins NVIDIA's wheels for an image with no framework."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from builder.catalog.spec import Spec
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.cuda_choice import CUDNN, CudaChoice, major_of_version
from builder.lock.cuda_series import CudaSeries
from builder.lock.package_needs import CudaNeeds
from builder.lock.uv_compile import ResolveRequest, Unsatisfiable
from builder.lock.wheels import resolve_wheels
from builder.needs.nvidia_wheels import RELEASED_APART, TOOLKIT_WHEELS, component, project_of, sonames_in


def pin_cuda_wheels(
    spec: Spec, choice: CudaChoice, cuda: CudaSeries, of_project: ResolveRequest, network: NetworkSettings
) -> tuple[Wheel, ...]:
    """Return NVIDIA's wheels, solved together with the project's packages so that its own pins win.

    Raise Unsatisfiable where those rule out what the packages need.
    """
    requirements = {name: _requirement(name, cuda, spec.cudnn or choice.cudnn) for name in choice.components}
    toolkit = [requirement for name, requirement in requirements.items() if name not in RELEASED_APART]
    of_toolkit = ResolveRequest(toolkit, of_project.platform, of_project.as_of)
    preferred = _as_of_or_later(of_toolkit, cuda.last_day, network)
    together = replace(
        of_project, requirements=[*of_project.requirements, *requirements.values()], preferences=preferred
    )
    of_cuda = {wheel.name for wheel in preferred}
    wheels = _as_of_or_later(together, None, network)
    return tuple(wheel for wheel in wheels if wheel.name in of_cuda or _holds_libraries_of(choice.major, wheel))


def refuse_other_copies(libraries: Sequence[Wheel], of_project: Sequence[Wheel], blamed: str) -> None:
    """Raise if the project brings a wheel for another CUDA that has a library of the same name."""
    owners = {soname: wheel.name for wheel in libraries for soname in sonames_in(wheel.name, wheel.version)}
    for wheel in of_project:
        for soname in sonames_in(wheel.name, wheel.version):
            if owners.get(soname, wheel.name) != wheel.name:
                summary = f"these packages bring {wheel.name}, whose {soname} would replace the image's"
                raise SpecConflict((blamed,), summary, f"Remove it, or take {owners[soname]} in its place.")


def pins_conflict(
    failure: Unsatisfiable, choice: CudaChoice, packages: Sequence[CudaNeeds], pins: dict[str, str], blamed: str
) -> SpecConflict:
    """Return the conflict for a project whose own pins of NVIDIA's wheels rule out what is needed."""
    project = project_of("cudnn", choice.major)
    pinned = major_of_version(pins.get(project, ""))
    for package in packages:
        if package.cudnn and pinned and package.cudnn != pinned:
            summary = f"{package} needs cuDNN {package.cudnn}, but the packages ask for {project} {pinned}"
            advice = CUDNN.advice(packages, pinned)
            return SpecConflict((blamed,), summary, f"{advice}To keep {package}, ask for {project}=={package.cudnn}.*.")
    remedy = "Remove `cuda` and `cudnn`, or the pins of NVIDIA's wheels: builder chooses those that fit."
    summary = f"NVIDIA's wheels for CUDA {choice.major} cannot be installed as asked"
    return SpecConflict((blamed,), summary, f"{failure.account}\n{remedy}")


def _holds_libraries_of(cuda: str, wheel: Wheel) -> bool:
    name = component(wheel.name)
    return bool(name and wheel.name == project_of(name, cuda) and sonames_in(wheel.name, wheel.version))


def _requirement(name: str, cuda: CudaSeries, cudnn: str | None) -> str:
    project = project_of(name, cuda.number)
    if name == "cudnn":
        return f"{project}=={cudnn}.*"
    if name in TOOLKIT_WHEELS:
        return f"{project}=={cuda.number}.*"
    return project


def _as_of_or_later(request: ResolveRequest, last_day: date | None, network: NetworkSettings) -> tuple[Wheel, ...]:
    """Resolve as of the request's date, or else later, since a project can be older than NVIDIA's first wheels."""
    latest = last_day or date.today()
    try:
        return resolve_wheels(replace(request, as_of=min(request.as_of, latest)), network).wheels
    except Unsatisfiable:
        if latest <= request.as_of:
            raise
    return resolve_wheels(replace(request, as_of=latest), network).wheels
