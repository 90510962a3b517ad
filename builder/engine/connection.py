"""The engine, as the rest of builder sees it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import docker

from builder.catalog.choices import Backend
from builder.engine import container, jit_cache, route
from builder.engine.api import Api, open_api
from builder.engine.bases import Bases
from builder.engine.build import build_image
from builder.engine.capabilities import Capabilities
from builder.engine.client import LocalImage, local_image, tag_image
from builder.engine.container import Container
from builder.engine.launch import Client
from builder.engine.pull import pull
from builder.engine.push import push
from builder.engine.steps import BuildRequest
from builder.engine.storage import Storage
from builder.gpus.selection import Selection
from builder.host.network import NetworkSettings
from builder.support.progress import Progress


class Engine:
    """Docker or Podman. Nothing outside this package gets the SDK's client."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self.storage = Storage(api)

    @property
    def capabilities(self) -> Capabilities:
        return self._api.capabilities

    def image(self, reference: str) -> LocalImage | None:
        """Return the image with this tag or id, or None if the engine does not have it."""
        return local_image(self._api, reference)

    def tag(self, image_id: str, tag: str) -> None:
        tag_image(self._api, image_id, tag)

    def untag(self, tag: str) -> None:
        """Remove a tag, and the image with its last one. Nothing happens if the engine refuses."""
        with suppress(docker.errors.APIError):
            self._api.remove_image(tag)

    def pull(self, reference: str, on_line: Callable[[str], None]) -> None:
        pull(self._api, reference, on_line)

    def push(self, reference: str, on_line: Callable[[str], None]) -> str:
        """Push one tag, and return its manifest's digest."""
        return push(self._api, reference, on_line)

    def save(self, image_id: str, path: Path) -> None:
        """Write the image to a file, as `docker save` does."""
        with path.open("wb") as file:
            file.writelines(self._api.get_image(image_id))

    def bases(self, network: NetworkSettings, progress: Progress, may_pull: bool) -> Bases:
        return Bases(self._api, network, progress, may_pull)

    def check_network(self, name: str) -> None:
        """Raise unless a build can run on the engine's network of this name."""
        route.check_exists(self._api, name)

    def needs_host_network(self, debian_image: str, network: NetworkSettings) -> bool:
        """Return whether a build reaches more servers from the host's network than from the default one."""
        return route.needs_host_network(self._api, debian_image, network)

    def build(self, request: BuildRequest, backend: Backend | None, progress: Progress) -> str:
        """Build an image with no tag, and return its id."""
        return build_image(self._api, request, backend, progress)

    def start(
        self,
        image: str,
        *,
        gpus: Selection | None = None,
        environment: Mapping[str, str] | None = None,
        scratch: str | None = None,
        binds: Sequence[str] = (),
        platform: str | None = None,
    ) -> AbstractContextManager[Container]:
        """Start an idle container with no network, which is removed at the end of the block."""
        return container.start(
            self._api, image, gpus=gpus, environment=environment, scratch=scratch, binds=binds, platform=platform
        )

    def jit_volume(self) -> str:
        """Make the volume for what the driver compiles, and return it as a bind."""
        return jit_cache.volume(self._api)

    def client(self, image: str | None) -> Client:
        """Return the program that starts this image for the user."""
        return Client.of(self._api, image)


@contextmanager
def connect() -> Iterator[Engine]:
    """Connect to the engine. Whatever goes wrong with it within the block becomes one clear error."""
    with open_api() as api:
        yield Engine(api)
