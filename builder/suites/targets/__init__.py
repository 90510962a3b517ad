"""Where the probes run: in a container of an image, or on this machine. All else is the same for both."""

from builder.suites.targets.image import InImage
from builder.suites.targets.machine import OnThisMachine
from builder.suites.targets.target import CheckTarget, NoGpu, ProbeSite

__all__ = ["CheckTarget", "InImage", "NoGpu", "OnThisMachine", "ProbeSite"]
