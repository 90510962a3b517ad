"""Gathers the host's network settings into one value, and hands them to a build."""

import base64
import gzip
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from requests.utils import get_netrc_auth

from builder.host.certificates import private_roots, public_roots
from builder.host.clients import conda_forge_address, conda_settings, pip_settings
from builder.support.errors import BadInput
from builder.support.secrets import keep_secret

MIRRORS = (
    "BUILDER_APT_MIRROR",
    "BUILDER_APT_SECURITY_MIRROR",
    "BUILDER_UBUNTU_MIRROR",
    "BUILDER_NVIDIA_MIRROR",
    "BUILDER_CONDA_FORGE",
)
# Of a login with no password, the name is the secret.
PASSWORD = r"(?:\w+://)?(?:[^:/@]*:)?([^/]+)@"
# Linux refuses to start a process with a longer variable than 128 KiB.
MAX_CARRIED = 120_000


@dataclass(frozen=True, repr=False)
class NetworkSettings:
    """Any address here may hold credentials."""

    proxies: dict[str, str] = field(default_factory=dict)
    addresses: dict[str, str] = field(default_factory=dict)
    """Indexes and mirrors, by the names that the install scripts read."""
    options: dict[str, str] = field(default_factory=dict)
    private_roots: str = ""
    registry_mirror: str | None = None

    @classmethod
    def of_host(cls) -> "NetworkSettings":
        pip, conda = pip_settings(), conda_settings()
        addresses = {
            "PIP_INDEX_URL": pip.get("index-url"),
            "PIP_EXTRA_INDEX_URL": pip.get("extra-index-url"),
            "BUILDER_CONDA_FORGE": conda_forge_address(conda),
            **{name: os.environ[name] for name in MIRRORS if os.environ.get(name)},
        }
        options = {
            "PIP_TRUSTED_HOST": pip.get("trusted-host", ""),
            "BUILDER_NVIDIA_KEY": "".join(os.environ.get("BUILDER_NVIDIA_KEY", "").split()),
        }
        servers = conda.get("proxy_servers")
        return cls(
            proxies=_proxies(pip.get("proxy") or (servers.get("https") if isinstance(servers, dict) else None)),
            addresses={name: _checked(name, value) for name, value in addresses.items() if value},
            options={name: value for name, value in options.items() if value},
            private_roots=private_roots([pip.get("cert"), conda.get("ssl_verify")]),
            registry_mirror=os.environ.get("BUILDER_REGISTRY_MIRROR", "").split("://")[-1].strip("/ ") or None,
        )

    @property
    def urls(self) -> list[str]:
        return [url for value in self.addresses.values() for url in value.split()]

    def with_indexes(self, indexes: Sequence[str]) -> "NetworkSettings":
        """Those of a spec, which come before the host's further ones."""
        own = [_checked("indexes", each) for each in indexes]
        extra = " ".join(dict.fromkeys([*own, *self.addresses.get("PIP_EXTRA_INDEX_URL", "").split()]))
        return replace(self, addresses=self.addresses | {"PIP_EXTRA_INDEX_URL": extra}) if own else self

    def build_arguments(self) -> dict[str, str]:
        """See dockerfiles.j2/install/with-settings, which unpacks FTP_PROXY."""
        carried = self.addresses | self.options
        if self.private_roots:
            carried["BUILDER_CA"] = base64.b64encode(gzip.compress(self.private_roots.encode())).decode()
        text = "\n".join(f"{name}={value}" for name, value in carried.items())
        if len(text) > MAX_CARRIED:
            raise BadInput(
                "this host trusts too many private certificate authorities to pass to a build",
                "Set BUILDER_CA_BUNDLE to a PEM file with just the ones that your proxy and mirrors use.",
            )
        return self.proxies | {"FTP_PROXY": text}

    @contextmanager
    def ca_bundle(self) -> Iterator[Path]:
        """A file of all trusted roots, for clients that run on the host."""
        with tempfile.TemporaryDirectory(prefix="builder-") as folder:
            bundle = Path(folder, "ca.pem")
            bundle.write_text(f"{public_roots()}\n{self.private_roots}")
            yield bundle

    def __post_init__(self) -> None:
        # A program that fails may print a password alone, where no pattern would know it.
        for url in [*self.urls, *self.proxies.values()]:
            if password := re.match(PASSWORD, url):
                keep_secret([password[1], unquote(password[1])])


def _proxies(clients_proxy: str | None) -> dict[str, str]:
    def variable(name: str) -> str | None:
        return os.environ.get(name) or os.environ.get(name.upper())

    fallback = variable("all_proxy") or clients_proxy
    found = {name: variable(name) or fallback for name in ("http_proxy", "https_proxy")}
    proxies = {name: url if "://" in url else f"http://{url}" for name, url in found.items() if url}
    if exceptions := variable("no_proxy"):
        proxies["no_proxy"] = exceptions
    return proxies | {name.upper(): value for name, value in proxies.items()}


def _checked(name: str, value: str) -> str:
    urls = value.split()
    several_allowed = name == "PIP_EXTRA_INDEX_URL"
    if not urls or not all(map(_is_web_address, urls)) or (len(urls) > 1 and not several_allowed):
        raise BadInput(
            f"the setting {name} is not an http or https address",
            "A build runs in a container, which cannot read this host's folders. Correct or unset it.",
        )
    return " ".join(_with_netrc_login(url.rstrip("/")) for url in urls)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _with_netrc_login(url: str) -> str:
    login = None if "@" in urlsplit(url).netloc else get_netrc_auth(url)
    return url.replace("://", f"://{quote(login[0], safe='')}:{quote(login[1], safe='')}@", 1) if login else url
