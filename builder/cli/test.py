from pathlib import Path

import click

from builder.catalog.images import find_one, matching, nearest
from builder.cli import options
from builder.cli.output import print_json, say
from builder.cli.report_table import print_report
from builder.errors import BadInput, Fault
from builder.fields import FLAVORS, Flavor


@click.command("test")
@click.argument("target")
@options.flavor_or_auto
@click.option("--require-gpu", is_flag=True, help="Fail, not skip, where there is no GPU.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write JUnit XML to this file.")
@options.repository
@options.as_json
def command(
    target: str, flavor: Flavor | None, require_gpu: bool, junit: Path | None, repository: str, as_json: bool
) -> int:
    """Check a built image. TARGET is a NAME, or the tag or id of a local image."""
    # These take longer to import than `builder --help` takes to run.
    from builder.engine.client import connect, local_image
    from builder.suites.runner import run_suites

    if matching(target):
        references = [find_one(target).tag(repository, each) for each in ([flavor] if flavor else FLAVORS)]
        missing = BadInput(
            f"{target} is not built: there is no {' or '.join(references)}", f"Run `builder build {target}`."
        )
    else:
        references = [target]
        remedy = f"Pull or build it first. {nearest(target)}"
        missing = BadInput(f"{target!r} is neither in the catalog nor an image on this engine", remedy)
    with connect() as api:
        present = [(reference, image) for reference in references if (image := local_image(api, reference))]
        if not present:
            raise missing
        reference, image = present[0]
        say(f"Checking {reference}")
        report = run_suites(api, image, require_gpu=require_gpu, junit=junit)
    if as_json:
        print_json(report.as_json() | {"image": reference})
    else:
        print_report(report)
    return Fault.exit_status if report.failed else 0
