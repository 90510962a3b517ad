from typing import Any

import click

from builder.cli import options
from builder.cli.output import echo, print_json, say
from builder.host.network import NetworkSettings
from builder.lock.requirement import Wanted
from builder.workflows.add import add
from builder.workflows.show import entry


@click.command("add")
@click.argument("requirements", metavar="REQUIREMENT...", nargs=-1, required=True)
@click.option("--python", metavar="3.X", help="By default, the second newest that the release has wheels for.")
@click.option("--cuda", metavar="X.Y", help="By default, what the wheel asks for.")
@click.option("--cudnn", metavar="X.Y", help="By default, what the wheel asks for.")
@click.option("--tensorrt/--no-tensorrt", default=True, help="--no-tensorrt leaves it out of both flavors.")
@click.option("--as-of", metavar="DATE", help="Lock packages as of this day. By default, three after the release.")
@click.option("--name", help="By default, one like tf-2.8-cuda11.2.")
@options.as_json
def command(requirements: tuple[str, ...], name: str | None, as_json: bool, **choices: Any) -> None:
    """Make an image for any release, such as tensorflow==2.6.0, in images/ of this folder."""
    wanted = [Wanted.parse(text) for text in requirements]
    say("Resolving " + " and ".join(f"{each.name}{each.versions}" for each in wanted))
    added = add(wanted, choices, name, NetworkSettings.of_host())
    shown = entry(added.image, added.lock)
    if as_json:
        print_json(shown | {"path": str(added.image.path), "new": added.is_new})
        return

    outcome = "Added" if added.is_new else "Already there:"
    contents = [added.lock.title, f"Python {shown['python']}", f"CUDA {shown['cuda']}", f"cuDNN {shown['cudnn']}"]
    if shown["tensorrt"]:
        contents.append(f"TensorRT {shown['tensorrt']}")
    echo(f"{outcome} {added.image.name} in {added.image.path.parent}")
    echo(f"  {', '.join(contents)}")
    echo(f"Build it: builder build {added.image.name}")
