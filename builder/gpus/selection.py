"""Which GPUs to use, written as for `docker run --gpus`."""

import re
from dataclasses import dataclass

from builder.support.errors import BadInput

COUNT = re.compile(r"(?:count=)?([1-9]\d{0,2})", re.ASCII)
# An index, a MIG instance such as 0:1, or a UUID.
DEVICE = re.compile(r"\d{1,3}(:\d)?|(GPU|MIG)-[\w/-]{1,80}", re.ASCII)


@dataclass(frozen=True)
class Selection:
    """All of them, unless it gives a count or names devices."""

    count: int | None = None
    devices: tuple[str, ...] = ()

    @property
    def named(self) -> tuple[str, ...]:
        """The devices, with a count written out as indexes. Empty for all of them."""
        if self.devices:
            return self.devices
        if self.count:
            return tuple(str(index) for index in range(self.count))
        return ()

    def __str__(self) -> str:
        if self.devices:
            # Docker reads the value as CSV.
            return f'"device={",".join(self.devices)}"'
        return str(self.count) if self.count else "all"


def parse_selection(text: str) -> Selection:
    """Read the value of `--gpus`."""
    value = text.strip().strip("'\"")
    if value.lower() == "all":
        return Selection()
    if count := COUNT.fullmatch(value):
        return Selection(count=int(count[1]))
    devices = tuple(device.strip() for device in value.removeprefix("device=").split(","))
    if not all(DEVICE.fullmatch(device) for device in devices):
        remedy = "Write `all`, a count such as `2`, or devices such as `device=0,1` or `device=GPU-3a23c669`."
        raise BadInput(f"{text[:60]!r} selects no GPUs", remedy)
    return Selection(devices=devices)
