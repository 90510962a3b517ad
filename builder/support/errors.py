"""Every error that ends a command. The command line catches them in one place."""


class BuilderError(Exception):
    """What happened, then lines that give the cause and the remedy."""

    exit_status: int

    def __init__(self, summary: str, *details: str) -> None:
        lines = [line for detail in details for line in detail.splitlines()]
        super().__init__("\n  ".join([summary, *lines]))


class StepFailed(BuilderError):
    """A check or a build step found something wrong."""

    exit_status = 1


class BadInput(BuilderError):
    """A name, an option or a file is wrong."""

    exit_status = 2


class Unavailable(BuilderError):
    """The machine has no engine, no network or no room."""

    exit_status = 3
