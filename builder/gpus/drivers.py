"""The driver that a CUDA needs."""

from builder.tables import table_beside
from builder.versions import release


def lowest_driver(cuda: str) -> str | None:
    return _for_series("lowest", cuda)


def driver_that_compiles_ptx_of(cuda: str) -> str | None:
    return _for_series("shipped", cuda)


def _for_series(table: str, cuda: str) -> str | None:
    """That of the latest series of this major that is not later than the one asked for."""
    drivers, wanted = table_beside(__file__)[table], release(cuda)[:2]
    earlier = [each for each in drivers if release(each)[0] == wanted[0] and release(each) <= wanted]
    return str(drivers[max(earlier, key=release)]) if earlier else None
