"""Has a framework do its work on one device, and judges the results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from builder.needs.frameworks.framework import Framework
from builder.probes.workload import BEGINS
from builder.suites.backend import TimedOut
from builder.suites.probing import Answer, ProbeDied, Prober
from builder.suites.verdicts import Failure, skip
from builder.suites.workload import TOLERANCE, jobs

# What builder.probes.workload answers for one computation, or why it gave no result.
Outcome = dict[str, Any] | ProbeDied | TimedOut


@dataclass
class Performance:
    device: str
    """Either "CPU" or "GPU"."""
    started: dict[str, Any] | ProbeDied | TimedOut
    """What the framework told of itself, or why it did not start."""
    results: dict[str, Outcome] = field(default_factory=dict)

    def judge(self, name: str) -> str:
        """Return what one computation proved. Fail or skip the check if it proved nothing."""
        if isinstance(self.started, Exception):
            skip(f"not tried: the framework did not start on the {self.device}")
        result = self.results[name]
        if isinstance(result, Exception):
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
    """Run the computations in one process, since starting a framework is slow. If one ends it, the rest get another."""
    results: dict[str, Outcome] = {}
    waiting = list(names)
    while True:
        inputs = [(name, jobs()[name].inputs) for name in waiting]
        answer = prober.attempt("workload", "perform", module=f"work_{framework.module}", device=device, jobs=inputs)
        if not answer.values:
            return Performance(device, started=answer.death())
        results |= _outcomes_in(answer, waiting)
        waiting = [name for name in waiting if name not in results]
        if not waiting:
            return Performance(device, started=answer.values[0], results=results)


def _outcomes_in(answer: Answer, names: list[str]) -> dict[str, Outcome]:
    """Return the outcome of each computation that one process got to, that which ended it included."""
    # The first value, and the first part of the log, are of the framework's start.
    results = answer.values[1:]
    logs = dict(zip(names, answer.log.split(BEGINS)[1:], strict=False))
    outcomes: dict[str, Outcome] = {}
    for name, result in zip(names, results, strict=False):
        if "failed" in result:
            outcomes[name] = ProbeDied(None, logs.get(name, ""))
        else:
            outcomes[name] = result
    if len(results) < len(names):
        fatal = names[len(results)]
        outcomes[fatal] = answer.death(logs.get(fatal))
    return outcomes
