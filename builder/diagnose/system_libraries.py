"""From a library of the system that did not load to the apt package that has it."""

from builder.diagnose.advice import Advice, Adviser, Values
from builder.support.tables import table_beside

# OpenCV's wheel needs them only for its windows.
PACKAGES_OF_OPENCV = ("libgl1", "libglib2.0-0", "libsm6", "libxcb1", "libxext6", "libxrender1")


def apt_package(values: Values) -> Advice | None:
    packages = table_beside(__file__)
    spellings = {name.lower(): name for name in packages}
    library = spellings.get(values["stem"])
    if not library:
        return None
    package = packages[library]
    said = f"{library} cannot be loaded. It belongs to the system, and no wheel brings it."
    if package not in PACKAGES_OF_OPENCV:
        return Advice(said, f"Run `apt-get update && apt-get install -y {package}`.")
    # With libGL in place, the next import would fail for glib.
    together = " ".join(dict.fromkeys([package, "libgl1", "libglib2.0-0"]))
    fix = (
        f"Run `apt-get update && apt-get install -y {together}`. "
        "If OpenCV wants it, you can instead replace opencv-python with opencv-python-headless."
    )
    return Advice(said, fix)


ADVISERS: dict[str, Adviser] = {"apt-package": apt_package}
