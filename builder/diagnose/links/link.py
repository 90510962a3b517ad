"""One link of the chain."""

from dataclasses import dataclass

from builder.diagnose.causes import Finding


@dataclass(frozen=True)
class Link:
    name: str
    detail: str
    findings: tuple[Finding, ...] = ()
    checked: bool = True

    @property
    def status(self) -> str:
        severities = {finding.severity for finding in self.findings}
        if "error" in severities:
            return "broken"
        if "warning" in severities:
            return "warning"
        return "fine" if self.checked else "unchecked"
