"""Judges whether the container engine can hand a GPU to a container."""

from builder.diagnose.causes import Finding, Severity
from builder.diagnose.links.link import Link
from builder.diagnose.links.machine import Machine
from builder.engine.capabilities import Capabilities
from builder.support.errors import BuilderError
from builder.workflows.doctor.facts import ContainerHost, Toolkit

# Programs that read `doctor --json` know the link by this name, whichever engine it is.
NAME = "Docker"


def containers(machine: Machine, host: ContainerHost, needed: bool, gave_gpus: bool | None = None) -> Link:
    """Judge the engine. Unless it is `needed` for an image, nothing is an error.

    `gave_gpus` is how a real request went, if one was made. It outweighs what the host's files suggest.
    """
    engine = host.engine
    if isinstance(engine, BuilderError):
        return _no_engine(engine, needed)

    product = "Docker Desktop, Engine" if engine.is_desktop else engine.product
    title = f"{product} {engine.version}"
    if gave_gpus:
        return Link(NAME, f"{title}, which takes a request for GPUs")
    obstacle = _obstacle(engine, host.toolkit)
    if gave_gpus is None and not engine.why_no_gpu:
        if engine.is_desktop:
            return Link(NAME, f"{title}, which has GPUs through WSL 2")
        if _is_elsewhere(machine, engine) and "nvidia" not in engine.runtimes:
            return Link(NAME, f"{title}; whether it can hand out a GPU is not known here", checked=False)
        if not obstacle:
            return Link(NAME, f"{title}, with the NVIDIA Container Toolkit")
    severity: Severity = "error" if needed else "warning"
    said = obstacle or f"{engine.product} refuses a request for GPUs."
    finding = Finding("container-toolkit-missing", severity, said, _remedy(engine))
    return Link(NAME, f"{title}, which gives builder's containers no GPU", (finding,))


def _no_engine(error: BuilderError, needed: bool) -> Link:
    severity: Severity = "error" if needed else "info"
    remedy = " ".join(line.strip() for line in error.explanation)
    finding = Finding("docker-missing", severity, f"{error.summary}. Only images need one.", remedy)
    return Link(NAME, "none that can be used", (finding,), checked=False)


def _is_elsewhere(machine: Machine, engine: Capabilities) -> bool:
    """Say whether the engine runs on another machine. On Windows and macOS, it is always a virtual one."""
    return engine.is_remote or machine.system in ("Darwin", "Windows")


def _obstacle(engine: Capabilities, toolkit: Toolkit) -> str | None:
    """Say what keeps the engine from handing out a GPU, or return None if nothing seems to."""
    if engine.why_no_gpu:
        return f"{engine.why_no_gpu}."
    if engine.is_podman:
        return None if toolkit.has_cdi_devices else "Podman needs a CDI specification of the GPUs, and finds none."
    # `--gpus` needs no runtime of this name, but one shows that the toolkit is there.
    if "nvidia" in engine.runtimes:
        return None
    if engine.is_snap:
        return "Docker from Snap does not see the host's NVIDIA Container Toolkit, so `--gpus` fails."
    works_through_cdi = engine.can_use_cdi and toolkit.has_cdi_hook and toolkit.has_cdi_devices
    if toolkit.has_runtime_hook or works_through_cdi:
        return None
    if toolkit.has_cdi_hook or toolkit.has_cdi_devices:
        return (
            "`--gpus` needs nvidia-container-runtime-hook, which is not installed. Only from Engine 29.2 on "
            "does nvidia-cdi-hook do, together with a CDI specification of the GPUs."
        )
    return "Docker has no NVIDIA Container Toolkit, so `--gpus` fails."


def _remedy(engine: Capabilities) -> str | None:
    """Return a remedy for this engine, or None where the cause's own fix holds."""
    if not engine.why_no_gpu:
        return None
    if engine.is_podman:
        return "Upgrade Podman."
    return "On Linux, use Docker Engine or Podman. On Windows, turn on the WSL 2 backend. A Mac has no NVIDIA GPU."
