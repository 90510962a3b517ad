"""Moves the public tag to a digest that has run on a GPU, within the registry."""

import json
from pathlib import Path

from builder import registry
from builder.catalog.images import Image
from builder.catalog.lock import Lock
from builder.choices import Flavor
from builder.engine.login import login_for
from builder.errors import BadInput, Fault, Lacking
from builder.files import read_text
from builder.lock.index import Index
from builder.publish.transfer import immutable_tag


def proven_image(report: Path) -> str:
    """The id of the image that this report shows to have run on a GPU."""
    try:
        data = json.loads(read_text(report))
        statuses, image_id = {check["id"]: check["status"] for check in data["checks"]}, data["image_id"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{report} is not a report", "Give what `builder test --json` printed.") from None
    executed = [status for name, status in statuses.items() if name.partition("@")[0] == "execution"]
    if "failed" in statuses.values() or set(executed) != {"passed"}:
        unproven = [name for name, status in statuses.items() if status == "failed"] or ["execution"]
        raise Fault(f"{report} does not show that {', '.join(unproven)} passed", "The public tag stays where it is.")
    return str(image_id)


def promote(
    session: Index, image: Image, lock: Lock, flavor: Flavor, repository: str, digest: str, image_id: str
) -> list[str]:
    known = {key.lower(): value for key, value in login_for(repository).items()}
    login = (known["username"], known["password"]) if "password" in known else None
    manifest = registry.ask(session, "GET", repository, digest, login)
    if not manifest.ok:
        raise _refusal(f"cannot read {repository}@{digest}", manifest.status_code)
    # An engine with containerd's store knows an image by its manifest, and others by its configuration.
    if image_id not in (digest, manifest.json().get("config", {}).get("digest")):
        raise Fault(f"the report is of another image than {digest}", "Test that digest, after `builder pull --digest`.")

    moving = image.tag(repository, flavor, lock.variant)
    tags = [immutable_tag(moving, lock, image_id), moving]
    headers = {"Content-Type": manifest.headers["Content-Type"]}
    for tag in tags:
        answer = registry.ask(session, "PUT", repository, tag.rpartition(":")[2], login, headers, manifest.content)
        if not answer.ok:
            raise _refusal(f"cannot write {tag}", answer.status_code)
    return tags


def _refusal(summary: str, status: int) -> Lacking:
    remedy = (
        "Run `docker login`, as someone who may write." if status in (401, 403) else "Check the name and the digest."
    )
    return Lacking(summary, f"The registry answers with status {status}.", remedy)
