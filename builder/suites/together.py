"""Has several frameworks compute in one process."""

from dataclasses import dataclass
from typing import Any

from builder.needs.libraries import Library
from builder.suites.package import PackageUnderTest
from builder.suites.workload import jobs

ImportOrder = tuple[PackageUnderTest, ...]


@dataclass(frozen=True)
class SharedProcess:
    results: list[Any]
    """Each framework's matrix product."""
    in_use: list[str]
    """The paths of NVIDIA's libraries that are in memory at the end."""


def compute_together(order: ImportOrder) -> SharedProcess:
    """Import the frameworks in this order, and have each multiply two matrices and load its libraries."""
    frameworks = []
    for package in order:
        package.skip_unless_it_imports()
        frameworks.append(
            {
                "module": package.framework.module,
                "loader": package.installed.loader,
                "libraries": _found_by_the_loader_alone(package),
                "has_backend": package.needs.own_cuda,
            }
        )
    answer = order[0].prober.ask("together", "run", frameworks=frameworks, matmul=jobs()["matmul"].inputs)
    return SharedProcess(**answer.value)


def _found_by_the_loader_alone(package: PackageUnderTest) -> list[str]:
    results = [package.load(Library(name)) for name in package.needs.libraries]
    return [result.library.name for result in results if result.path and not result.preloaded]
