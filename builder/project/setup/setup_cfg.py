"""setuptools' setup.cfg."""

import configparser
import re
from pathlib import Path

from builder.project.dependencies import NO_PARTS, Dependencies, OptionalParts
from builder.project.manifests.layout import package_dir_folders
from builder.project.manifests.manifest import Manifest
from builder.project.manifests.parts import read_manifest
from builder.project.toml import refusing_wrong_forms
from builder.support.errors import BadInput
from builder.support.files import read_text

# configparser's pattern for a key is quadratic in a line's length.
LONGEST_LINE = 2000
# So is its error in the count of wrong lines.
MOST_LINES = 5000
# On one line, a semicolon parts requirements, unless a marker follows it.
BETWEEN_REQUIREMENTS = r";(?!\s*\(?(python_|sys_|os_|platform_|implementation_|extra\b))"


def read_setup_cfg(path: Path, parts: OptionalParts = NO_PARTS) -> Dependencies:
    """Return the package's dependencies with these extras, or with the one for the GPU if none is named."""
    return read_manifest(setup_cfg_manifest(path), parts)


def setup_cfg_manifest(path: Path) -> Manifest:
    sections = read_sections(read_text(path), path)
    metadata, options = (
        {key.lower().replace("-", "_"): value for key, value in sections.get(name, {}).items()}
        for name in ("metadata", "options")
    )
    manifest = Manifest(path, metadata.get("name"), metadata.get("version"))
    manifest.required = _requirements(options.get("install_requires", ""))
    manifest.build_requires = _requirements(options.get("setup_requires", ""))
    for name, text in sections.get("options.extras_require", {}).items():
        manifest.add_extra(name, _requirements(text))
    for group, text in sections.get("options.entry_points", {}).items():
        manifest.add_entry_points(group, text.splitlines())
    with refusing_wrong_forms(path):
        manifest.asked.python &= options.get("python_requires", "").strip("'\"")

    pairs = [line.partition("=") for line in re.split(r"[\n,]", options.get("package_dir", "")) if "=" in line]
    manifest.import_from = package_dir_folders({package.strip(): folder.strip() for package, _, folder in pairs})
    manifest.import_from += sections.get("options.packages.find", {}).get("where", "").split()
    return manifest


def read_sections(text: str, path: Path) -> dict[str, dict[str, str]]:
    """Return the sections of a text in INI form, with their values as they were typed."""
    if any(len(line) > LONGEST_LINE for line in text.split("\n")):
        raise BadInput(f"{path} has a line of more than {LONGEST_LINE} characters", "Break it into shorter ones.")
    if text.count("\n") > MOST_LINES:
        raise BadInput(f"{path} has more than {MOST_LINES} lines", "Check that this is the right file.")
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    try:
        parser.read_string(text, path.name)
    except configparser.Error as error:
        raise BadInput(f"{path} is not an INI file", "Correct that line.", details=[str(error)[:200]]) from None
    return {name: dict(parser[name]) for name in parser.sections()}


def _requirements(text: str) -> list[str]:
    if text.strip().startswith("file:"):
        return [f"-r {name.strip()}" for name in text.strip().removeprefix("file:").split(",") if name.strip()]
    lines = text.splitlines() if "\n" in text else re.sub(BETWEEN_REQUIREMENTS, "\n", text).splitlines()
    return [line.strip() for line in lines if line.strip()]
