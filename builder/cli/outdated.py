from pathlib import Path

import click

from builder.catalog.choices import Flavor, flavors_for
from builder.cli import options
from builder.cli.output import echo, print_json, say
from builder.support.errors import Unavailable
from builder.workflows.outdated import find_news, update_markdown


@click.command("outdated")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.flavor_or_auto
@click.option("--add", "adding", is_flag=True, help="Also make an image for each new release.")
@click.option(
    "--markdown",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the findings to this file, or remove it if all is well.",
)
@options.locked
@options.as_json
def command(
    names: tuple[str, ...], flavor: Flavor | None, adding: bool, markdown: Path | None, locked: bool, as_json: bool
) -> None:
    """Find later framework releases, deleted base tags and vanished pins."""
    news = find_news(names, flavors_for(flavor), adding, locked, say)
    if as_json:
        missing = [{"name": lost.image, "pin": lost.outcome.pin} for lost in news.lost]
        print_json({"releases": news.releases, "missing": missing})
    else:
        for line in news.lines:
            echo(line)
    if markdown:
        update_markdown(markdown, news)

    if news.unchecked:
        summary = f"{len(news.unchecked)} pins could not be checked"
        raise Unavailable(summary, "Check the network and the mirrors.", details=[news.unchecked[0].detail])
    if not news.lines:
        say("Nothing is new, and every pin is there.")
