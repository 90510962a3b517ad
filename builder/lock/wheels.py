"""Resolves Python packages with uv, and tries again where an index's dates or a source archive were in the way."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache

from packaging.requirements import Requirement

from builder.host.network import NetworkSettings
from builder.lock.direct_source import is_source, read_direct_source
from builder.lock.index import Index, open_index, pytorch_indexes
from builder.lock.pylock import Solution
from builder.lock.python import temporary_python
from builder.lock.release import by_version, first_upload
from builder.lock.sdist import read_source_record
from builder.lock.source_record import SourceRecord
from builder.lock.uv_compile import ResolveRequest, Unsatisfiable, compile_with_uv
from builder.lock.wheel_platform import Platform
from builder.project.dependencies import ADDRESS, package_of
from builder.project.local_package import UNKNOWN_VERSION

RUN_SETUP = "BUILDER_RUN_SETUP"

_is_only_reading = ContextVar("is_only_reading", default=False)


def resolve_wheels(request: ResolveRequest, network: NetworkSettings) -> Solution:
    """Return a pin for each package that the request needs, or raise Unsatisfiable."""
    records = _records_read(request.platform, may_run_setup(), *network.urls)
    return _resolve(_with_direct_sources(replace(request, records=tuple(records)), network), network)


def may_run_setup() -> bool:
    """Tell whether the user lets a package's own code run on this host, where its files do not tell enough."""
    return not _is_only_reading.get() and os.environ.get(RUN_SETUP, "").lower() in ("1", "true", "yes")


@contextmanager
def running_no_code() -> Iterator[None]:
    """Within the block, no package's code runs, whatever the user lets other commands do."""
    token = _is_only_reading.set(True)
    try:
        yield
    finally:
        _is_only_reading.reset(token)


@cache
def _records_read(platform: Platform, *settings: object) -> list[SourceRecord]:
    """Return the list of those that were needed so far. Learning that one is needed costs a run of uv."""
    return []


def _resolve(request: ResolveRequest, network: NetworkSettings, runs_setup: bool = False) -> Solution:
    try:
        return compile_with_uv(request, sys.executable, network, runs_setup)
    except Unsatisfiable as failure:
        wider = (
            _allowing_undated_files(request, failure)
            or _ignoring_pytorchs_dates(request, failure, network)
            or _with_source_record(request, failure, network)
        )
        if not wider and not failure.is_failed_build:
            raise
        if not wider and not may_run_setup():
            # The rest of uv's account is about the Python that was kept from starting.
            remedy = f"Its files do not tell what it requires. With {RUN_SETUP}=1, `builder lock` runs its code here."
            raise Unsatisfiable(f"{failure.account.splitlines()[0]}\n{remedy}", failure.undated) from None
    if wider:
        return _resolve(wider, network, runs_setup)
    if not runs_setup:
        return _resolve(request, network, runs_setup=True)
    # An old sdist may not run on this host's Python.
    with temporary_python(request.platform.python, network) as python:
        return compile_with_uv(request, python, network, may_run_setup=True)


def _with_direct_sources(request: ResolveRequest, network: NetworkSettings) -> ResolveRequest:
    """Return a request that says what each repository and archive is called, and what it requires."""
    requirements = []
    for line in request.requirements:
        named = None if re.fullmatch(ADDRESS, line) else Requirement(line)
        address = named.url if named else line
        if address and is_source(address):
            record = read_direct_source(address, network)
            if _will_do(record):
                request = _with_only(record.model_copy(update={"name": named.name}) if named else record, request)
                line = line if named else f"{record.name} @ {address}"
                if record.version == UNKNOWN_VERSION:
                    request = _meeting_every_range(line, request)
        requirements.append(line)
    return replace(request, requirements=requirements)


def _meeting_every_range(line: str, request: ResolveRequest) -> ResolveRequest:
    """A source that computes its version must still serve the packages that ask for a range of it."""
    if package_of(line) in map(package_of, request.overrides):
        return request
    return replace(request, overrides=[*request.overrides, line])


def _with_only(record: SourceRecord, request: ResolveRequest) -> ResolveRequest:
    """For a package with an address, uv takes a record only if no other has its name."""
    return replace(request, records=[*(each for each in request.records if each.name != record.name), record])


def _with_source_record(
    request: ResolveRequest, failure: Unsatisfiable, network: NetworkSettings
) -> ResolveRequest | None:
    """Return a request that says what the source requires that was not built, or None if that does not help."""
    # A setup.py may want PyTorch and nvcc before it tells anything, or compile an old NumPy for minutes.
    if failure.unbuildable:
        with open_index(network) as index:
            record = read_source_record(*failure.unbuildable, index)
    elif failure.unbuildable_address:
        name, address = failure.unbuildable_address
        record = read_direct_source(address, network).model_copy(update={"name": name})
    else:
        return None
    if not _will_do(record) or record in request.records:
        return None
    if failure.unbuildable_address:
        return _with_only(record, request)
    _records_read(request.platform, may_run_setup(), *network.urls).append(record)
    return replace(request, records=[*request.records, record])


def _will_do(record: SourceRecord) -> bool:
    """Tell whether the record is the best to be had. A build that needs a stage cannot run on this host."""
    is_exact = record.is_whole and record.version != UNKNOWN_VERSION
    return is_exact or record.needs_a_stage or not may_run_setup()


def _allowing_undated_files(request: ResolveRequest, failure: Unsatisfiable) -> ResolveRequest | None:
    """Return a request that lets in the packages that failed for having no date, or None if there are no more."""
    # Only where there is no other way, since such an index may also have undated copies of PyPI's packages.
    blamed = [name for name in failure.undated if name in failure.account]
    names = [name for name in blamed if name not in request.undated]
    if not names:
        return None
    return replace(request, undated=[*request.undated, *names])


def _ignoring_pytorchs_dates(
    request: ResolveRequest, failure: Unsatisfiable, network: NetworkSettings
) -> ResolveRequest | None:
    """Return a request that lets in what uv found too new on PyTorch's index, or None if there is no more of it."""
    too_new = sorted(failure.too_new - set(request.undated))
    if not too_new or not pytorch_indexes(network):
        return None
    with open_index(network) as index:
        names = [name for name in too_new if _is_on_pytorchs_index(name, index)]
        if not names:
            return None
        # uv lifts the date for a package on every index, so what PyPI dates later is ruled out by its version.
        constraints = list(request.constraints)
        for name in names:
            constraints += _ruling_out_later_releases(name, request, index)
    return replace(request, undated=[*request.undated, *names], constraints=constraints)


def _is_on_pytorchs_index(name: str, index: Index) -> bool:
    return any(index.files_on(url, name) for url in pytorch_indexes(index.network))


def _ruling_out_later_releases(name: str, request: ResolveRequest, index: Index) -> list[str]:
    """Return a constraint against each release of the package that came after the request's date."""
    asked = " ".join([*request.requirements, *request.constraints])
    constraints = []
    for version, files in by_version(index.files(name)).items():
        released = first_upload(files)
        # `!=` also rules out the release's builds, such as +cu118, so a release is spared if one is asked for by name.
        is_build_asked_for = f"=={version}+" in asked
        if released and released > request.as_of and not is_build_asked_for:
            constraints.append(f"{name}!={version}")
    return constraints
