"""Puts base images on the engine before a build, so that the build itself never pulls."""

from dataclasses import dataclass

from builder.catalog.stack import DEBIAN_IMAGE
from builder.engine.api import Api
from builder.engine.bootstrap import bootstrap
from builder.engine.client import local_image
from builder.engine.pull import ImageUnavailable, pull
from builder.host import registry
from builder.host.network import NetworkSettings
from builder.support.progress import Progress

BOOTSTRAPPED_DEBIAN = "builder-debian:12"


@dataclass(frozen=True)
class Bases:
    """Each method returns the name under which the engine has the base."""

    api: Api
    network: NetworkSettings
    progress: Progress
    may_pull: bool

    def get(self, name: str) -> str:
        """Find an image of Docker Hub's on the engine, or else pull it."""
        reference = self._mirrored(name)
        if present := self._first_present(reference, name):
            return present
        if not self.may_pull:
            raise ImageUnavailable(
                f"{reference} is not on this engine, and --no-pull is set",
                "Pull it, or use `--flavor portable`.",
            )
        title = f"Pull {reference}"
        with self.progress.step(title):
            try:
                pull(self.api, reference, self.progress.line)
            except ImageUnavailable as unavailable:
                self.progress.line(str(unavailable))
                self.progress.end(title, "absent")
                raise
        return reference

    def debian(self) -> str:
        """Find or pull Debian, or else make it from its packages."""
        if present := self._first_present(self._mirrored(DEBIAN_IMAGE), DEBIAN_IMAGE, BOOTSTRAPPED_DEBIAN):
            return present
        try:
            return self.get(DEBIAN_IMAGE)
        except ImageUnavailable as unavailable:
            self.progress.note(f"{unavailable.summary}; making the base from Debian's signed packages.")
        with self.progress.step("Bootstrap Debian 12"):
            bootstrap(self.api, BOOTSTRAPPED_DEBIAN, self.network, self.progress.line)
        return BOOTSTRAPPED_DEBIAN

    def _mirrored(self, name: str) -> str:
        mirror = self.network.registry_mirror
        return registry.at(mirror, name) if mirror else name

    def _first_present(self, *references: str) -> str | None:
        for reference in references:
            image = local_image(self.api, reference)
            if image and image.architecture == "amd64":
                return reference
        return None
