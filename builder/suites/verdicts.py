"""How a check ends, other than by passing."""

from typing import NoReturn

import pytest


class Failure(AssertionError):
    """A check found something wrong. The `cause` is one of builder/diagnose/causes.yaml."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class OptionalMissing(pytest.skip.Exception):  # type: ignore[name-defined,misc]
    """Something optional is missing: a warning, unless the user requires that feature."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


def skip(reason: str) -> NoReturn:
    """End a check for which proof is missing, which says nothing against the image."""
    pytest.skip(reason)
