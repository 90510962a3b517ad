"""A CycloneDX bill of what is really in an image."""

import posixpath
from collections.abc import Mapping
from typing import Any

from cyclonedx.model import HashAlgorithm, HashType, Property
from cyclonedx.model.bom import Bom
from cyclonedx.model.component import Component, ComponentType
from cyclonedx.model.license import DisjunctiveLicense
from cyclonedx.output.json import JsonV1Dot6
from packageurl import PackageURL

from builder.suites.inspection import CheckOptions, inspect
from builder.suites.targets import CheckTarget
from builder.workflows.targets import TargetRequest, open_target


def sbom(name: str, subject: CheckTarget) -> str:
    with inspect(subject, CheckOptions(gpus=None)) as inspection:
        loaded = [target.load(library) for target in inspection.targets for library in target.libraries]
        told = {each["path"]: each["version"] for each in loaded if "path" in each}
        found = inspection.prober.ask("inventory", "inventory", libraries=list(told)).value

    bom, image = Bom(), subject.image
    whole = Component(name=name, version=image.id if image else None, type=ComponentType.CONTAINER, bom_ref="image")
    bom.metadata.component = whole
    parts = [*map(_package, found["packages"]), *(_library(each, told) for each in found["libraries"])]
    bom.components.update(parts)
    bom.register_dependency(whole, parts)
    return JsonV1Dot6(bom).output_as_string(indent=2)


def _package(found: Mapping[str, Any]) -> Component:
    url = PackageURL(found["type"], found.get("namespace"), found["name"], found["version"], found.get("qualifiers"))
    licences = [DisjunctiveLicense(name=found["licence"])] if found.get("licence") else []
    return Component(name=found["name"], version=found["version"], purl=url, bom_ref=str(url), licenses=licences)


def _library(found: Mapping[str, Any], told: Mapping[str, str | None]) -> Component:
    """No package manager knows the libraries of the portable flavor. Each says its version, or its file's name does."""
    name, _, in_name = posixpath.basename(found["path"]).partition(".so")
    # CUPTI tells only the level of its API, which is a bare number.
    versions = [each for each in map(told.get, found["names"]) if each and "." in each]
    version = next(iter(versions), in_name.lstrip(".") or None)
    return Component(
        name=name,
        group="NVIDIA",
        version=version,
        bom_ref=found["path"],
        hashes=[HashType(alg=HashAlgorithm.SHA_256, content=found["sha256"])],
        properties=[Property(name="builder:path", value=found["path"])],
    )


def sbom_of(request: TargetRequest) -> str:
    with open_target(request) as (name, target):
        return sbom(name, target)
