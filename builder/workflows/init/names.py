"""Mends the names of packages that a project lists by their modules' names."""

from packaging.specifiers import SpecifierSet

from builder.project.dependencies import Dependencies
from builder.support.tables import table_beside

PLACEHOLDERS_VERSION = "==0.0"


def mend_names(found: Dependencies) -> None:
    """Give each package that is listed by its module's name the one that it has on PyPI."""
    misnamed = table_beside(__file__, "packages")["misnamed"]
    for line in found.requirements:
        if line.name in misnamed and not line.url:
            found.notes.append(f"Took {misnamed[line.name]} for {line}, which on PyPI is a placeholder or nothing.")
            line.name = misnamed[line.name]
            if str(line.specifier).startswith(PLACEHOLDERS_VERSION):
                line.specifier = SpecifierSet()
