"""Solves and installs packages of conda-forge."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from builder.catalog.stack import CondaPackage
from builder.host.network import NetworkSettings
from builder.support import process
from builder.support.errors import Unavailable
from builder.support.secrets import without_secrets
from builder.support.waiting import shown_if_long

JOB = Path(__file__).with_name("rattler_job.py")
LONGEST_JOB = 900
REMEDY = "Check the network and the conda channel settings, or choose another version."


class NoSolution(Unavailable):
    """The channel answers, but does not have it."""

    code = "conda-package-missing"


@dataclass(frozen=True)
class Solved:
    version: str
    package: CondaPackage


def solve_for_linux(specs: Sequence[str], glibc: str, network: NetworkSettings) -> dict[str, Solved]:
    """Return each package of the solution, by name and in the order of the names."""
    records = _run("solve", specs, network, glibc=glibc)
    solution = {}
    for name in sorted(records):
        record = records[name]
        if not record["sha256"]:
            cause = "The conda channel gives no SHA-256 for it."
            raise Unavailable(f"cannot pin {record['file']}", REMEDY, details=[cause])
        solution[name] = Solved(record["version"], CondaPackage(file=record["file"], sha256=record["sha256"]))
    return solution


def install(specs: Sequence[str], prefix: Path, network: NetworkSettings, cache: Path | None = None) -> None:
    """Install packages that run on this host. With no `cache`, rattler's own is used."""
    _run("install", specs, network, prefix=prefix, cache=cache)


def _run(job: str, specs: Sequence[str], network: NetworkSettings, **arguments: object) -> Any:
    """Return the result of one job of rattler_job.py."""
    channel = network.addresses.get("BUILDER_CONDA_FORGE", "conda-forge")
    # On standard input, since the channel's address may hold a login, which a command line would show to every user.
    request = json.dumps({"channel": channel, "specs": list(specs), **arguments}, default=str)
    summary = f"cannot get {specs[0]} from conda-forge"
    try:
        with shown_if_long("conda-forge"):
            output = process.run([sys.executable, JOB, job], stdin=request.encode(), timeout=LONGEST_JOB)
    except subprocess.TimeoutExpired:
        raise Unavailable(summary, REMEDY, details=[f"It took more than {LONGEST_JOB} s."]) from None
    if output.status != 0:
        raise Unavailable(summary, REMEDY, details=[without_secrets(_describe_crash(output))])
    answer = json.loads(output.stdout)
    if "error" in answer:
        error_class = NoSolution if answer["unsolvable"] else Unavailable
        raise error_class(summary, REMEDY, details=[without_secrets(answer["error"])])
    return answer["result"]


def _describe_crash(output: process.Output) -> str:
    description = f"rattler ended with status {output.status}."
    lines = output.stderr.decode(errors="replace").splitlines()
    if lines:
        description += f" {lines[-1]}"
    return description
