"""A GPU and a driver that a user asks about, and need not have."""

from collections.abc import Sequence
from dataclasses import dataclass

from builder.gpus.cards import Capability, gpu_named_by_user


@dataclass(frozen=True)
class NamedMachine:
    gpu: str | None
    """As the user wrote it."""
    driver: str | None

    @property
    def capability(self) -> Capability | None:
        return gpu_named_by_user(self.gpu) if self.gpu else None

    def __str__(self) -> str:
        if not self.gpu:
            return f"driver {self.driver}"
        return f"{self.gpu} with driver {self.driver}" if self.driver else self.gpu


def named_machines(gpus: Sequence[str], driver: str | None) -> tuple[NamedMachine, ...]:
    """Return one for each GPU, or one for a driver alone."""
    names = dict.fromkeys(" ".join(name.split()) for name in gpus)
    if driver and not names:
        return (NamedMachine(None, driver),)
    return tuple(NamedMachine(name, driver) for name in names)
