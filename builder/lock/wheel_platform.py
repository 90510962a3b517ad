"""The Python and the Linux that wheels are chosen for."""

from dataclasses import dataclass

from packaging.tags import Tag, compatible_tags, cpython_tags

from builder.catalog.lock import Lock
from builder.support.versions import release, series

# The manylinux levels that uv can target. It has none between 2.17 and 2.28.
GLIBC_MINORS = (17, 28, *range(31, 37))
# What three of the levels were called before they were named for their glibc.
LEGACY_NAMES = {17: "manylinux2014_x86_64", 12: "manylinux2010_x86_64", 5: "manylinux1_x86_64"}
OLDEST_GLIBC_MINOR = min(LEGACY_NAMES)


@dataclass(frozen=True)
class Platform:
    python: str
    glibc: str

    @classmethod
    def of(cls, lock: Lock) -> "Platform":
        return cls(series(lock.python.version), lock.stack.nvidia.glibc)

    @property
    def glibc_minor(self) -> int:
        """The latest level that uv can target and this glibc can run."""
        own_minor = release(self.glibc)[1]
        return max(minor for minor in GLIBC_MINORS if minor <= own_minor)

    @property
    def uv_name(self) -> str:
        return f"x86_64-manylinux_2_{self.glibc_minor}"

    def tags(self) -> list[Tag]:
        """Return the tags of the wheels that can be installed, the most preferred first."""
        python = release(self.python)[:2]
        major, minor = python
        interpreter = f"cp{major}{minor}"
        abi = f"{interpreter}m" if python < (3, 8) else interpreter
        systems = self._system_tags()
        return [*cpython_tags(python, [abi], systems), *compatible_tags(python, interpreter, systems)]

    def _system_tags(self) -> list[str]:
        tags = []
        for minor in reversed(range(OLDEST_GLIBC_MINOR, self.glibc_minor + 1)):
            tags.append(f"manylinux_2_{minor}_x86_64")
            if minor in LEGACY_NAMES:
                tags.append(LEGACY_NAMES[minor])
        # What PyTorch's own index calls its wheels.
        tags.append("linux_x86_64")
        return tags
