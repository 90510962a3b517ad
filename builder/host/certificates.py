"""The certificate authorities that this host trusts beyond the public ones."""

import glob
import os
import re
import ssl
from collections.abc import Iterable
from pathlib import Path

import certifi

from builder.support.errors import BadInput

VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
SYSTEM_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt")
# Where Debian and Fedora keep the public roots that they ship, some of which certifi has retired.
SHIPPED_ROOTS = ("/usr/share/ca-certificates/mozilla/*.crt", "/usr/share/pki/ca-trust-source/ca-bundle.*")
CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\s]+)-----END CERTIFICATE-----")
PEM_LINE_LENGTH = 64


def public_roots() -> str:
    return certifi.contents()


def private_roots(client_bundles: Iterable[object]) -> str:
    """Return the authorities that are not public, as PEM text.

    BUILDER_CA_BUNDLE stands alone. Otherwise every bundle counts that a variable, the system or a client names.
    """
    chosen = os.environ.get("BUILDER_CA_BUNDLE")
    if chosen:
        trusted = _certificates_in([chosen])
        if not trusted:
            raise BadInput(f"BUILDER_CA_BUNDLE: no certificate in {chosen}", "Name a readable file in PEM format.")
    else:
        trusted = _certificates_in(_host_bundles(client_bundles))
    private = trusted - _certificates_in(_public_bundles())
    return "".join(_pem(body) for body in sorted(private))


def _host_bundles(client_bundles: Iterable[object]) -> list[str]:
    settings = [*client_bundles, ssl.get_default_verify_paths().cafile, *SYSTEM_BUNDLES]
    settings += [os.environ.get(name) for name in VARIABLES]
    # A setting may be unset, and conda's may be true or false.
    return [setting for setting in settings if isinstance(setting, str)]


def _public_bundles() -> list[str]:
    paths = [certifi.where()]
    for pattern in SHIPPED_ROOTS:
        paths += glob.glob(pattern)
    return paths


def _certificates_in(paths: Iterable[str]) -> set[str]:
    """Return the Base64 body of each certificate in those of the files that can be read."""
    bodies = set()
    for path in paths:
        try:
            data = Path(path).expanduser().read_bytes()
        except OSError:
            continue
        # Without its zero bytes, a file in UTF-16 reads like any other.
        text = data.replace(b"\0", b"").decode("latin-1")
        for body in CERTIFICATE.findall(text):
            bodies.add("".join(body.split()))
    return bodies


def _pem(body: str) -> str:
    lines = [body[start : start + PEM_LINE_LENGTH] for start in range(0, len(body), PEM_LINE_LENGTH)]
    return "\n".join(["-----BEGIN CERTIFICATE-----", *lines, "-----END CERTIFICATE-----\n"])
