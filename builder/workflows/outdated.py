"""`builder outdated`: finds later releases of the images' frameworks, and pins that have vanished."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from packaging.version import Version

from builder.catalog.choices import Flavor
from builder.catalog.images import ImageDefinition, named_or_own
from builder.host.network import NetworkSettings
from builder.lock.index import Index, open_index
from builder.lock.release import listing
from builder.lock.requirement import Wanted
from builder.lock.verify.outcome import Outcome
from builder.needs.frameworks import FRAMEWORKS
from builder.support.errors import BadInput
from builder.support.files import read_text, write_text
from builder.support.versions import series
from builder.workflows import Say
from builder.workflows.add import add
from builder.workflows.locks import locks_to_read
from builder.workflows.relock import verify_locks

HEADING = "# What `builder outdated` found\n"
# Later than any release, so that it names the project that has today's GPU builds.
FUTURE_VERSION = "99"


@dataclass(frozen=True)
class LostPin:
    image: str
    outcome: Outcome


@dataclass
class News:
    releases: list[str]
    """As requirements."""
    lost: list[LostPin] = field(default_factory=list)
    unchecked: list[Outcome] = field(default_factory=list)
    """The pins whose server gave no answer."""
    additions: dict[str, str] = field(default_factory=dict)
    """For each release that was to get an image, a sentence on how that went."""

    @property
    def lines(self) -> list[str]:
        """A list in Markdown."""
        lines = [f"- New release: `{each}`. {self.additions.get(each, '')}".rstrip() for each in self.releases]
        return lines + [f"- `{each.image}` has lost `{each.outcome.pin}`: {each.outcome.detail}" for each in self.lost]


def find_news(names: Sequence[str], flavors: Sequence[Flavor], add_images: bool, locked: bool, say: Say) -> News:
    locks = locks_to_read(named_or_own(names), locked, say)
    with open_index(NetworkSettings.of_host()) as index:
        news = News(new_releases(list(locks), index))
    for name, outcomes in verify_locks(locks, flavors):
        news.lost += [LostPin(name, outcome) for outcome in outcomes if outcome.status == "missing"]
        news.unchecked += [outcome for outcome in outcomes if outcome.status == "unknown"]
    if add_images:
        news.additions = {release: _add_image(release) for release in news.releases}
    return news


def update_markdown(path: Path, news: News) -> None:
    """Write the news there. If all is known to be well, remove what an earlier run wrote."""
    if news.lines:
        write_text(path, "\n".join([HEADING, *news.lines, ""]))
    elif not news.unchecked and path.is_file() and read_text(path).startswith(HEADING):
        path.unlink()


def new_releases(images: Sequence[ImageDefinition], index: Index) -> list[str]:
    """Return, as requirements, the last patch of each series from the latest that an image has on."""
    requirements = []
    for key, framework in FRAMEWORKS.items():
        in_use = [image.spec.frameworks[key] for image in images if key in image.spec.frameworks]
        if not in_use:
            continue
        latest = max(Version(Version(version).public) for version in in_use)
        last_patches = {}
        for version, files in sorted(listing(index, framework.gpu_distribution(FUTURE_VERSION)).items()):
            is_yanked = all(file.is_yanked for file in files)
            if version > latest and not (version.is_prerelease or version.local or is_yanked):
                last_patches[series(str(version))] = version
        requirements += [f"{key}=={version}" for version in last_patches.values()]
    return requirements


def _add_image(requirement: str) -> str:
    try:
        added = add([Wanted.parse(requirement)], {}, None, NetworkSettings.of_host())
    except BadInput as refusal:
        return " ".join(["It has no image yet:", refusal.summary, *refusal.explanation])
    return f"Added as `{added.image.name}`."
