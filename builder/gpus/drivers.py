"""The driver that a CUDA needs."""

from builder.support.tables import table_beside
from builder.support.versions import latest_up_to, release


def lowest_driver(cuda: str) -> str | None:
    """Return the lowest driver that runs this CUDA, or None if its major is not in the table."""
    return _driver_in("lowest", cuda)


def driver_that_compiles_ptx_of(cuda: str) -> str | None:
    """Return the lowest branch of the driver that can compile the PTX which this CUDA writes."""
    return _driver_in("shipped", cuda)


def cuda_that_writes_ptx(version: str) -> str | None:
    """Return the first CUDA series that writes this version of PTX, or None if it is not in the table."""
    return _drivers("ptx").get(version)


def cuda_that_came_with(branch: str) -> str | None:
    """Return the CUDA series that was shipped with this branch of the driver."""
    for cuda, shipped in _drivers("shipped").items():
        if shipped == branch:
            return cuda
    return None


def is_cuda_series(number: str) -> bool:
    """Tell whether a number such as 12.4 is a series of CUDA. The latest major may yet get any minor."""
    major, minor = release(number)
    known = [release(cuda) for cuda in [*_drivers("lowest"), *_drivers("shipped")]]
    latest_major, _ = max(known)
    if major == latest_major:
        return True
    return any(major == known_major and minor <= known_minor for known_major, known_minor in known)


def _driver_in(table: str, cuda: str) -> str | None:
    drivers = _drivers(table)
    # A major alone stands for its first series.
    listed = latest_up_to(cuda if "." in cuda else f"{cuda}.0", drivers)
    return drivers[listed] if listed else None


def _drivers(table: str) -> dict[str, str]:
    return dict(table_beside(__file__)[table])
