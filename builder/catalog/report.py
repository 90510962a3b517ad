"""The outcome of the checks. Weaker proof never stands for stronger."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, Literal

from builder.gpus.cuda import Device

Status = Literal["passed", "failed", "skipped"]
Strength = Literal["loads", "rehearsal", "execution"]
# What --require can ask for.
FEATURES = ("tensorrt", "jit", "all")


@dataclass(frozen=True)
class Check:
    id: str
    status: Status
    detail: str
    proof: Strength
    cause: str | None = None
    warning: bool = False
    """Skipped because something optional is lacking."""

    @property
    def result(self) -> str:
        return "warning" if self.warning else self.status


@dataclass(frozen=True)
class Report:
    image_id: str | None
    python: str
    frameworks: dict[str, str]
    driver: str | None
    gpus: tuple[Device, ...]
    checks: tuple[Check, ...]

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if check.status == "failed"]

    @property
    def tally(self) -> str:
        counts = Counter(check.result for check in self.checks)
        warnings = [f"{counts['warning']} warning{'s' * (counts['warning'] > 1)}"] * bool(counts["warning"])
        return ", ".join([*(f"{counts[status]} {status}" for status in ("passed", "failed", "skipped")), *warnings])

    def as_json(self) -> dict[str, Any]:
        return {"format": 1, **asdict(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Report":
        gpus, checks = tuple(Device(**each) for each in data["gpus"]), tuple(Check(**each) for each in data["checks"])
        return cls(data["image_id"], data["python"], data["frameworks"], data["driver"], gpus, checks)
