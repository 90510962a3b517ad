"""The one vocabulary of a failed build, a failed check, `doctor` and `explain`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from builder.support.tables import table_beside

Severity = Literal["error", "warning", "info"]
SEVERITIES = ("error", "warning", "info")
NAMES_IN_LOWER_CASE = ("apt", "cuDNN", "nvcc")


@dataclass(frozen=True)
class Cause:
    title: str
    fix: str
    avoid: str | None = None
    in_build: str | None = None
    """In place of `fix`, where a step of builder's own build has failed."""
    lacking: bool = False
    """Whether the machine lacks something, such as a network or room."""

    @property
    def sentence(self) -> str:
        """The title, with a capital and a full stop."""
        if self.title.startswith(NAMES_IN_LOWER_CASE):
            return f"{self.title}."
        return f"{self.title[0].upper()}{self.title[1:]}."


@cache
def causes() -> dict[str, Cause]:
    """Return the causes of causes.yaml by id. An earlier one is nearer the root."""
    found = {}
    for name, entry in table_beside(__file__).items():
        fields = {**entry, "lacking": "lacking" in entry}
        found[name] = Cause(**fields)
    return found


@dataclass(frozen=True)
class Finding:
    cause: str
    severity: Severity = "error"
    said: str | None = None
    """In place of the cause's title."""
    remedy: str | None = None
    """In place of the cause's fix."""
    likely: bool = False
    evidence: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        message = self.said or causes()[self.cause].sentence
        return f"Likely: {message}" if self.likely else message

    @property
    def fix(self) -> str:
        return self.remedy or causes()[self.cause].fix

    def as_json(self) -> dict[str, Any]:
        return {
            "cause": self.cause,
            "severity": self.severity,
            "message": self.message,
            "fix": self.fix,
            "likely": self.likely,
            "evidence": self.evidence,
            "avoid": causes()[self.cause].avoid,
        }


def root_first(findings: Iterable[Finding]) -> list[Finding]:
    """Return one finding for each cause: the gravest first, then the surest, then that nearest the root."""
    order = list(causes())

    def rank(finding: Finding) -> tuple[int, bool, int]:
        return SEVERITIES.index(finding.severity), finding.likely, order.index(finding.cause)

    by_cause: dict[str, Finding] = {}
    for finding in sorted(findings, key=rank):
        by_cause.setdefault(finding.cause, finding)
    return list(by_cause.values())
