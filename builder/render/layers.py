"""Works out from a lock what goes into each layer of the image."""

from dataclasses import dataclass

from builder.catalog.added_layers import added_layers
from builder.catalog.additions import EMPTY_ENTRY_FIX, SEARCH_PATHS, has_empty_entry
from builder.catalog.choices import Flavor
from builder.catalog.labels import addition_labels, identity
from builder.catalog.lock import AddedLayer, Lock
from builder.catalog.serving import Port
from builder.catalog.slim import COMPILERS, as_installed
from builder.catalog.stack import Wheel
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.framework import DriverStub
from builder.needs.nvidia_wheels import component, folder_of, library_folder
from builder.render.filters import quoted, quoted_before_variable
from builder.support.errors import BadInput

JUPYTER_USER = "jupyter"
WORKSPACE = "/workspace"
VISIBLE_DEVICES = "NVIDIA_VISIBLE_DEVICES"
# These go into the framework's layer, since no two images would share them.
NEW_WITH_EVERY_RELEASE = ("nccl", "nvshmem", "cusparselt", "nvjitlink", "cccl")


def system_packages(lock: Lock, flavor: Flavor) -> list[str]:
    """Return the distribution's packages that the stack and the frameworks need."""
    packages = list(lock.stack.flavor(flavor).system)
    compiles = any(COMPILERS in FRAMEWORKS[key].tools(version) for key, version in lock.spec.frameworks.items())
    if compiles and COMPILERS not in lock.left_out:
        packages += ["gcc", "g++"]
    return packages


def driver_stub(lock: Lock) -> DriverStub | None:
    """Return the stub of the driver that one of the frameworks links with, if any does."""
    versions = {wheel.name: wheel.version for wheel in as_installed(lock).wheels}
    for key in lock.spec.frameworks:
        stub = FRAMEWORKS[key].driver_stub(versions)
        if stub:
            return stub
    return None


@dataclass(frozen=True)
class WheelLayers:
    """From the wheels that most images share to those that fewest do."""

    toolkit: list[Wheel]
    cudnn: list[Wheel]
    framework: list[Wheel]
    library_folders: list[str]
    """Globs within site-packages."""
    lends_compiler: bool
    """Whether a framework that looks for ptxas in /usr/local/cuda gets it from a wheel."""
    toolkit_links: dict[str, str]
    """For an image with no framework: by its usual path, the glob of each part of a toolkit within site-packages."""

    @classmethod
    def of(cls, lock: Lock) -> "WheelLayers":
        toolkit = []
        cudnn = []
        framework = []
        for wheel in lock.wheels:
            nvidia_component = component(wheel.name)
            if not nvidia_component or nvidia_component in NEW_WITH_EVERY_RELEASE:
                framework.append(wheel)
            elif nvidia_component == "cudnn":
                cudnn.append(wheel)
            else:
                toolkit.append(wheel)
        folders = {library_folder(wheel.name, wheel.version) for wheel in lock.wheels if component(wheel.name)}
        return cls(toolkit, cudnn, framework, sorted(folders), _lends_compiler(lock), _toolkit_links(lock))


def _lends_compiler(lock: Lock) -> bool:
    if not lock.stack.in_wheels:
        return False
    borrowers = [key for key, needs in lock.needs.items() if not needs.own_cuda]
    return any("ptxas" in FRAMEWORKS[key].tools(lock.spec.frameworks[key]) for key in borrowers)


def _toolkit_links(lock: Lock) -> dict[str, str]:
    """Numba, and CuPy before 13.3, look in no wheel. The devel variant has a whole toolkit in these places."""
    if lock.spec.frameworks or lock.devel:
        return {}
    components = {component(wheel.name) for wheel in lock.wheels}
    runtime = folder_of("cudart", lock.stack.cuda)
    links = {
        "/usr/local/cuda/include": f"{runtime}/include",
        "/usr/lib/x86_64-linux-gnu/libcudart.so": f"{runtime}/lib/libcudart.so.*",
    }
    if "nvcc" in components:
        compiler = folder_of("nvcc", lock.stack.cuda)
        # From CUDA 13 on, NVVM is a wheel of its own.
        library = "lib/libnvvm.so.*" if "nvvm" in components else "nvvm/lib64/libnvvm.so"
        links["/usr/local/cuda/nvvm"] = f"{compiler}/nvvm"
        links["/usr/lib/x86_64-linux-gnu/libnvvm.so"] = f"{compiler}/{library}"
    return links


@dataclass(frozen=True)
class LastLayers:
    """What the spec and the variant add, with every text ready for its instruction."""

    layers: list[AddedLayer]
    """Here a wheel has its hash."""
    variables: dict[str, str]
    labels: dict[str, str]
    copies: dict[str, str]
    """The destinations in the image, by path in the context."""
    user: str | None
    workdir: str | None
    has_newline: bool
    ports: list[str]
    visible_devices: str
    """NVIDIA_VISIBLE_DEVICES, which is set only after the last command."""

    @classmethod
    def of(cls, name: str, lock: Lock, flavor: Flavor) -> "LastLayers":
        spec = lock.spec
        texts = [*spec.env.values(), *spec.labels.values()]
        default_workdir = WORKSPACE if lock.jupyter else None
        own_labels = identity(name, lock.digest) | {"builder.variant": lock.variant} | addition_labels(lock, flavor)
        return cls(
            layers=_layers_with_hashes(lock),
            variables=_variables(name, lock),
            labels=own_labels | spec.labels,
            copies={copy_source(number): destination for number, destination in enumerate(spec.files.values(), 1)},
            user=_user(lock),
            workdir=spec.workdir or default_workdir,
            ports=list(dict.fromkeys(Port.parse(text).in_image for text in spec.ports)),
            has_newline=any("\n" in text for text in texts),
            visible_devices=quoted(spec.env[VISIBLE_DEVICES]) if VISIBLE_DEVICES in spec.env else "all",
        )


def copy_source(number: int) -> str:
    """Return a copy's path in the context. It is numbered, since COPY would read a user's file name as a pattern."""
    return f"files/{number}"


def _layers_with_hashes(lock: Lock) -> list[AddedLayer]:
    pins = {wheel.exact: wheel.pin for wheel in lock.additions.wheels}
    return [
        AddedLayer(kind=layer.kind, packages=tuple(pins.get(package, package) for package in layer.packages))
        for layer in added_layers(lock)
    ]


def _variables(image_name: str, lock: Lock) -> dict[str, str]:
    """Return the quoted value of each variable that is set before the spec's commands run."""
    search_paths = list(SEARCH_PATHS)
    if driver_stub(lock):
        search_paths.append("LIBRARY_PATH")

    variables = {}
    if lock.devel or lock.keeps_compiler:
        variables["CUDA_HOME"] = quoted("/usr/local/cuda")
    for name, value in lock.spec.env.items():
        if name == VISIBLE_DEVICES:
            continue
        if name not in search_paths:
            variables[name] = quoted(value)
        elif has_empty_entry(value):
            # Reading the spec refuses the others, but only the lock shows whether LIBRARY_PATH is a search path.
            summary = f"{name} has an empty entry, which would stand for the working folder"
            raise BadInput(summary, EMPTY_ENTRY_FIX, where=f"`env` in the spec of {image_name}", code="bad-spec")
        else:
            variables[name] = quoted_before_variable(value, name)
    return variables


def _user(lock: Lock) -> str | None:
    """Return the spec's user, except that Jupyter never runs as root."""
    user = lock.spec.user
    is_root = user is None or user.split(":")[0] in ("root", "0")
    return JUPYTER_USER if lock.jupyter and is_root else user
