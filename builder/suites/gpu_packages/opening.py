"""Has the probe take the packages' steps, and keeps how each one went."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from builder.needs.binaries import major_of
from builder.needs.frameworks import FRAMEWORKS
from builder.probes.nvidia_libraries import stem_of
from builder.suites.backend import TimedOut
from builder.suites.gpu_packages.plan import Purpose, Step
from builder.suites.probing import ProbeDied, Prober


@dataclass(frozen=True)
class Outcome:
    """It has a `path`, an `error`, or a `death` with its `log`."""

    step: Step
    path: str | None = None
    soname: str | None = None
    version: str | None = None
    built_for: str | None = None
    error: str | None = None
    death: str | None = None
    log: str = ""

    @property
    def is_in_disguise(self) -> bool:
        """Whether it is another version, under the name that was asked for."""
        wanted = major_of(self.step.name)
        if not wanted or not self.soname or self.step.front:
            return False
        return (stem_of(self.soname), major_of(self.soname)) != (stem_of(self.step.name), wanted)

    @property
    def has_loaded(self) -> bool:
        return bool(self.path) and not self.is_in_disguise


@dataclass(frozen=True)
class Opened:
    outcomes: tuple[Outcome, ...]
    import_error: str | None
    """None also where nothing called for an import."""

    def of(self, *purposes: Purpose) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.step.purpose in purposes]

    def version_of(self, stem: str) -> str | None:
        loaded = [each for each in self.outcomes if each.has_loaded and stem_of(each.step.name) == stem]
        return next((each.version for each in loaded if each.version), None)


@dataclass(frozen=True)
class NotTried:
    reason: str


Opening = Opened | NotTried | ProbeDied | TimedOut


def open_packages(prober: Prober, frameworks: Sequence[str], plans: Sequence[Mapping[str, Any]]) -> list[Opening]:
    """Take the plans in one process, which imports these frameworks first. If one hangs it, the rest get another."""
    modules = [FRAMEWORKS[key].module for key in frameworks]
    openings: list[Opening] = []
    while waiting := plans[len(openings) :]:
        answer = prober.attempt("open_packages", "open_all", frameworks=modules, plans=waiting)
        if not answer.values:
            titles = " and ".join(FRAMEWORKS[key].title for key in frameworks)
            is_frameworks_fault = frameworks and not answer.timed_out
            why = NotTried(f"{titles} does not import") if is_frameworks_fault else answer.death()
            return openings + [why] * len(waiting)
        openings += map(_opened, waiting, answer.values[1:])
        if len(openings) < len(plans):
            openings.append(answer.death())
    return openings


def _opened(plan: Mapping[str, Any], answer: Mapping[str, Any]) -> Opened:
    pairs = zip(plan["steps"], answer["results"], strict=True)
    return Opened(tuple(Outcome(Step(**step), **result) for step, result in pairs), answer["import_error"])
