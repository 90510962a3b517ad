"""The stages that compile packages."""

from dataclasses import dataclass

from builder.catalog.additions import CompileSettings
from builder.catalog.lock import Extension, Lock
from builder.catalog.stack import Wheel
from builder.project.dependencies import package_of
from builder.project.local_package import LocalPackage
from builder.render.layers import WORKSPACE
from builder.render.local import description_of

PYTHON = ["/opt/python/bin/python", "-B"]
SCRIPTS = "/opt/builder/compile"
SOURCES_IN_CONTEXT = "compile"


@dataclass(frozen=True)
class Stage:
    package: str
    targets: tuple[str, ...]
    apt: tuple[str, ...]
    tools: tuple[Wheel, ...]
    built_against: list[str]
    """The names of other stages."""
    sources: str | None
    """For one of the project's own packages, their folder in the context."""
    compile: list[str]
    unpack: list[str]
    replaces_a_wheel: bool

    @property
    def name(self) -> str:
        return _stage_name(self.package)


def stages(lock: Lock) -> list[Stage]:
    return [_stage(extension, lock) for extension in lock.compiled]


def has_compiler_stage(lock: Lock) -> bool:
    return bool(lock.compiled) or lock.keeps_compiler


def sources_of(package: LocalPackage) -> str:
    return f"{SOURCES_IN_CONTEXT}/{package.name}"


def _stage(extension: Extension, lock: Lock) -> Stage:
    name = extension.name
    settings = lock.spec.compile.get(name, CompileSettings())
    own = next((package for package in lock.local if package.name == name), None)
    variables = extension.variables | settings.env
    unpack = [*PYTHON, f"{SCRIPTS}/unpack_wheel.py"]
    if own:
        source = f"/source/{own.path}"
        # It is built without its repository, from which some take their version.
        variables = {"SETUPTOOLS_SCM_PRETEND_VERSION": own.version} | variables
        unpack += [description_of(own), WORKSPACE]
    else:
        source = _pin_of(name, lock)
    assignments = [f"{variable}={value}" for variable, value in variables.items()]
    script = ["/opt/builder/with-settings", *PYTHON, f"{SCRIPTS}/compile_package.py"]
    return Stage(
        package=name,
        targets=extension.targets,
        apt=settings.apt,
        tools=extension.tools,
        built_against=[_stage_name(other) for other in extension.built_against],
        sources=sources_of(own) if own else None,
        compile=[*script, name, source, ",".join(extension.targets), *assignments],
        unpack=["env", "PYTHONPATH=/opt/builder", *unpack],
        replaces_a_wheel=any(wheel.name == name for wheel in lock.wheels),
    )


def _pin_of(name: str, lock: Lock) -> str:
    pins = [*(wheel.pin for wheel in lock.additions.wheels), *lock.additions.sources]
    return next(pin for pin in pins if package_of(pin) == name)


def _stage_name(package: str) -> str:
    return f"compile-{package}"
