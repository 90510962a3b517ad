"""requirements.txt, as pip reads it and as `pip freeze` and `conda list --export` write it."""

import re
from collections.abc import Iterator
from pathlib import Path

from builder.project.conda import COMMENT, add_conda, is_export
from builder.project.dependencies import ADDRESS, Dependencies
from builder.support.errors import BadInput
from builder.support.files import read_text

MAX_FILES = 100
OPTION = re.compile(r"(?P<name>--[a-z-]+|-[a-z])[\s=]*(?P<value>.*)", re.IGNORECASE)
BEFORE_AN_OPTION = r"\s+(?=--?[a-z])"
# Debian's pip lists the first by mistake. The others are the installer itself, or are only for Windows or macOS.
NOT_FOR_AN_IMAGE = r"(pkg[-_]resources|pip|pywin32|pypiwin32|pywinpty|wincertstore|appnope)(?![\w.-])(?!.*;)"
LOCAL_PATH = r"\.|/|file:|[\w.-]+[/\\]|[\w.+-]+\.(whl|tar\.gz|zip)$"
AROUND_A_PATH = r"^file:(//)?|\[.*\]$"
GIT_PROTOCOL = r"^git(\+git)?://"
ADDRESS_LINE = rf"(?P<address>{ADDRESS})\s*(?P<marker>(;.*)?)"
NAME_IN_EGG = r"[#&]egg=(?P<name>[\w.\[\],-]+)"
NAME_IN_WHEEL = r"/(?P<name>[\w.]+)-\d[^/]*\.whl"


def read_requirements(path: Path, found: Dependencies | None = None, constraint: bool = False) -> Dependencies:
    """Return the dependencies of a file and of those that it includes, added to `found` if that is given."""
    if found is None:
        found = Dependencies()
    if any(file.resolve() == path.resolve() for file in found.files):
        return found
    if len(found.files) >= MAX_FILES:
        raise BadInput(f"{found.source} includes more than {MAX_FILES} files", "Merge some of them.")
    found.files.append(path)
    lines = list(_logical_lines(read_text(path)))
    from_conda = is_export("\n".join(line for _, line in lines))
    for number, line in lines:
        where = f"{path}:{number}"
        if from_conda:
            add_conda(line, where, found)
        else:
            add_line(line, where, path.parent, found, constraint)
    return found


def add_line(line: str, where: str, folder: Path, found: Dependencies, constraint: bool = False) -> None:
    """Add one line of a requirements file. The files that it includes are looked for in `folder`."""
    line = re.sub(COMMENT, "", line).strip()
    if option := OPTION.fullmatch(line):
        _add_option(option["name"].lower(), option["value"], where, folder, found, constraint)
        return
    # People write options on a requirement's line, as on pip's command line.
    package, *options = re.split(BEFORE_AN_OPTION, line)
    if package:
        _add_package(package, where, found, constraint)
    for each in options:
        if not each.startswith("--hash"):
            add_line(each, where, folder, found, constraint)


def _add_package(text: str, where: str, found: Dependencies, constraint: bool) -> None:
    remote = re.fullmatch(ADDRESS_LINE, re.sub(GIT_PROTOCOL, "git+https://", text))
    if re.match(NOT_FOR_AN_IMAGE, text, re.IGNORECASE):
        found.notes.append(f"Left out {text[:80]}: it is not a package that a Linux image installs.")
    elif re.match(LOCAL_PATH, text):
        found.folders.append(re.sub(AROUND_A_PATH, "", text))
    elif remote:
        _add_address(remote["address"], remote["marker"], where, found)
    else:
        found.add(text, where, constraint)


def _add_address(address: str, marker: str, where: str, found: Dependencies) -> None:
    named = re.search(NAME_IN_EGG, address) or re.search(NAME_IN_WHEEL, address)
    if named:
        without_egg = re.sub(r"#egg=[^&]*$", "", address)
        found.add(f"{named['name']} @ {without_egg} {marker}".strip(), where)
    else:
        found.addresses.append(found.without_login(address, where))


def _add_option(name: str, value: str, where: str, folder: Path, found: Dependencies, constraint: bool) -> None:
    value = value.strip().strip("'\"")
    if name in ("-r", "--requirement"):
        _include(value, where, folder, found, constraint)
    elif name in ("-c", "--constraint"):
        _include(value, where, folder, found, constraint=True)
    elif name in ("-i", "--index-url", "--extra-index-url"):
        first_word = re.split(r"\s", value.strip())[0]
        found.add_index(first_word, where)
    elif name in ("-f", "--find-links"):
        found.link_pages.append(found.without_login(value, where))
    elif name in ("-e", "--editable"):
        add_line(value.lstrip("-"), where, folder, found)
    else:
        found.notes.append(f"Left out the option {name[:40]} at {where}: builder's lock has no use for it.")


def _include(name: str, where: str, folder: Path, found: Dependencies, constraint: bool) -> None:
    path = folder / name.replace("\\", "/")
    if not path.is_file():
        shown = found.without_login(name, where)[:100]
        raise BadInput(f"there is no file {shown!r} to include", "Put it there, or remove the line.", where=where)
    read_requirements(path, found, constraint)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. Lines that end in a backslash are joined, under the number of the last."""
    text = text.replace("\xa0", " ").replace("\t", " ").replace("\ufeff", "")
    pending = ""
    # The added line ends a last one that has a backslash.
    for number, line in enumerate(f"{text}\n".split("\n"), 1):
        is_comment = line.lstrip().startswith("#")
        if line.rstrip().endswith("\\") and not is_comment:
            pending += line.rstrip().removesuffix("\\")
        else:
            yield number, (pending + line).strip()
            pending = ""
