"""Where the probes run: in a container of an image, in a .sif, or on this machine. All else is the same."""

from builder.suites.targets.image import InImage
from builder.suites.targets.machine import OnThisMachine
from builder.suites.targets.sif import InSif
from builder.suites.targets.target import CheckTarget, NoGpu, ProbeSite

__all__ = ["CheckTarget", "InImage", "InSif", "NoGpu", "OnThisMachine", "ProbeSite"]
