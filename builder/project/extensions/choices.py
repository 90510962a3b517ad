"""How a package's own build decides whether to compile its CUDA code, and for which GPUs."""

import re
from pathlib import Path
from typing import Literal

from builder.project.extensions.scripts import SetupScripts
from builder.support.fields import Frozen
from builder.support.tables import table_beside

ARCHITECTURES = "TORCH_CUDA_ARCH_LIST"
NAMES_ARCHITECTURES = r"gencode|-arch|arch=|sm_\d|compute_\d|ARCH"
FORCING = rf"\w{{0,60}}(FORCE\w{{0,60}}|(WITH|USE|BUILD)_)CUDA\w{{0,60}}|{ARCHITECTURES}"
# By these, a script may decide in ways that cannot be told without running it.
SIGNS_OF_A_CHOICE = {"environ", "getenv", "argv", "which", "exists", "BuildError", "Exception", "platform"}


class CudaChoices(Frozen):
    when: Literal["always", "with nvcc", "with a GPU", "on request", "unknown"] = "unknown"
    asked_by: str | None = None
    """A pattern for the variables and options that make it compile all the same."""
    refused_by: str | None = None
    architectures: str | None = None
    """A pattern for the variables of which one must name them. None if it has a list of its own, or may have."""
    uses_torch: bool = False
    """Whether PyTorch compares its own CUDA with that of nvcc."""
    same_minor: bool = False
    """Whether the package refuses even another minor."""
    downloads: bool = False
    """Whether it first looks for a wheel of its makers."""
    torch_first: bool = False
    """Whether its set-up imports PyTorch, and does not ask pip for it."""
    is_source: bool = True
    """Whether PyPI has no wheel of it."""
    is_optional: bool = False
    """Whether most work does without its CUDA code."""
    links: tuple[str, ...] = ()
    """The components that it loads afterwards, where no framework brings them."""


UNREAD = CudaChoices(asked_by=rf"\bFORCE_CUDA=1|\b{ARCHITECTURES}=\S", architectures=ARCHITECTURES, uses_torch=True)
"""What most sources do that are built with these variables set."""


def known_choices(name: str) -> tuple[str, CudaChoices] | None:
    """Return the package's name and its choices, from its own name or that of its repository or folder."""
    for package, row in table_beside(__file__).items():
        if name in (package, *row.get("also", [])):
            return package, CudaChoices(**{key: value for key, value in row.items() if key != "also"})
    return None


def read_choices(folder: Path) -> CudaChoices:
    scripts = SetupScripts.of(folder)
    if "CUDAExtension" not in scripts.names:
        return CudaChoices()
    has_own_list = any(re.search(NAMES_ARCHITECTURES, text) for text in scripts.texts if len(text) < 200)
    choices = CudaChoices(uses_torch=True, architectures=None if has_own_list else ARCHITECTURES)
    if "is_available" in scripts.names:
        forcing = sorted(text for text in scripts.texts if re.fullmatch(FORCING, text, re.ASCII))
        asked_by = rf"\b({'|'.join(forcing)})=[^0\s]" if forcing else None
        return choices.model_copy(update={"when": "with a GPU", "asked_by": asked_by, "is_optional": True})
    if scripts.names & SIGNS_OF_A_CHOICE:
        return choices
    return choices.model_copy(update={"when": "with nvcc" if "CUDA_HOME" in scripts.names else "always"})
