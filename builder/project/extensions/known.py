"""What is known of well-known packages, and their files do not tell."""

from packaging.requirements import Requirement

from builder.project.source_build import SourceBuild
from builder.support.tables import table_beside


def needs_a_stage(name: str, version: str, build: SourceBuild) -> bool:
    """Tell whether the package is compiled in a stage even if the spec does not ask for that."""
    optional = map(Requirement, table_beside(__file__)["cuda_on_request"])
    is_on_request = any(line.name == name and line.specifier.contains(version, prereleases=True) for line in optional)
    return build.needs_a_stage and not is_on_request


def always_compiles_at_run_time(name: str) -> bool:
    """Tell whether the package calls nvcc when it is used, and so has no kernels when it is installed."""
    return name in table_beside(__file__)["at_run_time"]


def may_compile_at_run_time(name: str) -> bool:
    """Tell whether the package calls nvcc when it is used, unless it was installed with kernels."""
    return always_compiles_at_run_time(name) or name in table_beside(__file__)["at_run_time_without_kernels"]


def is_known_to_compile(name: str) -> bool:
    return may_compile_at_run_time(name) or name in table_beside(__file__)["when_installed"]


def known_variables(name: str) -> dict[str, str]:
    return dict(table_beside(__file__)["variables"].get(name, {}))
