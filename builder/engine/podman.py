"""What Podman needs beyond Docker's API."""

import shutil
from dataclasses import replace

from builder.engine.address import engine_address
from builder.engine.api import Api
from builder.engine.container import CannotStart, start
from builder.engine.steps import BuildRequest

BASE_ARGUMENTS = ("DEBIAN_IMAGE", "CUDA_IMAGE")
PRINT_LIMITS = "echo nofile=$(ulimit -Sn):$(ulimit -Hn) nproc=$(ulimit -Su):$(ulimit -Hu)"


def adapted(api: Api, request: BuildRequest) -> BuildRequest:
    """Return the request with its bases named by id, and with limits under which its steps can start."""
    arguments = dict(request.arguments)
    for name in BASE_ARGUMENTS:
        if name in arguments:
            # Given a name and a platform, Podman asks Docker Hub for a newer image of that name. An id stops that.
            arguments[name] = api.inspect_image(arguments[name])["Id"].removeprefix("sha256:")
    limits = _limits_of_a_container(api, arguments["DEBIAN_IMAGE"])
    return replace(request, arguments=arguments, limits=limits)


def _limits_of_a_container(api: Api, image: str) -> tuple[str, ...]:
    """Return a container's ulimits. Podman keeps those within its own, but not a build step's, which may then fail."""
    try:
        with start(api, image) as container:
            printed = container.run(["bash", "-c", PRINT_LIMITS]).stdout.decode()
    except CannotStart:
        return ()
    return tuple(printed.replace("unlimited", "-1").split())


def client_program() -> tuple[str, ...]:
    """Return a client with the service's address, since a bare `podman` may use another store than the service."""
    address = engine_address()
    for name in ("podman", "podman-remote"):
        if shutil.which(name):
            return (name, "--url", address)
    if shutil.which("docker"):
        return ("docker", "--host", address)
    return ("podman", "--url", address)


def has_init(api: Api, image: str) -> bool:
    """Return whether `--init` works. Podman's init, catatonit, is a package of its own."""
    try:
        with start(api, image, init=True):
            return True
    except CannotStart as error:
        return "init binary" not in str(error)
