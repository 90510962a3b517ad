"""What the name of a library that did not load says of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from builder.probes.nvidia_libraries import CUDA, NPP, product_of, stem_of, with_nvidias_spelling
from builder.support.tables import table_beside

VERSION_OF_A_SHARED_OBJECT = r"\.(\d[\d.]{0,30}?)(?:\.dylib)?$"
# From here on, the number in a DLL's name is a major and a minor, run together.
LOWEST_NUMBER_WITH_A_MINOR = 50


@dataclass(frozen=True)
class Unloaded:
    name: str
    """In lower case, as the rules find it."""
    lines: Sequence[str]

    @property
    def stem(self) -> str:
        return stem_of(self.name)

    @property
    def is_dll(self) -> bool:
        return self.name.endswith(".dll")

    @property
    def is_part_of_another(self) -> bool:
        """Whether another library loads it, as libcudnn does libcudnn_ops."""
        return "_" in self.stem

    @property
    def version(self) -> str | None:
        """The version that its name would have on Linux."""
        if self.is_dll:
            return _version_of_dll(self.name)
        found = re.search(VERSION_OF_A_SHARED_OBJECT, self.name)
        return found[1] if found else None

    @property
    def major(self) -> str | None:
        return self.version.partition(".")[0] if self.version else None

    @property
    def soname(self) -> str:
        """Its name on Linux."""
        unversioned = f"lib{self.stem}.so"
        return f"{unversioned}.{self.version}" if self.version else unversioned

    @property
    def cuda(self) -> str | None:
        """The releases of CUDA that have it, such as "10.1", "12.x" or "10.1 or 10.2"."""
        if not self.version:
            return None
        exceptions: dict[str, str] = table_beside(__file__).get(self.stem, {})
        if self.version in exceptions:
            return exceptions[self.version]
        if product_of(self.name) not in (CUDA, NPP):
            return None
        return self.version if "." in self.version else f"{self.version}.x"

    def __str__(self) -> str:
        return with_nvidias_spelling(self.name)


def _version_of_dll(name: str) -> str | None:
    """Return 10.1 for cudart64_101.dll, 10 for cublas64_10.dll, and 9.0 for cudart64_90.dll."""
    found = re.search(r"_(\d+)", name)
    if not found:
        return None
    digits = found[1]
    if int(digits) < LOWEST_NUMBER_WITH_A_MINOR:
        return digits
    return f"{digits[:-1]}.{digits[-1]}"
