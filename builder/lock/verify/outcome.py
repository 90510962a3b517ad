from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Outcome:
    """What became of one pin. An unreachable server leaves it unknown, which is no pass."""

    kind: Literal["base", "apt", "conda", "wheel"]
    pin: str
    status: Literal["found", "missing", "unknown"]
    detail: str = ""
