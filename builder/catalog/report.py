"""The outcome of the checks. Weaker proof never stands for stronger."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from builder.gpus.cuda import Device
from builder.gpus.fit import Runs
from builder.gpus.package_fit import PackageCode
from builder.support.words import plural

Status = Literal["passed", "failed", "skipped"]
Strength = Literal["loads", "rehearsal", "execution"]
# What --require can ask for.
FEATURES = ("tensorrt", "jit", "all")
# In the detail of a check that fails only because --require or --require-gpu forbids skipping it.
REQUIRED_BUT = "is required, but"
# The cause of a check that is skipped because its probe ran out of time.
TIMED_OUT = "probe-timed-out"
# How the detail of `late` ends for a package of which it knows nothing.
UNSEEN = "opens at run time"
# The check of a GPU that the user names.
FIT = "fit"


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
class NamedFit:
    gpu: str | None
    driver: str | None
    runs: Runs
    reason: str


@dataclass(frozen=True)
class Report:
    image_id: str | None
    python: str
    frameworks: dict[str, str]
    driver: str | None
    gpus: tuple[Device, ...]
    checks: tuple[Check, ...]
    packages: dict[str, str] = field(default_factory=dict)
    """The version of every GPU package, the frameworks first."""
    fits: tuple[NamedFit, ...] = ()
    package_code: tuple[PackageCode, ...] | None = None
    """What lets other GPUs be judged later. It is no part of the JSON."""

    @property
    def unfinished(self) -> list[Check]:
        """The checks that ran out of time. They have found no fault, but the target has not passed them."""
        return [check for check in self.checks if check.cause == TIMED_OUT]

    @property
    def without_fits(self) -> "Report":
        """The report of the target alone. That it does not suit some GPU is no fault of it."""
        checks = tuple(check for check in self.checks if check.id.partition(":")[0] != FIT)
        return replace(self, checks=checks, fits=())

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
        data = asdict(replace(self, package_code=None))
        del data["package_code"]
        return {"format": 1, **data}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Report":
        gpus = tuple(Device(**each) for each in data["gpus"])
        checks = tuple(Check(**each) for each in data["checks"])
        # An earlier builder wrote neither key.
        packages = data.get("packages", {})
        fits = tuple(NamedFit(**each) for each in data.get("fits", []))
        return cls(data["image_id"], data["python"], data["frameworks"], data["driver"], gpus, checks, packages, fits)


def is_execution(check_id: str) -> bool:
    """Tell whether this check sums up one framework's work on the GPU, as `execution` and `execution@torch` do."""
    return check_id.partition("@")[0] == "execution"
