"""The place of a build cache in a registry, as --cache-from and --cache-to name it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from builder.host.repository import REPOSITORY
from builder.support.errors import BadInput

LONGEST = 500
REFERENCE = rf"(?P<repository>{REPOSITORY})(?::(?P<tag>\w[\w.-]{{0,127}}))?"
SETTING = r"(?!type=)[a-z.-]+=[\w.-]+"


@dataclass(frozen=True)
class CacheAddress:
    repository: str
    tag: str | None = None
    settings: tuple[str, ...] = ()
    """BuildKit's own, such as mode=min."""

    @classmethod
    def parse(cls, text: str) -> "CacheAddress":
        """Read a reference by itself, or buildx's `type=registry,ref=...`."""
        parts = text.split(",") if "=" in text else ["type=registry", f"ref={text}"]
        references = [part.removeprefix("ref=") for part in parts if part.startswith("ref=")]
        settings = tuple(part for part in parts if part != "type=registry" and not part.startswith("ref="))
        named = re.fullmatch(REFERENCE, references[0]) if len(references) == 1 and len(text) <= LONGEST else None
        if not named or "type=registry" not in parts or not all(re.fullmatch(SETTING, each) for each in settings):
            # The text is not quoted, since that of another kind of cache may hold a key.
            fix = "Write it in lower case, as `ghcr.io/team/cache` or `type=registry,ref=ghcr.io/team/cache:main`."
            raise BadInput("--cache-from and --cache-to take a repository in a registry", fix)
        return cls(named["repository"], named["tag"], settings)

    @property
    def reference(self) -> str:
        return f"{self.repository}:{self.tag}"

    def with_tags(self, tags: Sequence[str]) -> list["CacheAddress"]:
        """Return it with each of these tags, unless it has its own."""
        return [self] if self.tag else [replace(self, tag=tag) for tag in dict.fromkeys(tags)]

    def for_buildx(self, *defaults: str) -> str:
        """Of a setting that is given twice, buildx takes the last."""
        return ",".join(["type=registry", f"ref={self.reference}", *defaults, *self.settings])
