import click

from builder.catalog.images import find_one
from builder.catalog.lock import Lock
from builder.catalog.stack import CondaPackage
from builder.cli import options
from builder.cli.list_ import summary
from builder.cli.output import print_json, print_table, say
from builder.render import DEBIAN_IMAGE
from builder.store import locked


@click.command("show")
@click.argument("name")
@options.as_json
def command(name: str, as_json: bool) -> None:
    """Show an image's pins, and where each comes from."""
    image = find_one(name)
    lock = locked(image, say)
    if as_json:
        print_json(summary(image, lock) | {"lock_digest": lock.digest, "lock": lock.model_dump(mode="json")})
        return
    for heading, rows in [
        (f"{image.name}: {lock.title}", _overview(lock)),
        (
            "\nnvidia flavor (pins attested by these sources, not resolved against NVIDIA's servers)",
            _nvidia(lock),
        ),
        ("\nportable flavor (pinned by SHA-256)", _portable(lock)),
    ]:
        click.secho(heading, bold=True)
        print_table(rows, indent="  ")


def _overview(lock: Lock) -> list[list[str]]:
    rows = []
    for needs in lock.needs.values():
        linked = f", TensorRT {needs.tensorrt}" if needs.tensorrt else ""
        rows += [
            ["built for", f"CUDA {needs.cuda}, cuDNN {needs.cudnn}{linked}"],
            ["loads", " ".join([*needs.libraries, *needs.late_libraries, *needs.tensorrt_libraries])],
            ["GPU code", " ".join(needs.compute_capabilities) or "not stated by the wheel"],
        ]
    return [
        *rows,
        ["driver", f"{lock.stack.driver} or later"],
        ["Python", f"{lock.python.version} from conda-forge"],
        ["packages", f"{len(lock.wheels)} from PyPI, as of {lock.as_of}"],
        ["lock", lock.digest],
    ]


def _nvidia(lock: Lock) -> list[list[str]]:
    nvidia = lock.stack.nvidia
    packages = [*nvidia.packages, *nvidia.compiler, *(nvidia.tensorrt.packages if nvidia.tensorrt else ())]
    return [
        [nvidia.base.image, nvidia.base.evidence],
        *([package.pin, package.evidence] for package in packages),
    ]


def _portable(lock: Lock) -> list[list[str]]:
    portable = lock.stack.portable
    rows = [[DEBIAN_IMAGE, "Docker Hub, or bootstrapped from Debian's archive"]]
    for package in [*portable.packages, *(portable.tensorrt.packages if portable.tensorrt else ())]:
        rows.append([package.pin.partition("@")[0], "conda-forge" if isinstance(package, CondaPackage) else "PyPI"])
    return rows if portable.tensorrt else [*rows, ["TensorRT", "none in this flavor"]]
