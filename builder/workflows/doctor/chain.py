"""Every link, in order. A broken one does not hide the later ones."""

import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from builder.catalog.fit import fit
from builder.catalog.images import catalog
from builder.diagnose.causes import SEVERITIES, Finding
from builder.diagnose.explain import explain_text
from builder.diagnose.links import cuda, host, software
from builder.diagnose.links.link import Link
from builder.diagnose.links.machine import Machine
from builder.engine.container import CannotStart
from builder.gpus.cards import capability_of
from builder.gpus.fit import Software
from builder.gpus.selection import Selection
from builder.probes.toolkit import toolkit
from builder.suites.execution import software_of, start_cuda
from builder.suites.inspection import CheckOptions, Inspection, inspect
from builder.suites.runner import run_on
from builder.suites.targets import CheckTarget, NoGpu
from builder.support.errors import BadInput, BuilderError, StepFailed
from builder.workflows.doctor import engine
from builder.workflows.doctor.facts import container_host

OpenSubject = Callable[[], AbstractContextManager[tuple[str, CheckTarget]]]


@dataclass(frozen=True)
class _Examined:
    link: Link
    found: list[Software] = field(default_factory=list)
    toolkit: dict[str, Any] = field(default_factory=toolkit)
    with_gpus: Link | None = None
    """How CUDA starts in an image. None if there is no image, or the engine gave it no GPU."""


def default_python() -> str:
    return shutil.which("python3") or "python"


def walk(machine: Machine, open_subject: OpenSubject, is_named: bool, is_image: bool) -> list[Link]:
    examined = _examine(open_subject, is_named)
    gave_gpus = _gave_gpus(machine, examined) if is_image else None
    links = [
        host.hardware(machine),
        host.driver(machine),
        cuda.on_host(machine.cuda),
        software.capability(machine.nvml, examined.found),
        host.visibility(machine),
        engine.containers(machine, container_host(), needed=is_image, gave_gpus=gave_gpus),
    ]
    if examined.with_gpus:
        links.append(examined.with_gpus)
    return [*links, examined.link, software.compiler(examined.toolkit, examined.found)]


def _gave_gpus(machine: Machine, examined: _Examined) -> bool | None:
    """A refusal says something about the engine only where the image was started, and the host has a GPU."""
    if examined.with_gpus:
        return True
    return False if examined.found and machine.nvml.gpus else None


def findings_of(links: list[Link]) -> list[Finding]:
    """Within a severity, an earlier link is nearer the root."""
    return sorted((each for link in links for each in link.findings), key=lambda each: SEVERITIES.index(each.severity))


def fitting_images(machine: Machine) -> list[str]:
    """Those that run natively on every GPU."""
    gpus, driver = [capability_of(gpu.capability) for gpu in machine.nvml.gpus], machine.nvml.driver
    locks = {image.name: lock for image in (catalog() if gpus else []) if (lock := image.current_lock())}
    return [name for name, lock in locks.items() if all(fit(lock, gpu, driver).runs == "natively" for gpu in gpus)]


def _examine(open_subject: OpenSubject, is_named: bool) -> _Examined:
    try:
        with open_subject() as (name, subject), inspect(subject, CheckOptions(gpus=None)) as inspection:
            link = software.environment(name, run_on(inspection))
            found = [software_of(target) for target in inspection.targets]
            with_gpus = _start_with_gpus(inspection) if subject.image else None
            return _Examined(link, found, inspection.prober.ask("toolkit", "toolkit").value, with_gpus)
    except BuilderError as error:
        if is_named and isinstance(error, BadInput):
            raise
        summary = str(error).partition("\n")[0]
        if isinstance(error, StepFailed):
            return _Examined(Link("environment", summary, (Finding("check-failed", said=str(error)),)))
        hint = "" if is_named else "; name one with --python or --image"
        return _Examined(Link("environment", summary + hint, checked=False))


def _start_with_gpus(inspection: Inspection) -> Link | None:
    try:
        prober = inspection.prober_with_gpus(Selection(), inspection.wishes.timeout, keeps_jit=False)
    except NoGpu:
        return None
    except CannotStart as refusal:
        unexplained = Finding("check-failed", said=f"The image does not start with the GPUs: {refusal}")
        return Link(cuda.IN_IMAGE, "the image does not start", tuple(explain_text(str(refusal)) or [unexplained]))
    return cuda.in_image(start_cuda(prober))
