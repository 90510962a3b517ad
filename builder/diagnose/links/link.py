"""One link of the chain."""

from dataclasses import dataclass

from builder.diagnose.causes import SEVERITIES, Finding


@dataclass(frozen=True)
class Link:
    name: str
    detail: str
    findings: tuple[Finding, ...] = ()
    checked: bool = True

    @property
    def status(self) -> str:
        gravest = min((finding.severity for finding in self.findings), key=SEVERITIES.index, default="info")
        return {"error": "broken", "warning": "warning", "info": "fine" if self.checked else "unchecked"}[gravest]
