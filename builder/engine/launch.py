"""The parts of a `run` line in which Docker and Podman differ."""

from dataclasses import dataclass

import docker

from builder.engine import podman
from builder.engine.capabilities import capabilities_of
from builder.engine.gpu_request import cdi_names
from builder.gpus.selection import Selection


@dataclass(frozen=True)
class Client:
    """The program that starts a container for the user. The defaults are Docker's."""

    program: tuple[str, ...] = ("docker",)
    uses_cdi: bool = False
    has_init: bool = True
    has_selinux: bool = False

    @classmethod
    def of(cls, api: docker.APIClient, image: str | None) -> "Client":
        """`image` is one on the engine, if there is one, with which Podman's init can be tried."""
        engine = capabilities_of(api)
        if not engine.is_podman:
            return cls(has_selinux=engine.has_selinux)
        has_init = not image or podman.has_init(api, image)
        return cls(podman.client_program(), uses_cdi=True, has_init=has_init, has_selinux=engine.has_selinux)

    def gpu_options(self, gpus: Selection) -> list[str]:
        # Podman 4 ignores --gpus, and Podman 5 takes its count for an index.
        if self.uses_cdi:
            return [word for name in cdi_names(gpus) for word in ("--device", name)]
        return ["--gpus", str(gpus)]
