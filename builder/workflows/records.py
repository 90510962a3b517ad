"""What this machine remembers of images: which builder made, from which recipe, and how their checks went."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from builder.catalog.report import Report
from builder.support.files import write_text
from builder.support.locations import CHECKING_CODE

SHORT_ID = 12


def note_recipe(recipe: str, image_id: str) -> None:
    _write(_path("recipes", recipe), image_id)


def built_from(recipe: str) -> str:
    """The id of the last image with this recipe, which may be gone. Empty if there was none."""
    with suppress(OSError, ValueError):
        return _path("recipes", recipe).read_text()
    return ""


def remember(report: Report) -> None:
    if report.image_id:
        _write(_path("reports", _short(report.image_id)), json.dumps(report.as_json() | {"code": _code_digest()}))


def last_report(image_id: str, of_this_code: bool = False) -> Report | None:
    """None if the image has not been checked here."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        data = json.loads(_path("reports", _short(image_id)).read_bytes())
        if data["image_id"] == image_id and data["checks"] and (not of_this_code or data["code"] == _code_digest()):
            return Report.from_json(data)
    return None


def forget(image_id: str) -> None:
    for kind in ("made", "reports"):
        _path(kind, _short(image_id)).unlink(missing_ok=True)


@cache
def _code_digest() -> str:
    files = sorted(path for folder in CHECKING_CODE for path in folder.iterdir() if path.is_file())
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _write(path: Path, text: str) -> None:
    # A read-only home should fail no build. What is not remembered is done again.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text)


def _path(kind: str, name: str) -> Path:
    return platformdirs.user_state_path("builder", appauthor=False) / kind / name


def _short(image_id: str) -> str:
    """All that the classic builder tells of a layer."""
    return image_id.removeprefix("sha256:")[:SHORT_ID]
