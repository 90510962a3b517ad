"""Finds the CUDA code of a project that none of its dependency files installs."""

from pathlib import Path

from builder.project.extensions.files import files_in, is_side_work
from builder.project.extensions.reading import compiles_cuda
from builder.project.extensions.scripts import SetupScripts

MOST_PACKAGES = 200


def extension_folders(root: Path) -> list[str]:
    """Return the paths of the packages that compile CUDA code. Those within another are its own business."""
    manifests = [path for path in files_in(root) if path.name in ("setup.py", "pyproject.toml")]
    folders = sorted({path.parent for path in manifests if not is_side_work(path, root)})
    found: list[Path] = []
    for folder in folders[:MOST_PACKAGES]:
        is_within_another = any(folder.is_relative_to(other) for other in found)
        if not is_within_another and compiles_cuda(folder, SetupScripts.of(folder)):
            found.append(folder)
    return [folder.relative_to(root).as_posix() for folder in found]
