"""An Engine that holds its images in a dict, for testing the order and the decisions of workflows."""

import hashlib
import re
from dataclasses import dataclass, field
from types import SimpleNamespace

from builder.catalog.report import Check, Report
from builder.engine.capabilities import Capabilities
from builder.engine.client import LocalImage
from builder.engine.launch import Client
from builder.engine.pull import ImageAbsent
from builder.support.errors import StepFailed

LOADS = Check("framework", "passed", "it computes", "loads")
NO_GPU = Check("execution", "skipped", "not run on a GPU", "execution")


def image_of(text, labels=None):
    return LocalImage(f"sha256:{hashlib.sha256(text.encode()).hexdigest()}", 2 * 10**9, "amd64", labels or {}, (), ())


@dataclass
class FakeEngine:
    capabilities: Capabilities = field(default_factory=lambda: Capabilities("Docker", "28.0", "amd64", "classic"))
    images: dict = field(default_factory=lambda: {"debian": image_of("debian")})
    """By tag and by id."""
    registry: dict = field(default_factory=dict)
    checks: tuple = (LOADS, NO_GPU)
    """What the suites will find."""
    breaks_at: str | None = None
    """A build fails if its Dockerfile has this text."""
    builds: int = 0
    checked: int = 0

    def __post_init__(self):
        self.storage = SimpleNamespace(release_removed_images=lambda: None)

    def image(self, reference):
        return self.images.get(reference)

    def tag(self, image_id, tag):
        self.images[tag] = self.images[image_id]

    def untag(self, tag):
        self.images.pop(tag, None)

    def bases(self, network, progress, may_pull):
        return SimpleNamespace(debian=lambda: "debian")

    def needs_host_network(self, debian_image, network):
        return False

    def build(self, request, backend, progress):
        self.builds += 1
        dockerfile = request.context["Dockerfile"]
        if self.breaks_at and self.breaks_at in dockerfile:
            raise StepFailed("this build step failed")
        labels = dict(re.findall(r'(builder\.[\w.]+)="([^"]*)"', dockerfile))
        image = image_of(str(request.context) + self.images["debian"].id, labels)
        self.images[image.id] = image
        return image.id

    def push(self, reference, on_line):
        self.registry[reference] = self.images[reference]
        return f"sha256:{'d' * 64}"

    def pull(self, reference, on_line):
        if reference not in self.registry:
            raise ImageAbsent("no such tag")
        image = self.registry[reference]
        self.images |= {reference: image, image.id: image}

    def client(self, image):
        return Client()

    def run_suites(self, target, options, on_check=None):
        self.checked += 1
        return Report(target.image.id, "python", {}, None, (), self.checks)
