"""Reads every package of a solution that has no wheel."""

from builder.catalog.lock import Added
from builder.host.network import NetworkSettings
from builder.lock.direct_source import is_source, read_direct_source
from builder.lock.index import open_index
from builder.lock.pylock import Solution
from builder.lock.sdist import read_source_record
from builder.lock.source_record import SourceRecord


def source_records(pins: Added | Solution, network: NetworkSettings) -> list[SourceRecord]:
    unbuilt = [wheel for wheel in pins.wheels if wheel.name in pins.unbuilt]
    with open_index(network) as index:
        records = [read_source_record(wheel.name, wheel.version, index) for wheel in unbuilt]
    for pin in pins.sources:
        name, _, address = pin.partition(" @ ")
        if is_source(address):
            records.append(read_direct_source(address, network).model_copy(update={"name": name}))
    return records
