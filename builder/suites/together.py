"""Has several frameworks compute in one process."""

from typing import Any

from builder.needs.libraries import Library
from builder.suites.package import PackageUnderTest
from builder.suites.workload import jobs


def compute_together(order: tuple[PackageUnderTest, ...]) -> Any:
    """Each one's matrix product, and the libraries in use at the end."""
    frameworks = []
    for target in order:
        target.skip_unless_it_imports()
        names = [
            name
            for name in target.needs.libraries
            if "path" in (found := target.load(Library(name))) and not found["preloaded"]
        ]
        module, loader, has_backend = target.framework.module, target.installed.loader, target.needs.own_cuda
        frameworks.append({"module": module, "loader": loader, "libraries": names, "has_backend": has_backend})
    return order[0].prober.ask("together", "run", frameworks=frameworks, matmul=jobs()["matmul"].inputs).value
