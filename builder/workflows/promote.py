"""`builder promote`: moves the public tag to a digest that has run on a GPU, within the registry."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

from builder.catalog.choices import Flavor, Variant
from builder.catalog.images import find_one
from builder.catalog.report import TIMED_OUT, is_execution
from builder.engine.login import login_for
from builder.host import registry
from builder.host.http import Session, open_session
from builder.host.network import NetworkSettings
from builder.support.errors import BadInput, StepFailed, Unavailable
from builder.support.files import read_text
from builder.workflows import Say
from builder.workflows.locks import locks_to_read
from builder.workflows.tags import immutable_tag

LOG_IN = "Run `docker login`, as someone who may write."


@dataclass(frozen=True)
class Candidate:
    """A pushed image, with the report of its run on a GPU."""

    repository: str
    digest: str
    report: Path


@dataclass(frozen=True)
class Promoted:
    name: str
    digest: str
    tags: list[str]


def promote(
    name: str, flavor: Flavor, variant: Variant | None, candidate: Candidate, locked: bool, say: Say
) -> Promoted:
    named = find_one(name)
    image_id = _id_of_proven_image(candidate.report)
    [(image, lock)] = locks_to_read([named], locked, say, variant).items()
    moving = image.tag(candidate.repository, flavor, lock.variant)
    tags = [immutable_tag(moving, lock, image_id), moving]

    with open_session(NetworkSettings.of_host(), "the registry") as session:
        manifests = _Manifests(session, candidate.repository)
        manifest = manifests.read(candidate.digest)
        # An engine with containerd's store knows an image by its manifest, and others by its configuration.
        configuration = manifest.json().get("config", {}).get("digest")
        if image_id not in (candidate.digest, configuration):
            fix = "Test that digest, after `builder pull --digest`."
            raise StepFailed(f"the report is of another image than {candidate.digest}", fix, code="not-checked")
        for tag in tags:
            manifests.write(tag, manifest)
    return Promoted(image.name, candidate.digest, tags)


def _id_of_proven_image(report: Path) -> str:
    """Return the id of the report's image, or raise unless the report shows that it ran on a GPU."""
    try:
        data = json.loads(read_text(report))
        image_id = str(data["image_id"])
        statuses = {str(check["id"]): str(check["status"]) for check in data["checks"]}
        unfinished = [str(check["id"]) for check in data["checks"] if check.get("cause") == TIMED_OUT]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{report} is not a report", "Give what `builder test --json` printed.") from None

    unproven = [check for check, status in statuses.items() if status == "failed"] + unfinished
    executions = {status for check, status in statuses.items() if is_execution(check)}
    if not unproven and executions != {"passed"}:
        unproven = ["execution"]
    if unproven:
        summary = f"{report} does not show that {', '.join(unproven)} passed"
        raise StepFailed(summary, "The public tag stays where it is.", code="check-failed")
    return image_id


class _Manifests:
    """Those of one repository, with the login that is stored for it."""

    def __init__(self, session: Session, repository: str) -> None:
        self._session = session
        self._repository = repository
        self._login = _stored_login(repository)

    def read(self, digest: str) -> requests.Response:
        return self._ask(f"cannot read {self._repository}@{digest}", "GET", digest)

    def write(self, tag: str, manifest: requests.Response) -> None:
        headers = {"Content-Type": manifest.headers["Content-Type"]}
        self._ask(f"cannot write {tag}", "PUT", tag.rpartition(":")[2], headers=headers, data=manifest.content)

    def _ask(self, failure: str, method: str, reference: str, **content: Any) -> requests.Response:
        try:
            answer = registry.ask(self._session, method, self._repository, reference, self._login, **content)
        except registry.LoginRefused as refusal:
            raise Unavailable(failure, LOG_IN, details=[str(refusal)]) from None
        if not answer.ok:
            fix = LOG_IN if answer.status_code in (401, 403) else "Check the name and the digest."
            raise Unavailable(failure, fix, details=[f"The registry answers with status {answer.status_code}."])
        return answer


def _stored_login(repository: str) -> registry.Login | None:
    # The SDK capitalises the keys that come from a credential helper, and not all of those from config.json.
    stored = {key.lower(): value for key, value in login_for(repository).items()}
    if stored.get("identitytoken"):
        return registry.IdentityToken(stored["identitytoken"])
    if "password" in stored:
        return registry.Password(stored["username"], stored["password"])
    return None
