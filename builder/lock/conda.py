"""Solves and installs packages of conda-forge."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from builder.catalog.stack import CondaPackage
from builder.host.network import NetworkSettings
from builder.support.errors import Unavailable
from builder.support.secrets import without_secrets

JOB = Path(__file__).with_name("rattler_job.py")
REMEDY = "Check the network and the conda channel settings, or choose another version."


class NoSolution(Unavailable):
    """The channel answers, but does not have it."""


def solve_for_linux(specs: Sequence[str], glibc: str, network: NetworkSettings) -> dict[str, tuple[str, CondaPackage]]:
    """Each package's version and pin, by name."""
    pins = {}
    for name, (version, file, sha256) in sorted(_run("solve", specs, network, glibc=glibc).items()):
        if not sha256:
            raise Unavailable(f"cannot pin {file}", REMEDY, details=["The conda channel gives no SHA-256 for it."])
        pins[name] = version, CondaPackage(file=file, sha256=sha256)
    return pins


def install(specs: Sequence[str], prefix: Path, network: NetworkSettings, cache: Path | None = None) -> None:
    """For this host. With no `cache`, rattler's own is used."""
    _run("install", specs, network, prefix=prefix, cache=cache)


def _run(job: str, specs: Sequence[str], network: NetworkSettings, **arguments: object) -> Any:
    channel = network.addresses.get("BUILDER_CONDA_FORGE", "conda-forge")
    done = subprocess.run(
        [sys.executable, JOB, job],
        # The channel's address may hold a login, which a command line would show to every user.
        input=json.dumps({"channel": channel, "specs": list(specs), **arguments}, default=str),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        answer = {"error": " ".join([f"rattler ended with status {done.returncode}.", *done.stderr.splitlines()[-1:]])}
    else:
        answer = json.loads(done.stdout)
    if "error" in answer:
        raise (NoSolution if answer.get("unsolvable") else Unavailable)(
            f"cannot get {specs[0]} from conda-forge", REMEDY, details=[without_secrets(answer["error"])]
        )
    return answer["result"]
