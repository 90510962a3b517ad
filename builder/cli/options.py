"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from functools import partial

import click

from builder.catalog.choices import BACKENDS, FLAVORS, VARIANTS
from builder.gpus.selection import parse_selection
from builder.host.repository import REPOSITORY_PART
from builder.support.errors import BadInput


def _repository(context: click.Context, option: click.Parameter, name: str) -> str:
    if len(name) > 200 or not re.fullmatch(rf"(?:[\w.-]+:\d+/)?{REPOSITORY_PART}(?:/{REPOSITORY_PART})*", name):
        remedy = "Use lower case and no tag, as in `builder` or `ghcr.io/team/gpu`."
        raise BadInput(f"{name[:80]!r} is not a repository name", remedy)
    return name


def _none_if_auto(context: click.Context, option: click.Parameter, value: str) -> str | None:
    return None if value == "auto" else value


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
repository = click.option(
    "--repository",
    default="builder",
    show_default=True,
    envvar="BUILDER_REPOSITORY",
    show_envvar=True,
    callback=_repository,
    help="The part of the tag before the colon.",
)
flavor_or_auto = click.option(
    "--flavor",
    type=click.Choice(["auto", *FLAVORS], case_sensitive=False),
    default="auto",
    show_default=True,
    callback=_none_if_auto,
    help="auto is nvidia where that is to be had, and else portable.",
)
backend = click.option(
    "--backend",
    type=click.Choice(["auto", *BACKENDS], case_sensitive=False),
    default=lambda: "sdk" if os.environ.get("DOCKER_BUILDKIT") == "0" else "auto",
    envvar="BUILDER_BACKEND",
    show_envvar=True,
    callback=_none_if_auto,
    help="auto is BuildKit where the host has buildx, and else the SDK's builder.",
)
gpus = click.option(
    "--gpus",
    default="all",
    show_default=True,
    callback=lambda context, option, value: parse_selection(value),
    help="As for docker run: all, a count, or device=0,1.",
)
variant = click.option(
    "--variant",
    type=click.Choice(VARIANTS, case_sensitive=False),
    default="runtime",
    show_default=True,
    help="devel adds nvcc and headers, and jupyter JupyterLab.",
)
flavor = click.option("--flavor", type=click.Choice(FLAVORS, case_sensitive=False), required=True)
registry = click.option(
    "--registry",
    envvar="BUILDER_REGISTRY",
    show_envvar=True,
    help="Such as ghcr.io/team/gpu. By default, `registry` under [tool.builder] in pyproject.toml.",
)


def _matching(pattern: str, example: str) -> Callable[[click.Context, click.Parameter, str | None], str | None]:
    def check(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
        if value and not re.fullmatch(pattern, value):
            raise click.BadParameter(f"write it like {example}")
        return value or None

    return check


mark = click.option(
    "--mark",
    callback=_matching(r"[a-z0-9-]{1,20}", "candidate"),
    help="Push only the immutable tag, ending in this word.",
)
digest = partial(
    click.option, "--digest", callback=_matching(r"sha256:[0-9a-f]{64}", "sha256: and 64 digits"), help="As pushed."
)
