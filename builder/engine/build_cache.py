"""Tells builder's records in BuildKit's cache from everyone else's, and removes them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from builder.engine.api import Api

Record = Mapping[str, Any]

# Every RUN of builder's begins with one of its scripts.
OWN_RUN = r"mount / from exec (/bin/sh -c )?/opt/builder/"
# These say nothing of their owner, so they belong to the RUN that they lie under or on.
NAMELESS = r"fileop target|\[[^\]]*\] (COPY|WORKDIR) |from local|pulled from"


def remove_record(api: Api, record_id: str) -> bool:
    """Remove one record. Return False if the engine keeps it, since it is in use or an image holds it."""
    # The SDK's types lack this filter.
    filters: Any = {"id": record_id}
    return bool(api.prune_builds(filters=filters).get("CachesDeleted"))


def release_removed_images(api: Api) -> None:
    """Remove builder's records that no image shares. The stages that fetch Python are small, and stay."""
    for record in own_records(api.df().get("BuildCache") or []):
        if not record["Shared"] and "install_python.py" not in record["Description"]:
            remove_record(api, record["ID"])


def own_records(records: Sequence[Record]) -> list[Record]:
    """Return builder's records, each before the one that it is built on, without those that another's step needs."""
    by_id = {record["ID"]: record for record in records}
    lineages = {record_id: lineage_of(record_id, by_id) for record_id in by_id}
    own_runs = _ids_described_as(OWN_RUN, records)
    candidates = own_runs | _ids_described_as(NAMELESS, records)

    ours: set[str] = set()
    for record_id in candidates:
        lineage = lineages[record_id]
        if own_runs.intersection(lineage):
            ours |= candidates.intersection(lineage)

    needed_by_others: set[str] = set()
    for record_id in by_id.keys() - ours:
        needed_by_others.update(lineages[record_id])

    deepest_first = sorted(ours - needed_by_others, key=lambda record_id: len(lineages[record_id]), reverse=True)
    return [by_id[record_id] for record_id in deepest_first]


def _ids_described_as(pattern: str, records: Sequence[Record]) -> set[str]:
    return {record["ID"] for record in records if re.match(pattern, record.get("Description", ""))}


def lineage_of(record_id: str, by_id: Mapping[str, Record]) -> list[str]:
    """Return this id, and those of all the records that it is built on."""
    record = by_id[record_id]
    # The key depends on the engine, and some write it with a space.
    parents = record.get("Parents") or record.get(" Parents") or [record.get("Parent")]
    lineage = [record_id]
    for parent in parents:
        if parent in by_id:
            lineage += lineage_of(parent, by_id)
    return lineage
