"""Has a framework do its work on one device, and judges the results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from builder.needs.frameworks.framework import Framework
from builder.probes.workload import BEGINS
from builder.suites.probing import ProbeDied, Prober
from builder.suites.verdicts import Failure, skip
from builder.suites.workload import TOLERANCE, jobs


@dataclass
class Performance:
    device: str
    started: dict[str, Any] | ProbeDied
    """What the framework told of itself, or why it did not start."""
    results: dict[str, dict[str, Any] | ProbeDied] = field(default_factory=dict)

    def judge(self, name: str) -> str:
        """Returns what was proved, or raises."""
        if isinstance(self.started, ProbeDied):
            skip(f"not tried: the framework does not start on the {self.device}")
        result = self.results[name]
        if isinstance(result, ProbeDied):
            raise result
        if "not_offered" in result:
            skip(result["not_offered"])
        if result["device"] != self.device:
            raise Failure("work-misplaced", f"it ran on {result['device'] or 'nothing'}, not on the {self.device}")
        error = jobs()[name].error_of(result["values"])
        if error > TOLERANCE:
            raise Failure("wrong-result", f"its result on the {self.device} is off by {error:.2g} of the right one")
        return f"ran on the {self.device}, with an error of {error:.0e}"


def perform(prober: Prober, framework: Framework, device: str, names: Sequence[str]) -> Performance:
    """In one process, since starting a framework is slow. If a job ends it, the rest get another."""
    performance, waiting = None, list(names)
    while not performance or waiting:
        inputs = [(name, jobs()[name].inputs) for name in waiting]
        answer = prober.attempt("workload", "perform", module=f"work_{framework.module}", device=device, jobs=inputs)
        if not answer.values:
            return Performance(device, ProbeDied(answer.ending, answer.log))
        started, *results = answer.values
        performance = performance or Performance(device, started)
        logs = iter(answer.log.split(BEGINS)[1:])
        for result in results:
            log = next(logs, "")
            performance.results[waiting.pop(0)] = ProbeDied(None, log) if "failed" in result else result
        if waiting:
            performance.results[waiting.pop(0)] = ProbeDied(answer.ending, next(logs, answer.log))
    return performance
