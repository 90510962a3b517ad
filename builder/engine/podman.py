"""What Podman needs beyond Docker's API."""

import shutil
from dataclasses import replace

import docker

from builder.engine.address import engine_address
from builder.engine.container import CannotStart, start
from builder.engine.steps import BuildRequest

BASE_ARGUMENTS = ("DEBIAN_IMAGE", "CUDA_IMAGE")
LIMITS = "echo nofile=$(ulimit -Sn):$(ulimit -Hn) nproc=$(ulimit -Su):$(ulimit -Hu)"


def adapted(api: docker.APIClient, job: BuildRequest) -> BuildRequest:
    # Given a name and a platform, Podman asks Docker Hub for a newer image of that name. An id stops that.
    bases = {name: _bare_id(api, job.arguments[name]) for name in BASE_ARGUMENTS if name in job.arguments}
    return replace(job, arguments={**job.arguments, **bases}, limits=_limits_of_a_container(api, bases["DEBIAN_IMAGE"]))


def _bare_id(api: docker.APIClient, image: str) -> str:
    return str(api.inspect_image(image)["Id"]).removeprefix("sha256:")


def _limits_of_a_container(api: docker.APIClient, image: str) -> tuple[str, ...]:
    """Podman keeps a container's limits within its own, but not a build step's, which may then fail to start."""
    try:
        with start(api, image) as container:
            printed = container.run(["bash", "-c", LIMITS]).stdout.decode()
    except CannotStart:
        return ()
    return tuple(printed.replace("unlimited", "-1").split())


def client_program() -> tuple[str, ...]:
    """It names the service, whose store need not be the one that a bare `podman` would use."""
    installed = [name for name in ("podman", "podman-remote", "docker") if shutil.which(name)]
    if installed == ["docker"]:
        return ("docker", "--host", engine_address())
    return (next(iter(installed), "podman"), "--url", engine_address())


def has_init(api: docker.APIClient, image: str) -> bool:
    """Podman's init, catatonit, is a package of its own."""
    try:
        with start(api, image, init=True):
            return True
    except CannotStart as error:
        return "init binary" not in str(error)
