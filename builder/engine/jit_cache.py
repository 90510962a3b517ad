"""Where the driver keeps what it compiles from PTX, which can take half an hour."""

from pathlib import Path

from builder.engine.api import Api
from builder.host.folders import cache_folder

VOLUME = "builder-jit-cache"
FOLDER = "/builder-cache"
# The most that the driver allows. Its default is too small for a whole framework.
SIZE = 4 * 1024**3


def volume(api: Api) -> str:
    """Make the cache's volume, and return it as a bind."""
    api.create_volume(VOLUME, labels={"builder.volume": "jit-cache"})
    return f"{VOLUME}:{FOLDER}"


def on_host() -> Path:
    """Return the cache's folder on this machine."""
    return cache_folder() / "jit"


def environment(folder: str) -> dict[str, str]:
    """Return the variables under which the driver keeps its cache in this folder."""
    return {"CUDA_CACHE_PATH": folder, "CUDA_CACHE_MAXSIZE": str(SIZE)}


def compilers_environment(folder: str) -> dict[str, str]:
    """Return the same for the frameworks' own caches. The checks keep none, since one would hide a missing ptxas."""
    return {
        "TRITON_CACHE_DIR": f"{folder}/triton",
        "TORCHINDUCTOR_CACHE_DIR": f"{folder}/inductor",
        "XDG_CACHE_HOME": f"{folder}/downloads",
    }
