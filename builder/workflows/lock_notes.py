"""What a user should know of a new lock before the build starts."""

from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.render.context import is_ignored
from builder.render.project import SCRIPTS_FOLDER
from builder.workflows.compile_notes import compile_notes


def lock_notes(image: ImageDefinition, lock: Lock) -> list[str]:
    notes = compile_notes(lock)
    if lock.left_out:
        notes.append(f"With `slim: true`, the image does without {', '.join(lock.left_out)}.")
    elif lock.spec.slim:
        notes.append("`slim: true` leaves nothing out, since the image's packages may use every part.")
    if is_ignored(f"{SCRIPTS_FOLDER}/install/with-apt", image.path.parent):
        notes.append(
            f".dockerignore hides {SCRIPTS_FOLDER}, which `docker build` needs. Add the line !{SCRIPTS_FOLDER}"
        )
    return notes
