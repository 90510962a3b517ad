"""The same work proves the framework on the CPU and the image on a GPU."""

from builder.frameworks.framework import Framework
from builder.suites.probing import Prober

# Relative. Single precision stays far below it, and a wrong algorithm far above.
TOLERANCE = 1e-3


def assert_computes(prober: Prober, framework: Framework, device: str) -> tuple[str, list[str]]:
    """Returns the framework's version and the names of the work done."""
    answer = prober.ask(framework.probe, "compute", device=device).value
    for name, work in answer["work"].items():
        assert work["device"] == device, f"{name} ran on the {work['device']}, not the {device}"
        assert work["error"] < TOLERANCE, f"{name} on the {device} is off by a factor of {work['error']:.2g}"
    return answer["version"], list(answer["work"])
