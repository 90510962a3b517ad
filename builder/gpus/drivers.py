"""The driver that a CUDA needs."""

from builder.support.tables import table_beside
from builder.support.versions import latest_up_to


def lowest_driver(cuda: str) -> str | None:
    return _for_series("lowest", cuda)


def driver_that_compiles_ptx_of(cuda: str) -> str | None:
    return _for_series("shipped", cuda)


def cuda_that_came_with(branch: str) -> str | None:
    return next((cuda for cuda, each in table_beside(__file__)["shipped"].items() if each == branch), None)


def _for_series(table: str, cuda: str) -> str | None:
    drivers: dict[str, str] = table_beside(__file__)[table]
    known = latest_up_to(cuda, drivers)
    return drivers[known] if known else None
