"""Judges whether the container engine can hand a GPU to a container."""

from builder.diagnose.causes import Finding
from builder.diagnose.links.link import Link
from builder.diagnose.links.machine import Machine
from builder.engine.capabilities import Capabilities
from builder.support.errors import BuilderError
from builder.workflows.doctor.facts import ContainerHost, Toolkit

# Programs that read `doctor --json` know the link by this name, whichever engine it is.
NAME = "Docker"


def containers(machine: Machine, host: ContainerHost, needed: bool, gave_gpus: bool | None = None) -> Link:
    """Someone who uses no image needs neither an engine nor the toolkit.

    `gave_gpus` is how a real request went, if one was made. It outweighs what the host's files suggest.
    """
    engine = host.engine
    if isinstance(engine, BuilderError):
        said, _, remedy = str(engine).partition("\n")
        finding = Finding(
            "docker-missing", "error" if needed else "info", f"{said}. Only images need one.", " ".join(remedy.split())
        )
        return Link(NAME, "none that can be used", (finding,), checked=False)

    title = f"{'Docker Desktop, Engine' if engine.is_desktop else engine.product} {engine.version}"
    if gave_gpus:
        return Link(NAME, f"{title}, which takes a request for GPUs")
    if gave_gpus is None and not engine.why_no_gpu:
        if engine.is_desktop:
            return Link(NAME, f"{title}, which has GPUs through WSL 2")
        if _is_elsewhere(machine, engine) and "nvidia" not in engine.runtimes:
            return Link(NAME, f"{title}; whether it can hand out a GPU is not known here", checked=False)
        if not _lack(engine, host.toolkit):
            return Link(NAME, f"{title}, with the NVIDIA Container Toolkit")
    said = _lack(engine, host.toolkit) or f"{engine.product} refuses a request for GPUs."
    finding = Finding("container-toolkit-missing", "error" if needed else "warning", said, _remedy(engine))
    return Link(NAME, f"{title}, which gives builder's containers no GPU", (finding,))


def _is_elsewhere(machine: Machine, engine: Capabilities) -> bool:
    """On Windows and macOS, every engine runs in a virtual machine."""
    return engine.is_remote or machine.system in ("Darwin", "Windows")


def _lack(engine: Capabilities, toolkit: Toolkit) -> str | None:
    if engine.why_no_gpu:
        return f"{engine.why_no_gpu}."
    if engine.is_podman:
        return None if toolkit.has_cdi_devices else "Podman needs a CDI specification of the GPUs, and finds none."
    # `--gpus` needs no runtime of this name, but one shows that the toolkit is there.
    if "nvidia" in engine.runtimes:
        return None
    if engine.is_snap:
        return "Docker from Snap does not see the host's NVIDIA Container Toolkit, so `--gpus` fails."
    if toolkit.has_runtime_hook or (engine.can_use_cdi and toolkit.has_cdi_hook and toolkit.has_cdi_devices):
        return None
    if toolkit.has_cdi_hook or toolkit.has_cdi_devices:
        return (
            "`--gpus` needs nvidia-container-runtime-hook, which is not installed. Only from Engine 29.2 on "
            "does nvidia-cdi-hook do, together with a CDI specification of the GPUs."
        )
    return "Docker has no NVIDIA Container Toolkit, so `--gpus` fails."


def _remedy(engine: Capabilities) -> str | None:
    """None is the cause's own fix."""
    if not engine.why_no_gpu:
        return None
    if engine.is_podman:
        return "Upgrade Podman."
    return "On Linux, use Docker Engine or Podman. On Windows, turn on the WSL 2 backend. A Mac has no NVIDIA GPU."
