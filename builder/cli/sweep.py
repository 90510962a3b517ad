import click

from builder.catalog.choices import Backend, Flavor
from builder.cli import options
from builder.cli.output import echo, print_json, print_list, say
from builder.support.errors import StepFailed
from builder.workflows.sweep import plan_sweep, sweep


@click.command("sweep")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--flavor", type=options.FLAVOR, default="portable", show_default=True, help="The flavor to build.")
@options.pull
@click.option("--again", is_flag=True, help="Also build the images that have a current, passing report.")
@options.backend
@options.locked
@options.as_json
def command(
    names: tuple[str, ...],
    flavor: Flavor,
    pull: bool,
    again: bool,
    backend: Backend | None,
    locked: bool,
    as_json: bool,
) -> int:
    """Build, check and remove each image, and store its report. Run it again to resume."""
    plan = plan_sweep(names, flavor, again, locked, say)
    failures: dict[str, list[str]] = {name: [] for name in plan.names}
    for number, report in enumerate(sweep(plan, pull, backend, say), 1):
        failures[report.name] = [str(check) for check in report.failed]
        result = "FAILED" if report.failed else "passed"
        print_list(f"[{number}/{len(plan.pending)}] {report.name} {result}", report.failed, err=as_json)

    if as_json:
        print_json([{"name": name, "passed": not failed, "failures": failed} for name, failed in failures.items()])
    else:
        proven = [name for name, failed in failures.items() if not failed]
        echo(f"{len(proven)} of {len(plan.names)} proven in the {flavor} flavor")
    return StepFailed.exit_status if any(failures.values()) else 0
