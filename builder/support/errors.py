"""Every error that ends a command. The command line catches them in one place."""

from collections.abc import Sequence
from pathlib import Path


class BuilderError(Exception):
    """What happened, where, why, and what to do about it."""

    exit_status: int
    code: str
    """For programs: a cause of diagnose/causes.yaml where one fits, or else a code that docs/commands.md lists."""

    def __init__(
        self,
        summary: str,
        fix: str | None = None,
        *,
        where: str | Path | None = None,
        details: Sequence[str] = (),
        code: str | None = None,
    ) -> None:
        super().__init__(summary)
        self.summary = summary
        self.fix = fix
        self.where = str(where) if where else None
        self.details = [line for detail in details for line in detail.splitlines()]
        self.log: Path | None = None
        """The full log, which the workflow that opened it fills in."""
        if code:
            self.code = code

    @property
    def explanation(self) -> list[str]:
        """The lines that follow the summary: the place, the details and the fix."""
        lines = []
        if self.where:
            lines.append(self.where)
        lines += self.details
        if self.fix:
            lines += self.fix.splitlines()
        return lines

    def __str__(self) -> str:
        return "\n  ".join([self.summary, *self.explanation])


class StepFailed(BuilderError):
    """A check or a build step found something wrong."""

    exit_status = 1
    code = "step-failed"


class BadInput(BuilderError):
    """A name, an option or a file is wrong."""

    exit_status = 2
    code = "bad-input"


class Unavailable(BuilderError):
    """The machine has no engine, no network or no room."""

    exit_status = 3
    code = "unavailable"
