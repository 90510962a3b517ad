"""The verdict on one pin."""

from dataclasses import dataclass
from typing import Literal

PinKind = Literal["base", "apt", "conda", "wheel"]


@dataclass(frozen=True)
class Outcome:
    """What became of one pin. An unreachable server leaves it unknown, which is no pass."""

    kind: PinKind
    pin: str
    status: Literal["found", "missing", "unknown"]
    detail: str = ""
