"""Reads the settings that pip, uv and conda already have on this host."""

import configparser
import os
import sys
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from builder.support.errors import BadInput
from builder.support.files import read_text

PIP_VARIABLES = {
    "index-url": "PIP_INDEX_URL",
    "extra-index-url": "PIP_EXTRA_INDEX_URL",
    "trusted-host": "PIP_TRUSTED_HOST",
    "cert": "PIP_CERT",
    "proxy": "PIP_PROXY",
}
CONDA_FILE_NAMES = (".condarc", "condarc", ".mambarc")


def pip_settings() -> dict[str, str]:
    """Return pip's settings. Later sources win, in pip's own order, and uv's variables count where pip has none."""
    settings: dict[str, str] = {}
    for path in _pip_files():
        settings |= _read_pip_file(path)
    for key, variable in PIP_VARIABLES.items():
        if value := os.environ.get(variable):
            settings[key] = value
    if index := first_variable("UV_DEFAULT_INDEX", "UV_INDEX_URL"):
        settings.setdefault("index-url", index)
    # A list may be written over several lines.
    return {key: " ".join(value.split()) for key, value in settings.items()}


def first_variable(*names: str) -> str | None:
    """Return the value of the first of these environment variables that is set and not empty."""
    for name in names:
        if value := os.environ.get(name):
            return value
    return None


def _read_pip_file(path: Path) -> dict[str, str]:
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(read_text(path))
    except configparser.Error:
        # The parser's message quotes the line, which may hold a password.
        raise BadInput(f"{path} is not an INI file", "Mend it until `pip config list` works.") from None
    settings = {}
    for section in ("global", "install"):
        if parser.has_section(section):
            for key, value in parser.items(section):
                settings[key.replace("_", "-")] = value
    return settings


def _pip_files() -> list[Path]:
    chosen = os.environ.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    name = "pip.ini" if os.name == "nt" else "pip.conf"
    folders = [
        platformdirs.site_config_path("pip", appauthor=False),
        Path("/etc"),
        Path.home() / ".pip",
        Path.home() / ".config/pip",
        platformdirs.user_config_path("pip", appauthor=False, roaming=True),
        Path(sys.prefix),
    ]
    paths = [folder / name for folder in folders]
    if chosen:
        paths.append(Path(chosen))
    return [path for path in paths if os.path.isfile(path)]


def conda_settings() -> dict[str, Any]:
    """Return the settings of conda and mamba. Later files win, and variables win over files."""
    settings: dict[str, Any] = {}
    for path in _conda_files():
        settings |= _read_conda_file(path)
    if alias := first_variable("CONDA_CHANNEL_ALIAS", "MAMBA_CHANNEL_ALIAS"):
        settings["channel_alias"] = alias
    if bundle := first_variable("CONDA_SSL_VERIFY", "MAMBA_SSL_VERIFY"):
        settings["ssl_verify"] = bundle
    if channels := first_variable("CONDA_CHANNELS", "MAMBA_CHANNELS"):
        settings["channels"] = channels.split(",")
    return settings


def _read_conda_file(path: Path) -> dict[str, Any]:
    text = os.path.expandvars(read_text(path))
    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, TypeError, ValueError):
        raise BadInput(f"{path} is not a YAML mapping", "Mend it until `conda config --show` works.") from None


def _conda_files() -> list[Path]:
    home = Path.home()
    folders = [Path("/etc/conda"), home / ".config/conda", home / ".conda", home]
    if prefix := os.environ.get("CONDA_PREFIX"):
        folders.append(Path(prefix))
    paths = []
    for folder in folders:
        paths += [folder / name for name in CONDA_FILE_NAMES]
    for variable in ("CONDARC", "MAMBARC"):
        if chosen := os.environ.get(variable):
            paths.append(Path(chosen))
    return [path for path in paths if os.path.isfile(path)]


def conda_entry(settings: dict[str, Any], table: str, key: str) -> Any:
    """Return an entry in one of the tables of conda's settings, or None if there is no such table or entry."""
    entries = settings.get(table)
    return entries.get(key) if isinstance(entries, dict) else None


def conda_forge_address(settings: dict[str, Any]) -> str | None:
    """Return where conda would fetch conda-forge from, or None for its default address."""
    for table in ("mirrored_channels", "custom_multichannels"):
        mirrors = conda_entry(settings, table, "conda-forge")
        if mirrors and isinstance(mirrors, list):
            return str(mirrors[0])
    if server := conda_entry(settings, "custom_channels", "conda-forge"):
        return _conda_forge_on(server)
    for channel in map(str, settings.get("channels") or []):
        name = channel.rstrip("/").split("/")[-1]
        if "://" in channel and "conda-forge" in name:
            return channel
    if server := settings.get("channel_alias"):
        return _conda_forge_on(server)
    return None


def _conda_forge_on(server: object) -> str:
    return f"{str(server).rstrip('/')}/conda-forge"
