"""The outcome of the checks. Weaker proof never stands for stronger."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, Literal

from builder.gpus.cuda import Device
from builder.support.words import plural

Status = Literal["passed", "failed", "skipped"]
Strength = Literal["loads", "rehearsal", "execution"]
# What --require can ask for.
FEATURES = ("tensorrt", "jit", "all")
# In the detail of a check that fails only because --require or --require-gpu forbids skipping it.
REQUIRED_BUT = "is required, but"


@dataclass(frozen=True)
class Check:
    id: str
    status: Status
    detail: str
    proof: Strength
    cause: str | None = None
    warning: bool = False
    """Whether it was skipped because something optional is missing."""

    @property
    def result(self) -> str:
        return "warning" if self.warning else self.status

    def __str__(self) -> str:
        return f"{self.id}: {self.detail}"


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
    def failed_on_a_gpu(self) -> list[Check]:
        """The failures of work that was really tried on a GPU."""
        executions = [check for check in self.failed if check.proof == "execution"]
        # The later lines quote a log, which may say anything.
        return [check for check in executions if REQUIRED_BUT not in check.detail.partition("\n")[0]]

    @property
    def passed_on_a_gpu(self) -> bool:
        """Whether every framework has done its work on a GPU."""
        statuses = {check.status for check in self.checks if is_execution(check.id)}
        return statuses == {"passed"} and not self.failed_on_a_gpu

    @property
    def tally(self) -> str:
        counts = Counter(check.result for check in self.checks)
        parts = [f"{counts[status]} {status}" for status in ("passed", "failed", "skipped")]
        if counts["warning"]:
            parts.append(plural(counts["warning"], "warning"))
        return ", ".join(parts)

    def as_json(self) -> dict[str, Any]:
        return {"format": 1, **asdict(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Report":
        gpus = tuple(Device(**each) for each in data["gpus"])
        checks = tuple(Check(**each) for each in data["checks"])
        return cls(data["image_id"], data["python"], data["frameworks"], data["driver"], gpus, checks)


def is_execution(check_id: str) -> bool:
    """Tell whether this check sums up one framework's work on the GPU, as `execution` and `execution@torch` do."""
    return check_id.partition("@")[0] == "execution"
