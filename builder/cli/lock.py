import difflib
from dataclasses import asdict

import click

from builder.catalog.choices import FLAVORS, Flavor
from builder.catalog.images import ImageDefinition, named_or_own
from builder.catalog.lock import Lock, dump, load
from builder.cli import options
from builder.cli.output import print_json
from builder.host.network import NetworkSettings
from builder.lock.verify.pins import verify
from builder.support.errors import BadInput, StepFailed, Unavailable
from builder.workflows.locks import relock, relock_variants


@click.command("lock")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--verify", is_flag=True, help="Change nothing; check that every pin and base tag still exists.")
@click.option("--flavor", type=click.Choice(FLAVORS, case_sensitive=False), help="Verify this flavor's pins only.")
@options.as_json
def command(names: tuple[str, ...], verify: bool, flavor: Flavor | None, as_json: bool) -> int:
    """Resolve pins again, and write the lock and Dockerfiles beside each spec.

    With no NAME: the images in images/ of this folder, or else the catalog.
    """
    if flavor and not verify:
        raise click.UsageError("--flavor goes with --verify. A lock is for both flavors.")
    images = named_or_own(names)
    if verify:
        return _verify(images, (flavor,) if flavor else FLAVORS, as_json)
    _relock(images, as_json)
    return 0


def _relock(images: list[ImageDefinition], as_json: bool) -> None:
    results = []
    for image in images:
        before = dump(load(image.lock_path, Lock)) if image.lock_path.exists() else None
        lock = relock(image)
        relock_variants(image, lock)
        after = dump(lock)
        results.append({"name": image.name, "path": str(image.lock_path), "changed": before != after})
        if as_json:
            continue
        click.echo(f"{image.name}: {'unchanged' if before == after else f'wrote {image.lock_path}'}")
        if before:
            for line in list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm=""))[2:]:
                click.echo(f"  {line}")
    if as_json:
        print_json(results)


def _verify(images: list[ImageDefinition], flavors: tuple[Flavor, ...], as_json: bool) -> int:
    network = NetworkSettings.of_host().with_indexes([index for image in images for index in image.asked.indexes])
    outcomes = dict(zip(images, verify([_stored(image) for image in images], flavors, network), strict=True))
    if as_json:
        print_json([{"name": image.name, "pins": list(map(asdict, pins))} for image, pins in outcomes.items()])
    else:
        for image, pins in outcomes.items():
            click.echo(f"{image.name}: found {sum(pin.status == 'found' for pin in pins)} of {len(pins)} pins")
            for pin in (pin for pin in pins if pin.status == "missing"):
                click.echo(f"  missing  {pin.pin}: {pin.detail}")
            unknown = [pin.detail for pin in pins if pin.status == "unknown"]
            for why in dict.fromkeys(unknown):
                click.echo(f"  unknown  {unknown.count(why)} of them: {why}")
    statuses = {pin.status for pins in outcomes.values() for pin in pins}
    if "missing" in statuses:
        raise StepFailed("some pins are missing", "Check that your mirrors are complete, or use the other flavor.")
    if "unknown" in statuses:
        raise Unavailable("some pins could not be checked", "Check the network, and the proxy and mirror settings.")
    return 0


def _stored(image: ImageDefinition) -> Lock:
    if not (lock := image.current_lock()):
        raise BadInput(f"{image.lock_path} is missing, or older than its spec", f"Run `builder lock {image.path}`.")
    return lock
