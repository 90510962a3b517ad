"""From conda's package specifications to pip's. The image has pip's packages on conda-forge's Python."""

import re

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from builder.project.dependencies import Dependencies
from builder.support.errors import BadInput
from builder.support.tables import table_beside
from builder.support.versions import series

SPECIFICATION = re.compile(
    r"(?:[\w./:-]+::)?(?P<name>[\w.-]+)\s*(?P<version>(?:[<>=!~]*\s*[\w.*+!-]+\s*[,|]\s*)*[<>=!~]*\s*[\w.*+!-]+)?"
    r"(?:[=\s]\s*(?P<build>[\w.*+-]+))?(?:\[.*\])?"
)
ARCHIVE = r"\S*/([\w.-]+)-([^-/]+)-([^-/]+?)(?:\.tar\.bz2|\.conda)(?:#\w+)?"


def is_export(text: str) -> bool:
    return bool(re.search(r"^(@EXPLICIT|[\w.-]+=\d[\w.+!]*(=[\w.+]+)?)\s*$", text, re.MULTILINE))


def add_conda(line: str, where: str, found: Dependencies) -> None:
    line = re.sub(r"(^|\s)#.*|^@EXPLICIT", "", re.sub(ARCHIVE, r"\1=\2=\3", line)).strip().lower()
    if not line:
        return
    if not (parts := len(line) < 200 and SPECIFICATION.fullmatch(line)):
        raise BadInput(f"{line[:80]!r} is not a conda package", "Write it as `numpy=1.23.5`.", where=where)
    name, build, known = parts["name"], parts["build"] or "", table_beside(__file__)
    versions = _specifier(parts["version"] or "", is_whole=bool(build))
    if name == "python":
        found.python &= versions or ""
    elif name in known["cuda"] and (pinned := re.search(r"\d+\.\d+", parts["version"] or "")):
        found.cuda = series(pinned[0])
    elif name in known["system"]:
        found.system += known["system"][name].split()
        found.notes.append(f"conda's {name} comes from apt, unpinned.")
    elif re.fullmatch("|".join(known["provided"]), name) or (build and not re.search(r"py|cp3|\*|gpu|cuda", build)):
        found.notes.append(f"Left out conda's {name}: the image or its wheels bring what is needed of it.")
    else:
        if versions is None:
            found.notes.append(f"Unpinned {name}: pip has no way to say {parts['version']}.")
        if name == "pytorch" and (built_for := re.search(r"cuda(\d+\.\d)", build)):
            found.cuda = found.cuda or built_for[1]
        found.add(f"{known['renamed'].get(name, name)}{versions or ''}", where)
        if name in known["renamed"]:
            found.notes.append(f"conda's {name} is {known['renamed'][name]} on PyPI.")
        found.from_conda.update(each.name for each in found.requirements[-1:])


def _specifier(version: str, is_whole: bool) -> SpecifierSet | None:
    """conda's =1.7 is any 1.7.x, unless a build follows it."""
    parts = []
    for part in filter(None, version.replace(" ", "").split(",")):
        operator, number = re.split(r"(?=[^<>=!~])", part + " ", maxsplit=1)
        is_open = "*" in number or (operator in ("", "=") and not is_whole)
        number, operator = number.strip().rstrip(".*"), "==" if operator in ("", "=") else operator
        parts += [f"{operator}{number}{'.*' * (is_open and operator in ('==', '!='))}"] * bool(number)
    try:
        return None if "|" in version else SpecifierSet(",".join(parts))
    except InvalidSpecifier:
        return None
