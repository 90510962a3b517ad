"""The outcome of the checks. Weaker proof never stands for stronger."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Status = Literal["passed", "failed", "skipped"]
Proof = Literal["loads", "rehearsal", "execution"]


@dataclass(frozen=True)
class Check:
    id: str
    status: Status
    detail: str
    proof: Proof


@dataclass(frozen=True)
class Report:
    image_id: str
    checks: tuple[Check, ...]

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if check.status == "failed"]

    def as_json(self) -> dict[str, Any]:
        return {"format": 1, "image_id": self.image_id, "checks": [asdict(check) for check in self.checks]}
