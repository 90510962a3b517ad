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


def pip_settings() -> dict[str, str]:
    """Later sources win, in pip's own order. uv's variables count where pip has none."""
    settings: dict[str, str] = {}
    for path in _pip_files():
        parser = configparser.RawConfigParser(strict=False)
        try:
            parser.read_string(read_text(path))
        except configparser.Error:
            # The parser's message quotes the line, which may hold a password.
            raise BadInput(f"{path} is not an INI file", "Mend it until `pip config list` works.") from None
        for section in ("global", "install"):
            if parser.has_section(section):
                settings |= {key.replace("_", "-"): value for key, value in parser.items(section)}
    for key in ("index-url", "extra-index-url", "trusted-host", "cert", "proxy"):
        if value := os.environ.get(f"PIP_{key.upper().replace('-', '_')}"):
            settings[key] = value
    if index := os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL"):
        settings.setdefault("index-url", index)
    return {key: " ".join(value.split()) for key, value in settings.items()}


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
    paths = [folder / name for folder in folders] + ([Path(chosen)] if chosen else [])
    return [path for path in paths if os.path.isfile(path)]


def conda_settings() -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for path in _conda_files():
        try:
            settings |= dict(yaml.safe_load(os.path.expandvars(read_text(path))) or {})
        except (yaml.YAMLError, TypeError, ValueError):
            raise BadInput(f"{path} is not a YAML mapping", "Mend it until `conda config --show` works.") from None
    for key in ("channel_alias", "ssl_verify", "channels"):
        if value := os.environ.get(f"CONDA_{key.upper()}") or os.environ.get(f"MAMBA_{key.upper()}"):
            settings[key] = value.split(",") if key == "channels" else value
    return settings


def _conda_files() -> list[Path]:
    home = Path.home()
    prefix = os.environ.get("CONDA_PREFIX")
    folders = [
        Path("/etc/conda"),
        home / ".config/conda",
        home / ".conda",
        home,
        *([Path(prefix)] if prefix else []),
    ]
    paths = [folder / name for folder in folders for name in (".condarc", "condarc", ".mambarc")]
    paths += [Path(os.environ[name]) for name in ("CONDARC", "MAMBARC") if os.environ.get(name)]
    return [path for path in paths if os.path.isfile(path)]


def conda_forge_address(settings: dict[str, Any]) -> str | None:
    """Where conda would fetch conda-forge from, if not from its default address."""

    def entry(table: str) -> Any:
        value = settings.get(table)
        return value.get("conda-forge") if isinstance(value, dict) else None

    if isinstance(mirrors := entry("mirrored_channels") or entry("custom_multichannels"), list):
        return str(mirrors[0])
    if server := entry("custom_channels"):
        return f"{str(server).rstrip('/')}/conda-forge"
    for channel in map(str, settings.get("channels") or []):
        if "://" in channel and "conda-forge" in channel.rstrip("/").rpartition("/")[2]:
            return channel
    alias = settings.get("channel_alias")
    return f"{str(alias).rstrip('/')}/conda-forge" if alias else None
