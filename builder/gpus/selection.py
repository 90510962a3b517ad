"""Which GPUs to use, written as for `docker run --gpus`."""

import re
from dataclasses import dataclass

from builder.support.errors import BadInput

DEVICE = r"\d{1,3}(:\d)?|(GPU|MIG)-[\w/-]{1,80}"


@dataclass(frozen=True)
class Selection:
    """All of them, unless it gives a count or names devices."""

    count: int | None = None
    devices: tuple[str, ...] = ()

    @property
    def named(self) -> tuple[str, ...]:
        """The devices, with a count written out as indexes. Empty for all of them."""
        return self.devices or tuple(map(str, range(self.count or 0)))

    def __str__(self) -> str:
        if self.devices:
            # Docker reads the value as CSV.
            return f'"device={",".join(self.devices)}"'
        return str(self.count or "all")


def parse_selection(text: str) -> Selection:
    value = text.strip().strip("'\"")
    if value.lower() == "all":
        return Selection()
    if count := re.fullmatch(r"(?:count=)?([1-9]\d{0,2})", value, re.ASCII):
        return Selection(count=int(count[1]))
    devices = tuple(each.strip() for each in value.removeprefix("device=").split(","))
    if not all(re.fullmatch(DEVICE, each, re.ASCII) for each in devices):
        remedy = "Write `all`, a count such as `2`, or devices such as `device=0,1` or `device=GPU-3a23c669`."
        raise BadInput(f"{text[:60]!r} selects no GPUs", remedy)
    return Selection(devices=devices)
