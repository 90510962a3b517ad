"""Which commits a project's repositories keep."""

from datetime import date

from builder.catalog.lock import Added
from builder.lock.keeping import keeping
from builder.lock.uv_compile import ResolveRequest
from builder.lock.wheel_platform import Platform

REPOSITORY = "git+https://a.invalid/lab.git"


def test_each_package_of_one_repository_keeps_its_own_commit_and_a_changed_line_none():
    lines = [f"one @ {REPOSITORY}@v1#subdirectory=one", f"{REPOSITORY}#subdirectory=two"]
    sources = (f"one @ {REPOSITORY}@aaaa#subdirectory=one", f"two @ {REPOSITORY}@bbbb#subdirectory=two")
    changed = f"one @ {REPOSITORY}@v2#subdirectory=one"
    request = ResolveRequest([*lines, changed], Platform("3.12", "2.35"), date.max)
    kept = keeping(Added(requested=tuple(lines), sources=sources), request).requirements
    assert kept == [sources[0], f"{REPOSITORY}@bbbb#subdirectory=two", changed]
