"""From a library of the system that did not load to the apt package that has it."""

from builder.diagnose.advice import Advice, Adviser, Values
from builder.support.tables import table_beside

# OpenCV's wheel needs them only for its windows.
PACKAGES_OF_OPENCV = ("libgl1", "libglib2.0-0", "libsm6", "libxcb1", "libxext6", "libxrender1")


def apt_packages_for(library: str) -> list[str]:
    """Return what to install for a library such as libGL. With that alone, OpenCV would fail next for glib."""
    package = table_beside(__file__).get(library)
    if package in PACKAGES_OF_OPENCV:
        return list(dict.fromkeys([package, "libgl1", "libglib2.0-0"]))
    return [package] if package else []


def apt_package(values: Values) -> Advice | None:
    spellings = {name.lower(): name for name in table_beside(__file__)}
    library = spellings.get(values["stem"])
    if not library:
        return None
    packages = apt_packages_for(library)
    said = f"{library} cannot be loaded. It belongs to the system, and no wheel brings it."
    fix = f"Run `apt-get update && apt-get install -y {' '.join(packages)}`."
    if packages[0] in PACKAGES_OF_OPENCV:
        fix += " If OpenCV wants it, you can instead replace opencv-python with opencv-python-headless."
    return Advice(said, fix)


ADVISERS: dict[str, Adviser] = {"apt-package": apt_package}
