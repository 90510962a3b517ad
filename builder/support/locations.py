"""Where the data that ships with builder is, in a wheel and in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
IS_INSTALLED = (_PACKAGE / "data").is_dir()
"""Whether builder came from a wheel. In a checkout, the catalog is the user's to change."""
_ROOT = _PACKAGE / "data" if IS_INSTALLED else _PACKAGE.parent

IMAGES = _ROOT / "images"
STACKS = IMAGES / "stacks"
BASES = IMAGES / "bases.yaml"
PYTHONS = IMAGES / "pythons"
TEMPLATES = _ROOT / "dockerfiles.j2"
INSTALL_SCRIPTS = TEMPLATES / "install"
EXTEND_SCRIPTS = TEMPLATES / "extend"
COMPILE_SCRIPTS = TEMPLATES / "compile"
PROJECT_SCRIPTS = TEMPLATES / "project"
PROBES = _PACKAGE / "probes"
