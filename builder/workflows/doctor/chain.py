"""Walks every link, in order. A broken one does not hide the later ones."""

import shutil
from dataclasses import dataclass, field
from typing import Any

from builder.catalog.images import catalog
from builder.diagnose.causes import SEVERITIES, Finding
from builder.diagnose.explain import explain_text
from builder.diagnose.links import cuda, host, software
from builder.diagnose.links.link import Link
from builder.diagnose.links.machine import Machine
from builder.engine.container import CannotStart
from builder.gpus.cards import capability_of
from builder.gpus.fit import Fit
from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.selection import Selection
from builder.gpus.software import Software
from builder.probes.toolkit import toolkit
from builder.suites.backend import TimedOut
from builder.suites.execution import software_of, start_cuda
from builder.suites.inspection import CheckOptions, Inspection, inspect
from builder.suites.runner import run_on
from builder.suites.targets import NoGpu
from builder.support.errors import BadInput, BuilderError, StepFailed
from builder.workflows import Say
from builder.workflows.doctor.engine import containers
from builder.workflows.doctor.facts import container_host, this_machine
from builder.workflows.records import fit_as_built
from builder.workflows.targets import TargetRequest, open_target


@dataclass(frozen=True)
class Diagnosis:
    machine: Machine
    links: list[Link]
    fitting_images: list[str]
    """The catalog's images that run natively on every GPU."""

    @property
    def findings(self) -> list[Finding]:
        """The gravest first. Within a severity, that of an earlier link is nearer the root."""
        findings = [finding for link in self.links for finding in link.findings]
        return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


@dataclass(frozen=True)
class _Examined:
    """What the checks found in the environment or the image."""

    link: Link
    software: list[Software] = field(default_factory=list)
    toolkit: dict[str, Any] = field(default_factory=toolkit)
    with_gpus: Link | None = None
    """How CUDA starts in an image. None if there is no image, or the engine gave it no GPU."""
    fits: dict[Gpu, Fit] = field(default_factory=dict)
    """How all of its packages fare on each of this machine's GPUs."""


def diagnose(image: str | None, python: str | None, repository: str, say: Say) -> Diagnosis:
    """Look at this machine, and at the image or the Python. With neither, take the python3 on PATH."""
    is_named = bool(image or python)
    if not is_named:
        python = shutil.which("python3") or "python"
    say(f"Looking at this machine and at {image or python}")
    machine = this_machine()
    examined = _examine(TargetRequest(image, python, repository), is_named, machine.nvml)

    gave_gpus = _gave_gpus(machine, examined) if image else None
    links = [
        host.hardware(machine),
        host.driver(machine),
        cuda.on_host(machine.cuda),
        software.capability(machine.nvml, examined.fits),
        host.visibility(machine),
        containers(machine, container_host(), needed=bool(image), gave_gpus=gave_gpus),
    ]
    if examined.with_gpus:
        links.append(examined.with_gpus)
    links += [examined.link, software.compiler(examined.toolkit, examined.software)]
    return Diagnosis(machine, links, _fitting_images(machine, say))


def _gave_gpus(machine: Machine, examined: _Examined) -> bool | None:
    """Tell how the engine met a request for GPUs, or return None if that says nothing about the engine."""
    if examined.with_gpus:
        return True
    if examined.fits and machine.nvml.gpus:
        return False
    return None


def _fitting_images(machine: Machine, say: Say) -> list[str]:
    capabilities = [capability_of(gpu.capability) for gpu in machine.nvml.gpus]
    if not capabilities:
        return []
    names = []
    for image in catalog():
        try:
            lock = image.current_lock()
        except BadInput as error:
            say(f"Left out {image.name}: {error.summary}")
            continue
        if lock and all(fit_as_built(lock, gpu, machine.nvml.driver).runs == "natively" for gpu in capabilities):
            names.append(image.name)
    return names


def _examine(request: TargetRequest, is_named: bool, nvml: DriverInfo) -> _Examined:
    try:
        with open_target(request) as (name, target), inspect(target, CheckOptions(gpus=None)) as inspection:
            link = software.environment(name, run_on(inspection))
            found = [software_of(package) for package in inspection.packages]
            with_gpus = _start_with_gpus(inspection) if target.image else None
            fits = {gpu: inspection.predictor.fit(capability_of(gpu.capability), nvml.driver) for gpu in nvml.gpus}
            return _Examined(link, found, inspection.prober.ask("toolkit", "toolkit").value, with_gpus, fits)
    except StepFailed as error:
        return _Examined(Link("environment", error.summary, (Finding("check-failed", said=str(error)),)))
    except BuilderError as error:
        if isinstance(error, TimedOut):
            return _Examined(Link("environment", f"{error.summary}. {software.TO_GIVE_LONGER}", checked=False))
        if not is_named:
            return _Examined(Link("environment", f"{error.summary}; name one with --python or --image", checked=False))
        if isinstance(error, BadInput):
            raise
        return _Examined(Link("environment", error.summary, checked=False))


def _start_with_gpus(inspection: Inspection) -> Link | None:
    try:
        prober = inspection.prober_with_gpus(Selection(), inspection.prober.limit, keeps_jit=False)
    except NoGpu:
        return None
    except CannotStart as refusal:
        findings = explain_text(str(refusal))
        if not findings:
            findings = [Finding("check-failed", said=f"The image does not start with the GPUs: {refusal}")]
        return Link(cuda.IN_IMAGE, "the image does not start", tuple(findings))
    return cuda.in_image(start_cuda(prober))
