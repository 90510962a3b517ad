"""Moves the public tag to a digest that has run on a GPU, within the registry."""

import json
from pathlib import Path
from typing import Any

import requests

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.engine.login import login_for
from builder.host import registry
from builder.host.http import Session
from builder.support.errors import BadInput, StepFailed, Unavailable
from builder.support.files import read_text
from builder.workflows.transfer import immutable_tag

LOG_IN = "Run `docker login`, as someone who may write."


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
        raise StepFailed(
            f"{report} does not show that {', '.join(unproven)} passed", "The public tag stays where it is."
        )
    return str(image_id)


def promote(
    session: Session, image: ImageDefinition, lock: Lock, flavor: Flavor, repository: str, digest: str, image_id: str
) -> list[str]:
    login = _stored_login(repository)

    def ask(failure: str, method: str, reference: str, **content: Any) -> requests.Response:
        try:
            answer = registry.ask(session, method, repository, reference, login, **content)
        except registry.LoginRefused as refusal:
            raise Unavailable(failure, LOG_IN, details=[str(refusal)]) from None
        if not answer.ok:
            remedy = LOG_IN if answer.status_code in (401, 403) else "Check the name and the digest."
            raise Unavailable(failure, remedy, details=[f"The registry answers with status {answer.status_code}."])
        return answer

    manifest = ask(f"cannot read {repository}@{digest}", "GET", digest)
    # An engine with containerd's store knows an image by its manifest, and others by its configuration.
    if image_id not in (digest, manifest.json().get("config", {}).get("digest")):
        raise StepFailed(
            f"the report is of another image than {digest}", "Test that digest, after `builder pull --digest`."
        )

    moving = image.tag(repository, flavor, lock.variant)
    tags = [immutable_tag(moving, lock, image_id), moving]
    headers = {"Content-Type": manifest.headers["Content-Type"]}
    for tag in tags:
        ask(f"cannot write {tag}", "PUT", tag.rpartition(":")[2], headers=headers, data=manifest.content)
    return tags


def _stored_login(repository: str) -> registry.Login | None:
    # The SDK capitalises the keys that come from a credential helper, and not all of those from config.json.
    known = {key.lower(): value for key, value in login_for(repository).items()}
    if known.get("identitytoken"):
        return registry.IdentityToken(known["identitytoken"])
    if "password" in known:
        return registry.Password(known["username"], known["password"])
    return None
