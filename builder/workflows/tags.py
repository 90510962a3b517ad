"""The tags by which an image travels between the engine and a registry."""

from collections.abc import Iterator
from contextlib import contextmanager

from builder.catalog.lock import Lock
from builder.engine.connection import Engine
from builder.host.state import short_id
from builder.support.progress import Progress


def immutable_tag(moving_tag: str, lock: Lock, image_id: str) -> str:
    """Return the tag that never moves. It names the image's id too, since one lock can be built into other bytes."""
    return f"{moving_tag}-{short_id(lock.digest)}-{short_id(image_id)}"


def push_as(engine: Engine, image_id: str, tag: str, progress: Progress) -> str:
    """Push an image that has a tag of its own under this one, and return its digest."""
    with progress.step(f"Push {tag}"), temporary_name(engine, tag):
        engine.tag(image_id, tag)
        return engine.push(tag, progress.line)


@contextmanager
def temporary_name(engine: Engine, reference: str) -> Iterator[None]:
    """Take this name off the engine after the block, unless it was there before."""
    was_there = engine.image(reference) is not None
    try:
        yield
    finally:
        if not was_there:
            engine.untag(reference)
