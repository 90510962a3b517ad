"""Which frameworks a project uses, and which of them it means for the GPU."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.framework import Framework
from builder.needs.frameworks.names import framework_implied, framework_named
from builder.project.dependencies import Dependencies, holds
from builder.support.errors import BadInput

ORDER = ("gpu", "either", "cpu")


@dataclass(frozen=True)
class Use:
    key: str
    lines: tuple[Requirement, ...]
    versions: SpecifierSet
    """Without any local part."""
    local: str
    cuda: str | None
    meant_for: str

    @property
    def framework(self) -> Framework:
        return FRAMEWORKS[self.key]

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(map(str, self.lines))) or self.key


def uses_of(found: Dependencies, python: str) -> list[Use]:
    """Those that are plainly for the GPU first. `python` decides between lines that differ by marker."""
    lines = [each for each in found.requirements + found.constraints if framework_named(each.name)]
    keys = [str(framework_named(each.name)) for each in found.requirements if framework_named(each.name)]
    if not keys:
        keys = [key for each in found.requirements if (key := framework_implied(each.name))][:1]
        found.notes += [f"It names no framework, but has packages that need {FRAMEWORKS[key].title}." for key in keys]
    if not keys:
        remedy = "If the code needs one all the same, add it there, or run `builder add FRAMEWORK==VERSION`."
        raise BadInput(f"{found.files[0]} names none of {', '.join(FRAMEWORKS)}", remedy)
    uses = []
    for key in dict.fromkeys(keys):
        own = [each for each in lines if framework_named(each.name) == key]
        uses.append(_use(key, [each for each in own if holds(each.marker, python)] or own[:1], found))
    return sorted(uses, key=lambda use: ORDER.index(use.meant_for))


def _use(key: str, lines: Sequence[Requirement], found: Dependencies) -> Use:
    # Where both builds are listed, the one for the GPU speaks.
    chosen = [each for each in lines if each.name.endswith("-gpu")] or lines
    # jaxlib was numbered apart from jax.
    chosen = [each for each in chosen if each.name == key] or chosen
    text = ",".join(filter(None, map(_versions, chosen)))
    local = next(iter(re.findall(r"\+([a-z0-9.]+)", text)), "")
    said = " ".join([*(f"{each.name} {each.extras}" for each in lines), local])
    if FRAMEWORKS[key].family and not local:
        said += " ".join(re.findall(r"/(?:cu\d+|cpu)\b", " ".join(found.indexes + found.link_pages))[:1])
    cuda = re.search(r"\bcu(\d\d)(\d)\b|cuda(1\d)", said)
    is_cpu = "cpu" in said or any(each.name in FRAMEWORKS[key].cpu_distributions and each.name == key for each in lines)
    meant_for = "gpu" if cuda or re.search("gpu|cuda", said) else "cpu" if is_cpu else "either"
    named = ".".join(filter(None, cuda.groups())) if cuda else found.cuda
    return Use(key, tuple(lines), SpecifierSet(re.sub(r"\+[a-z0-9.]+", "", text)), local, named, meant_for)


def _versions(line: Requirement) -> str:
    """An address of a wheel names its version."""
    named = re.search(r"/\w+-(\d[^-/]*)-[^/]*\.whl", (line.url or "").replace("%2B", "+"))
    return f"=={named[1]}" if named else str(line.specifier).replace("===", "==")
