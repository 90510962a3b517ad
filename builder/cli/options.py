"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from functools import partial

import click
from click.core import ParameterSource

from builder.catalog.choices import BACKENDS, FLAVORS, VARIANTS
from builder.gpus.selection import parse_selection
from builder.host.cache_address import CacheAddress
from builder.host.repository import REPOSITORY
from builder.support.errors import BadInput

LONGEST_REPOSITORY = 200
SECONDS = click.IntRange(1, 7000)
FLAVOR = click.Choice(FLAVORS, case_sensitive=False)


def _repository(context: click.Context, option: click.Parameter, name: str) -> str:
    if len(name) > LONGEST_REPOSITORY or not re.fullmatch(REPOSITORY, name):
        fix = "Use lower case and no tag, as in `builder` or `ghcr.io/team/gpu`."
        raise BadInput(f"{name[:80]!r} is not a repository name", fix)
    return name


def _default_backend() -> str:
    return "sdk" if os.environ.get("DOCKER_BUILDKIT") == "0" else "auto"


def _none_if_auto(context: click.Context, option: click.Parameter, value: str) -> str | None:
    return None if value == "auto" else value


def none_unless_given(context: click.Context, option: click.Parameter, value: object) -> object:
    """For an option whose default yields to the spec."""
    return None if context.get_parameter_source(str(option.name)) is ParameterSource.DEFAULT else value


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
# For the commands that always print JSON.
always_json = click.option("--json", is_flag=True, hidden=True, expose_value=False)
locked = click.option(
    "--locked", is_flag=True, help="Fail with status 2 if a lock is missing or stale. Resolve nothing."
)
pull = click.option("--pull/--no-pull", default=True, help="--no-pull contacts no container registry.")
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
    help="auto takes the spec's. Without one, it takes nvidia where that can be had, and else portable.",
)
backend = click.option(
    "--backend",
    type=click.Choice(["auto", *BACKENDS], case_sensitive=False),
    default=_default_backend,
    envvar="BUILDER_BACKEND",
    show_envvar=True,
    callback=_none_if_auto,
    help="auto takes BuildKit where the host has buildx, and else the SDK's builder.",
)
_cache = partial(
    click.option,
    multiple=True,
    metavar="REPOSITORY[:TAG]",
    callback=lambda context, option, texts: [CacheAddress.parse(text) for text in texts],
)
cache_from = _cache("--cache-from", help="Take finished layers from BuildKit's cache in this registry.")
cache_to = _cache("--cache-to", help="Put the layers there, for other machines.")
gpus = click.option(
    "--gpus",
    default="all",
    show_default=True,
    callback=lambda context, option, value: parse_selection(value),
    help="Which GPUs to use, as for docker run: all, a count, or device=0,1.",
)
timeout = click.option(
    "--timeout", type=SECONDS, metavar="SECONDS", help="The time limit of each probe of the checks.  [default: 120]"
)
variant = click.option(
    "--variant",
    type=click.Choice(VARIANTS, case_sensitive=False),
    default="runtime",
    show_default=True,
    callback=none_unless_given,
    help="devel adds nvcc and headers. jupyter adds JupyterLab. A spec may set another default.",
)
flavor = click.option("--flavor", type=FLAVOR, required=True, help="The flavor of the image.")
registry = click.option(
    "--registry",
    envvar="BUILDER_REGISTRY",
    show_envvar=True,
    help=(
        "Where images are published, such as ghcr.io/team/gpu. "
        "By default, `registry` under [tool.builder] in pyproject.toml."
    ),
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
    click.option,
    "--digest",
    callback=_matching(r"sha256:[0-9a-f]{64}", "sha256: and 64 digits"),
    help="The digest that `push` or `publish` printed.",
)
