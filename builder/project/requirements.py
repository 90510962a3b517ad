"""requirements.txt, as pip reads it and as `pip freeze` and `conda list --export` write it."""

import re
from collections.abc import Iterator
from pathlib import Path

from builder.project.conda import add_conda, is_export
from builder.project.dependencies import ADDRESS, Dependencies
from builder.support.errors import BadInput
from builder.support.files import read_text

MAX_FILES = 100
OPTION = re.compile(r"(--[a-z-]+|-[a-z])[\s=]*(.*)", re.IGNORECASE)
# Debian's pip lists the first by mistake. The others are the installer itself, or are only for Windows or macOS.
NOT_FOR_AN_IMAGE = r"(pkg[-_]resources|pip|pywin32|pypiwin32|pywinpty|wincertstore|appnope)(?![\w.-])(?!.*;)"


def read_requirements(path: Path, found: Dependencies | None = None, constraint: bool = False) -> Dependencies:
    found = found or Dependencies()
    if path.resolve() in map(Path.resolve, found.files):
        return found
    if len(found.files) >= MAX_FILES:
        raise BadInput(f"{found.files[0]} includes more than {MAX_FILES} files", "Merge some of them.")
    found.files.append(path)
    text = read_text(path)
    from_conda = is_export(text)
    for number, line in _logical_lines(text):
        if from_conda:
            add_conda(line, f"{path}:{number}", found)
        else:
            add_line(line, f"{path}:{number}", path.parent, found, constraint)
    return found


def add_line(line: str, where: str, folder: Path, found: Dependencies, constraint: bool = False) -> None:
    line = re.sub(r"(^|\s)#.*", "", line).strip()
    if option := OPTION.fullmatch(line):
        _add_option(option[1].lower(), option[2], where, folder, found, constraint)
        return
    line, *options = re.split(r"\s+(?=--?[a-z])", line)
    if re.match(NOT_FOR_AN_IMAGE, line, re.IGNORECASE):
        found.notes.append(f"Left out {line[:80]}: it is not a package that a Linux image installs.")
    elif re.match(r"\.|/|file:|[\w.-]+[/\\]|[\w.+-]+\.(whl|tar\.gz|zip)$", line):
        found.folders.append(re.sub(r"^file:(//)?|\[.*\]$", "", line))
    elif address := re.fullmatch(rf"({ADDRESS})\s*(;.*)?", re.sub(r"^git(\+git)?://", "git+https://", line)):
        _add_address(address[1], address[4] or "", where, found)
    elif line:
        found.add(line, where, constraint)
    # People write these on a requirement's line, as on pip's command line.
    for each in (each for each in options if not each.startswith("--hash")):
        add_line(each, where, folder, found, constraint)


def _add_address(address: str, marker: str, where: str, found: Dependencies) -> None:
    if named := re.search(r"[#&]egg=([\w.\[\],-]+)", address) or re.search(r"/([\w.]+)-\d[^/]*\.whl", address):
        found.add(f"{named[1]} @ {re.sub(r'#egg=[^&]*$', '', address)} {marker}".strip(), where)
    else:
        found.addresses.append(found.without_login(address, where))


def _add_option(name: str, value: str, where: str, folder: Path, found: Dependencies, constraint: bool) -> None:
    value = value.strip().strip("'\"")
    if name in ("-r", "--requirement", "-c", "--constraint"):
        if not (included := folder / value.replace("\\", "/")).is_file():
            shown = found.without_login(value, where)[:100]
            raise BadInput(f"there is no file {shown!r} to include", "Put it there, or remove the line.", where=where)
        read_requirements(included, found, constraint or name in ("-c", "--constraint"))
    elif name in ("-i", "--index-url", "--extra-index-url"):
        found.indexes.append(found.without_login(value.split()[0] if value else "", where))
    elif name in ("-f", "--find-links"):
        found.link_pages.append(found.without_login(value, where))
    elif name in ("-e", "--editable"):
        add_line(value.lstrip("-"), where, folder, found)
    else:
        found.notes.append(f"Left out the option {name[:40]} at {where}: builder's lock has no use for it.")


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pending = ""
    for number, line in enumerate([*text.replace("\xa0", " ").replace("\ufeff", "").split("\n"), ""], 1):
        if line.rstrip().endswith("\\") and not line.lstrip().startswith("#"):
            pending += line.rstrip()[:-1]
        else:
            yield number, (pending + line).replace("\t", " ").strip()
            pending = ""
