"""pyproject.toml, in its standard form and with the tables of Poetry, uv, PDM, pixi, setuptools and Hatch."""

from pathlib import Path

from packaging.utils import canonicalize_name

from builder.project.dependencies import NO_PARTS, Dependencies, OptionalParts
from builder.project.manifests.entries import pip_range
from builder.project.manifests.layout import import_folders
from builder.project.manifests.manifest import Manifest
from builder.project.manifests.parts import read_manifest
from builder.project.manifests.pixi import read_with_pixi
from builder.project.manifests.poetry import add_poetry
from builder.project.manifests.sources import Index
from builder.project.manifests.uv import add_uv
from builder.project.toml import Table, as_lines, as_list, open_toml, table_at

COMPILING_BACKENDS = ("maturin", "scikit_build_core", "mesonpy")


def read_pyproject(path: Path, parts: OptionalParts = NO_PARTS) -> Dependencies:
    """Return the project's dependencies with these parts, or with its part for the GPU if none is named."""
    with open_toml(path) as data:
        manifest = _manifest(path, data)
        if pixi := table_at(data, "tool", "pixi"):
            return read_with_pixi(pixi, manifest, parts)
        return read_manifest(manifest, parts)


def pyproject_manifest(path: Path) -> Manifest:
    with open_toml(path) as data:
        return _manifest(path, data)


def _manifest(path: Path, data: Table) -> Manifest:
    project, tools = table_at(data, "project"), table_at(data, "tool")
    poetry = table_at(tools, "poetry")
    manifest = Manifest(
        path,
        name=project.get("name") or poetry.get("name"),
        version=project.get("version") or poetry.get("version"),
        is_package=poetry.get("package-mode") is not False and table_at(tools, "pdm").get("distribution") is not False,
        required=as_lines(project.get("dependencies", [])),
        import_from=as_lines(import_folders(tools)),
        has_extensions=table_at(data, "build-system").get("build-backend", "").startswith(COMPILING_BACKENDS),
        build_requires=as_lines(table_at(data, "build-system").get("requires", [])),
    )
    manifest.asked.python &= project.get("requires-python", "")
    for name, lines in table_at(project, "optional-dependencies").items():
        manifest.add_extra(name, as_lines(lines))
    _add_groups(table_at(data, "dependency-groups"), manifest)
    _add_files(tools, manifest)
    _add_entry_points(project, poetry, manifest)
    add_poetry(poetry, manifest)
    _add_pdm(table_at(tools, "pdm"), manifest)
    add_uv(table_at(tools, "uv"), manifest)
    return manifest


def _add_groups(groups: Table, manifest: Manifest) -> None:
    # packaging's resolver refuses lines such as `-e .`, which PDM writes here.
    names = {canonicalize_name(name) for name in groups}
    for name, entries in groups.items():
        group = manifest.add_group(name, [entry for entry in entries if isinstance(entry, str)])
        group.includes = [canonicalize_name(entry["include-group"]) for entry in entries if not isinstance(entry, str)]
        if missing := [included for included in group.includes if included not in names]:
            manifest.asked.notes.append(f"The group {name} includes {', '.join(missing)}, which the file lacks.")


def _add_files(tools: Table, manifest: Manifest) -> None:
    """Add the requirements files from which setuptools or Hatch takes the dependencies."""

    def includes(files: str | list[str]) -> list[str]:
        return [f"-r {name}" for name in as_list(files)]

    setuptools = table_at(tools, "setuptools", "dynamic")
    manifest.required += includes(table_at(setuptools, "dependencies").get("file", []))
    for name, table in table_at(setuptools, "optional-dependencies").items():
        manifest.add_extra(name, includes(table.get("file", [])))

    hooks = table_at(tools, "hatch", "metadata", "hooks")
    if "requirements_txt" in hooks:
        hook = hooks["requirements_txt"]
        manifest.required += includes(hook.get("files", hook.get("filename", [] if hook else "requirements.txt")))
        for name, files in table_at(hook, "optional-dependencies").items():
            manifest.add_extra(name, includes(files))


def _add_entry_points(project: Table, poetry: Table, manifest: Manifest) -> None:
    groups = [
        ("console_scripts", table_at(project, "scripts")),
        ("gui_scripts", table_at(project, "gui-scripts")),
        *table_at(project, "entry-points").items(),
        ("console_scripts", table_at(poetry, "scripts")),
        *table_at(poetry, "plugins").items(),
    ]
    for group, targets in groups:
        lines = [f"{name} = {target}" for name, target in targets.items() if isinstance(target, str)]
        manifest.add_entry_points(group, lines)


def _add_pdm(pdm: Table, manifest: Manifest) -> None:
    for name, lines in table_at(pdm, "dev-dependencies").items():
        manifest.add_group(name, as_lines(lines))
    for source in pdm.get("source", []):
        is_flat = source.get("type") == "find_links"
        manifest.sources.indexes.append(Index(source.get("url"), source.get("name"), is_flat=is_flat))
    for name, wanted in table_at(pdm, "resolution", "overrides").items():
        manifest.overrides.append(f"{name} @ {wanted}" if "://" in wanted else f"{name}{pip_range(wanted)}")
    excluded = as_lines(table_at(pdm, "resolution").get("excludes", []))
    manifest.overrides += [f"{name} ; sys_platform == 'never'" for name in excluded]
