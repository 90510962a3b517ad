"""A package whose code is in the project's folder, and which no index may supply."""

from builder.project.source_build import SourceBuild
from builder.support.fields import Frozen, Word

UNKNOWN_VERSION = "0"


class LocalPackage(Frozen):
    name: Word
    version: Word = UNKNOWN_VERSION
    path: str
    """Its folder or its wheel, from the project's folder and with forward slashes."""
    import_from: tuple[str, ...] = ()
    """The folders that hold its modules, from the project's folder too. A wheel has none."""
    entry_points: dict[str, dict[str, str]] = {}  # noqa: RUF012
    """By group and name, as in {"console_scripts": {"train": "paper.cli:main"}}."""
    build: SourceBuild | None = None
    """Only for one that is compiled."""
