"""Reads the events that the engine streams while it pulls, pushes or builds."""

from collections.abc import Mapping
from typing import Any

Event = Mapping[str, Any]


def error_in(event: Event) -> str | None:
    """Return the engine's message if this event reports a failure."""
    message: str | None = event.get("error") or event.get("errorDetail", {}).get("message")
    return message


def describe(event: Event) -> str:
    """Return a pull's or a push's event as one line for the log."""
    return " ".join(event[key] for key in ("id", "status", "progress") if event.get(key))
