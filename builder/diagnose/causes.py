"""The one vocabulary of a failed build, a failed check, `doctor` and `explain`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from builder.support.tables import table_beside

Severity = Literal["error", "warning", "info"]
SEVERITIES = ("error", "warning", "info")


@dataclass(frozen=True)
class Cause:
    title: str
    fix: str
    avoid: str | None = None
    in_build: str | None = None
    lacking: bool = False

    @property
    def sentence(self) -> str:
        keeps_case = self.title.startswith(("apt", "cuDNN", "nvcc"))
        return f"{self.title if keeps_case else self.title[0].upper() + self.title[1:]}."


@cache
def causes() -> dict[str, Cause]:
    return {name: Cause(**entry | {"lacking": "lacking" in entry}) for name, entry in table_beside(__file__).items()}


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
        return "Likely: " * self.likely + (self.said or causes()[self.cause].sentence)

    @property
    def fix(self) -> str:
        return self.remedy or causes()[self.cause].fix

    def as_json(self) -> dict[str, Any]:
        keys = ("cause", "severity", "message", "fix", "likely", "evidence")
        return {key: getattr(self, key) for key in keys} | {"avoid": causes()[self.cause].avoid}


def root_first(findings: Iterable[Finding]) -> list[Finding]:
    """One for each cause: its gravest, and of those the first."""
    order = list(causes())
    ranked = sorted(findings, key=lambda each: (SEVERITIES.index(each.severity), each.likely, order.index(each.cause)))
    first: dict[str, Finding] = {}
    for finding in ranked:
        first.setdefault(finding.cause, finding)
    return list(first.values())
