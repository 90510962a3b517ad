import difflib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import click

from builder.catalog.choices import Flavor, flavors_for
from builder.cli import options
from builder.cli.output import echo, print_json, print_list, say
from builder.lock.verify.outcome import Outcome
from builder.support.errors import StepFailed, Unavailable
from builder.workflows.relock import Relocked, relock, verify_stored


@click.command("lock")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--verify", is_flag=True, help="Change nothing; check that every pin and base tag still exists.")
@click.option("--flavor", type=options.FLAVOR, help="Verify this flavor's pins only.")
@options.as_json
def command(names: tuple[str, ...], verify: bool, flavor: Flavor | None, as_json: bool) -> None:
    """Resolve pins again, and write the lock and Dockerfiles beside each spec.

    With no NAME: the images in images/ of this folder, or else the catalog.
    """
    if verify:
        _verify(names, flavors_for(flavor), as_json)
    elif flavor:
        raise click.UsageError("--flavor goes with --verify. A lock is for both flavors.")
    elif as_json:
        print_json(
            [{"name": each.name, "path": str(each.path), "changed": each.changed} for each in relock(names, say)]
        )
    else:
        for relocked in relock(names, say):
            _print_changes(relocked)


def _print_changes(relocked: Relocked) -> None:
    if not relocked.changed:
        echo(f"{relocked.name}: unchanged")
        return
    changes: list[str] = []
    if relocked.before:
        diff = difflib.unified_diff(relocked.before.splitlines(), relocked.after.splitlines(), n=1, lineterm="")
        _old_name, _new_name, *changes = diff
    print_list(f"{relocked.name}: wrote {relocked.path}", changes)


def _verify(names: Sequence[str], flavors: Sequence[Flavor], as_json: bool) -> None:
    verified = verify_stored(names, flavors)
    if as_json:
        print_json([{"name": name, "pins": [asdict(pin) for pin in pins]} for name, pins in verified])
    else:
        for name, pins in verified:
            _print_pins(name, pins)

    statuses = {pin.status for _, pins in verified for pin in pins}
    if "missing" in statuses:
        raise StepFailed("some pins are missing", "Check that your mirrors are complete, or use the other flavor.")
    if "unknown" in statuses:
        raise Unavailable("some pins could not be checked", "Check the network, and the proxy and mirror settings.")


def _print_pins(name: str, pins: Sequence[Outcome]) -> None:
    found = [pin for pin in pins if pin.status == "found"]
    lines = [f"missing  {pin.pin}: {pin.detail}" for pin in pins if pin.status == "missing"]
    unknown = Counter(pin.detail for pin in pins if pin.status == "unknown")
    lines += [f"unknown  {count} of them: {why}" for why, count in unknown.items()]
    print_list(f"{name}: found {len(found)} of {len(pins)} pins", lines)
