"""Counts as they are written in a sentence."""


def plural(count: int, noun: str) -> str:
    """Return "1 warning" or "2 warnings"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
