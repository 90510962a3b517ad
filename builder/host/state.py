"""Small files in which this machine remembers images. What is not remembered is done again."""

from contextlib import suppress

from builder.host.folders import state_folder
from builder.support.files import write_text

# The classic builder tells no more of a layer's id.
SHORT_ID_LENGTH = 12


def short_id(image_id: str) -> str:
    return image_id.removeprefix("sha256:")[:SHORT_ID_LENGTH]


def write_state(kind: str, name: str, text: str) -> None:
    path = state_folder() / kind / name
    # A read-only home should fail no build.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text)


def read_state(kind: str, name: str) -> str | None:
    try:
        return (state_folder() / kind / name).read_text(encoding="utf-8")
    except (OSError, ValueError):
        return None


def read_all_state(kind: str) -> list[str | None]:
    return [read_state(kind, path.name) for path in state_folder().glob(f"{kind}/*")]


def remove_state(kind: str, name: str) -> None:
    with suppress(OSError):
        (state_folder() / kind / name).unlink()


def note_made(image_id: str) -> None:
    """Add an image or a layer to those that `builder prune` may remove."""
    write_state("made", short_id(image_id), "")


def was_made(image_id: str) -> bool:
    return read_state("made", short_id(image_id)) is not None
