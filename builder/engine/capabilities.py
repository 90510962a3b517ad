"""Which engine this is, and all in which engines differ."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from builder.catalog.choices import Store
from builder.host.loopback import is_loopback

FIRST_PODMAN_WITH_CDI_REQUESTS = (5, 4)
FIRST_DOCKER_WITH_CDI_FOR_GPUS = (29, 2)
FIRST_ROOTLESS_DOCKER_ON_THE_HOSTS_NETWORK = (29, 5)

CONTAINERD_STATUS = ["driver-type", "io.containerd.snapshotter.v1"]
# How the SDK's addresses begin for a socket and for a named pipe.
LOCAL_SOCKET = "http+docker://local"


@dataclass(frozen=True)
class Capabilities:
    product: Literal["Docker", "Podman"]
    version: str
    architecture: str
    store: Store
    kernel: str = ""
    runtimes: tuple[str, ...] = ()
    is_remote: bool = False
    is_rootless: bool = False
    is_desktop: bool = False
    is_snap: bool = False
    has_selinux: bool = False

    @classmethod
    def read(cls, version: Mapping[str, Any], info: Mapping[str, Any], base_url: str) -> "Capabilities":
        """Read the engine's answers to /version and /info."""
        is_podman = any(each.get("Name") == "Podman Engine" for each in version.get("Components") or ())
        # Each is written as "name=seccomp,profile=builtin".
        security = [option.split(",")[0] for option in info.get("SecurityOptions") or ()]
        return cls(
            product="Podman" if is_podman else "Docker",
            version=version.get("Version", ""),
            architecture=version.get("Arch", ""),
            store=_store(is_podman, info),
            kernel=info.get("KernelVersion", ""),
            runtimes=tuple(info.get("Runtimes") or ()),
            is_remote=not (base_url.startswith(LOCAL_SOCKET) or is_loopback(urlsplit(base_url).netloc)),
            is_rootless="name=rootless" in security,
            is_desktop="Docker Desktop" in info.get("OperatingSystem", ""),
            is_snap="/snap/" in info.get("DockerRootDir", ""),
            has_selinux="name=selinux" in security,
        )

    @property
    def is_podman(self) -> bool:
        return self.product == "Podman"

    @property
    def is_emulating(self) -> bool:
        """Whether it runs builder's images, which are for amd64, under emulation."""
        return self.architecture != "amd64"

    @property
    def can_use_cdi(self) -> bool:
        """Whether a request for GPUs through its API can be met from a CDI specification."""
        if self.is_podman:
            return self._release >= FIRST_PODMAN_WITH_CDI_REQUESTS
        return self._release >= FIRST_DOCKER_WITH_CDI_FOR_GPUS

    @property
    def why_no_gpu(self) -> str | None:
        """Say why it gives no container a GPU, whatever the host has. None where it may."""
        if self.is_desktop and "microsoft" not in self.kernel.lower():
            return "Docker Desktop has GPUs only on Windows with WSL 2"
        if self.is_podman and not self.can_use_cdi:
            return f"Podman {self.version} ignores builder's request for GPUs, which takes 5.4 or later"
        return None

    @property
    def exports_build_cache(self) -> bool:
        """Whether its BuildKit writes a cache to a registry. The classic store only puts one into the image."""
        return self.store == "containerd"

    @property
    def why_loopback_is_closed(self) -> str | None:
        """Say why its "host" network is not this host's. None where it should be."""
        if self.is_remote:
            return "A remote engine has a localhost of its own."
        if self.is_desktop:
            return "Docker Desktop builds in a virtual machine, which has a localhost of its own."
        if self.is_rootless and not self.is_podman and self._release < FIRST_ROOTLESS_DOCKER_ON_THE_HOSTS_NETWORK:
            return "Before Engine 29.5, rootless Docker keeps containers off this host's localhost."
        return None

    @property
    def _release(self) -> tuple[int, ...]:
        """The major and minor version. Distributions add to it, as in 20.10.24+dfsg1."""
        numbers = re.findall(r"\d+", self.version)
        return tuple(int(number) for number in numbers[:2])


def _store(is_podman: bool, info: Mapping[str, Any]) -> Store:
    if CONTAINERD_STATUS in (info.get("DriverStatus") or ()):
        return "containerd"
    return "podman" if is_podman else "classic"
