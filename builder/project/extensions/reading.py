"""Tells from a package's files whether it compiles CUDA code, and which tools its build needs."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import framework_named
from builder.project.dependencies import package_of, parse_requirement
from builder.project.extensions.files import files_in, is_side_work, text_if_readable
from builder.project.extensions.scripts import SetupScripts
from builder.project.manifests.manifest import Manifest
from builder.project.source_build import SourceBuild
from builder.support.errors import BadInput
from builder.support.tables import table_beside

MAKES_EXTENSIONS = r"ext_modules|\w*Extension|cythonize"
NAMES_CUDA = r".*\.cu|(.*/)?nvcc"
FORCES_A_BUILD = r"[A-Z][A-Z0-9_]*_FORCE_BUILD"
BUILD_FILES = ("CMakeLists.txt", "meson.build")
CUDA_IN_BUILD_FILE = (
    r"^[ \t]*(?:(?:project|enable_language|add_languages)\s*\([^)]{0,500}[\s('\"]|enable_language\s*\(\s*)cuda\b"
    r"|^[ \t]*cuda_add_library\s*\("
)
RUN_TIME_COMPILER = r"cpp_extension\.load(_inline)?\(|cpp_extension import .{0,300}\bload(_inline)?\b|\bSourceModule\("
MOST_MODULES_READ = 2000


def read_build(folder: Path, manifests: Sequence[Manifest]) -> SourceBuild:
    scripts = SetupScripts.of(folder)
    has_extensions = _makes_extensions(scripts) or any(manifest.has_extensions for manifest in manifests)
    listed = [line for manifest in manifests for line in manifest.build_requires if _is_requirement(line)]
    imported = [key for key, framework in FRAMEWORKS.items() if framework.module in scripts.imported]
    named = [key for line in listed if (key := framework_named(str(package_of(line))))]
    tools = [line for line in listed if not framework_named(str(package_of(line)))]
    tools += _unlisted_tools(folder, scripts, manifests)
    return SourceBuild(
        has_cuda=compiles_cuda(folder, scripts),
        has_extensions=has_extensions,
        frameworks=tuple(dict.fromkeys(imported + named)),
        tools=tuple(dict.fromkeys(tools)),
        force_variables=tuple(sorted(text for text in scripts.texts if re.fullmatch(FORCES_A_BUILD, text))),
    )


def compiles_cuda(folder: Path, scripts: SetupScripts) -> bool:
    """Tell whether installing the package runs nvcc. With no extension, its .cu files are only shipped."""
    if "CUDAExtension" in scripts.names:
        return True
    if _makes_extensions(scripts) and any(re.fullmatch(NAMES_CUDA, text) for text in scripts.texts):
        return True
    if not _calls_a_build_system(folder, scripts):
        return False
    files = [path for path in files_in(folder) if path.name in BUILD_FILES and not is_side_work(path, folder)]
    return any(re.search(CUDA_IN_BUILD_FILE, text_if_readable(path), re.IGNORECASE | re.MULTILINE) for path in files)


def compiles_at_run_time(folder: Path) -> bool:
    """Tell whether its Python code hands CUDA sources to nvcc."""
    files = [path for path in files_in(folder) if not is_side_work(path, folder)]
    if not any(path.suffix == ".cu" for path in files):
        return False
    modules = [path for path in files if path.suffix == ".py"][:MOST_MODULES_READ]
    return any(re.search(RUN_TIME_COMPILER, text_if_readable(path)) for path in modules)


def _makes_extensions(scripts: SetupScripts) -> bool:
    return any(re.fullmatch(MAKES_EXTENSIONS, name) for name in scripts.names)


def _calls_a_build_system(folder: Path, scripts: SetupScripts) -> bool:
    """A CMakeLists.txt that the installer never reads belongs to some other program."""
    said = " ".join([text_if_readable(folder / "pyproject.toml"), *scripts.imported, *scripts.names, *scripts.texts])
    return bool(re.search(r"cmake|skbuild|scikit.build|mesonpy", said, re.IGNORECASE))


def _unlisted_tools(folder: Path, scripts: SetupScripts, manifests: Sequence[Manifest]) -> list[str]:
    """Return what the build needs and does not list, since its makers expect it to be installed already."""
    table = table_beside(__file__)
    required = {package_of(line) for manifest in manifests for line in manifest.required}
    tools = [table["modules"][module] for module in sorted(scripts.imported) if module in table["modules"]]
    tools += [name for module in sorted(scripts.imported) if (name := package_of(module)) and name in required]
    if scripts.files or not any(manifest.build_requires for manifest in manifests):
        tools += table["with_setup_py"]
    if _calls_a_build_system(folder, scripts):
        tools += table["with_meson"] if os.path.isfile(folder / "meson.build") else table["with_cmake"]
    return [name for name in tools if not framework_named(name)]


def _is_requirement(line: str) -> bool:
    try:
        return not parse_requirement(line, "").url
    except BadInput:
        return False
