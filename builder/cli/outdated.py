from pathlib import Path

import click

from builder.catalog.choices import FLAVORS, Flavor
from builder.catalog.images import named_or_own
from builder.cli import options
from builder.cli.output import print_json, say
from builder.host.network import NetworkSettings
from builder.lock.index import open_index
from builder.lock.requirement import Wanted
from builder.lock.verify.pins import verify
from builder.support.errors import BadInput, Unavailable
from builder.support.files import read_text, write_text
from builder.workflows.add import add
from builder.workflows.locks import locked
from builder.workflows.outdated import new_releases

HEADING = "# What `builder outdated` found\n"


@click.command("outdated")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.flavor_or_auto
@click.option("--add", "adding", is_flag=True, help="Also make an image for each new release.")
@click.option(
    "--markdown", type=click.Path(dir_okay=False, path_type=Path), help="Write it here, or remove this if all is well."
)
@options.as_json
def command(names: tuple[str, ...], flavor: Flavor | None, adding: bool, markdown: Path | None, as_json: bool) -> None:
    """Find later framework releases, deleted base tags and vanished pins."""
    images = named_or_own(names)
    locks = [locked(image, say) for image in images]
    with open_index(NetworkSettings.of_host()) as index:
        releases = list(new_releases(images, index))
    network = NetworkSettings.of_host().with_indexes([index for image in images for index in image.asked.indexes])
    outcomes = dict(zip(images, verify(locks, [flavor] if flavor else FLAVORS, network), strict=True))
    missing = [(image.name, pin) for image, pins in outcomes.items() for pin in pins if pin.status == "missing"]

    lines = [f"- New release: `{each}`.{_added(each) if adding else ''}" for each in releases]
    lines += [f"- `{name}` has lost `{pin.pin}`: {pin.detail}" for name, pin in missing]
    if as_json:
        print_json({"releases": releases, "missing": [{"name": name, "pin": pin.pin} for name, pin in missing]})
    elif lines:
        click.echo("\n".join(lines))
    if markdown and lines:
        write_text(markdown, "\n".join([HEADING, *lines, ""]))
    if unknown := [pin.detail for pins in outcomes.values() for pin in pins if pin.status == "unknown"]:
        raise Unavailable(
            f"{len(unknown)} pins could not be checked", "Check the network and the mirrors.", details=[unknown[0]]
        )
    if not lines:
        say("Nothing is new, and every pin is there.")
    if markdown and not lines and markdown.is_file() and read_text(markdown).startswith(HEADING):
        markdown.unlink()


def _added(requirement: str) -> str:
    try:
        return f" Added as `{add([Wanted.parse(requirement)], {}, None, NetworkSettings.of_host()).image.name}`."
    except BadInput as refusal:
        return f" It has no image yet: {' '.join(str(refusal).split())}"
