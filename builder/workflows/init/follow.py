"""Brings a spec and its lock up to date with the project's files."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from builder.catalog.added_layers import with_layers_of
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.host.network import NetworkSettings
from builder.lock.index import open_index
from builder.lock.unbuilt import source_records
from builder.project.fill import frameworks_in
from builder.support.errors import BadInput
from builder.support.files import read_bytes, read_text, write_text
from builder.support.secrets import without_secrets
from builder.support.words import some_of
from builder.workflows import Say
from builder.workflows.init.attempt import Outcome, attempt
from builder.workflows.init.edit import edited, plan_in
from builder.workflows.init.gpu_packages import with_their_libraries
from builder.workflows.init.history import History
from builder.workflows.init.mend import with_later_packages
from builder.workflows.init.merge import merged
from builder.workflows.init.plan import Plan, make_plan
from builder.workflows.init.project import understand
from builder.workflows.init.record import Change, record_path
from builder.workflows.init.system import with_system_packages
from builder.workflows.lock_files import save_lock
from builder.workflows.lock_notes import lock_notes

# `init` would sooner move the date. Here that would move every other pin.
MOST_LATER = 50


def follow(image: ImageDefinition, change: Change, say: Say, save: bool) -> tuple[ImageDefinition, Lock]:
    """Return the image with the project's change, and its lock. If that does not resolve, nothing is written."""
    source = change.found.source
    say(f"Following {source} into {image.path}" if save else f"Following {source}, in memory only")
    image.refuse_credentials()
    earlier, network = image.stored_lock(), NetworkSettings.of_host()

    def try_to_lock(plan: Plan) -> Outcome:
        return attempt(plan, edited(image, plan), network, earlier)

    first = try_to_lock(merged(plan_in(image), change.before, change.record.asked, _fresh_plan(image, change, network)))
    outcome = first if first.lock else with_later_packages(first, try_to_lock, MOST_LATER)
    if not outcome:
        summary, _, reason = first.failure.partition("\n")
        fix = f"Change that there or in {image.path}, which is as it was. `builder init --force` would choose all anew."
        raise BadInput(summary, fix, where=source, details=reason.splitlines(), code="bad-spec")
    outcome = with_their_libraries(outcome, try_to_lock, network)
    assert outcome.lock

    plan = _with_system_packages_of_newcomers(outcome.plan, outcome.lock, earlier, network)
    followed = edited(image, plan)
    lock = with_layers_of(earlier, outcome.lock.model_copy(update={"spec": followed.spec_as_locked}))
    for note in [*plan.notes, *_differences(earlier, lock), *lock_notes(followed, lock)]:
        say(without_secrets(note))
    if save:
        _save(followed, lock, change)
    return followed, lock


def _fresh_plan(image: ImageDefinition, change: Change, network: NetworkSettings) -> Plan:
    """Return what `init` would first try today, with the spec's date."""
    found, record = deepcopy(change.found), change.record
    only = [key for key in record.frameworks if key in frameworks_in(found)]
    with open_index(network) as index:
        history = History(index)
        plan = make_plan(understand(found, image.spec.as_of, history, will_lock=True), only, history)
    # These have been said already.
    notes = [note for note in plan.notes if note not in change.record.left_out]
    return replace(plan, local=list(record.asked.local), notes=notes)


def _with_system_packages_of_newcomers(plan: Plan, lock: Lock, earlier: Lock | None, network: NetworkSettings) -> Plan:
    """What the other packages need has been added before, and the user may have taken it out since."""
    if not lock.added:
        return plan
    known = {wheel.name for wheel in earlier.installed_wheels} if earlier else set()
    newcomers = tuple(wheel for wheel in lock.added.wheels if wheel.name not in known)
    records = source_records(lock.added, network.with_indexes(plan.indexes, plan.find_links))
    only_new = lock.model_copy(update={"added": lock.added.model_copy(update={"wheels": newcomers})})
    served = with_system_packages(replace(plan, pip=[]), only_new, [each for each in records if each.name not in known])
    return replace(served, pip=plan.pip)


def _differences(earlier: Lock | None, lock: Lock) -> list[str]:
    if not earlier:
        return []
    old, new = (
        {wheel.name: wheel.version for wheel in each.installed_wheels} | {"Python": each.python.version}
        for each in (earlier, lock)
    )
    kinds = {
        "Added": [f"{name} {new[name]}" for name in new if name not in old],
        "Changed": [f"{name} {old[name]} to {new[name]}" for name in new if name in old and old[name] != new[name]],
        "Removed": [name for name in old if name not in new],
    }
    return [f"{kind} {some_of(things)}." for kind, things in kinds.items() if things] or ["No version changes."]


def _save(followed: ImageDefinition, lock: Lock, change: Change) -> None:
    """The record comes last, so that an interrupted change is followed again."""
    save_lock(followed, lock)
    for path, text in {**followed.unwritten_lists, followed.path: followed.document.text}.items():
        if text != read_text(path):
            _rewrite(path, text)
    write_text(record_path(followed.path), change.record.text())


def _rewrite(path: Path, text: str) -> None:
    """Keep a file's line endings, and the link to it."""
    write_text(path.resolve(), text.replace("\n", "\r\n") if b"\r" in read_bytes(path) else text)
