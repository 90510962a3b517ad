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


def public_roots() -> str:
    return certifi.contents()


def private_roots(client_bundles: Iterable[object]) -> str:
    """PEM text. BUILDER_CA_BUNDLE stands alone; otherwise every bundle that a client names counts."""
    if chosen := os.environ.get("BUILDER_CA_BUNDLE"):
        if not (found := _certificates(chosen)):
            raise BadInput(f"BUILDER_CA_BUNDLE: no certificate in {chosen}", "Name a readable file in PEM format.")
    else:
        named = [*map(os.environ.get, VARIABLES), *client_bundles, ssl.get_default_verify_paths().cafile]
        found = {body for path in [*named, *SYSTEM_BUNDLES] if isinstance(path, str) for body in _certificates(path)}
    public = [certifi.where(), *(path for pattern in SHIPPED_ROOTS for path in glob.glob(pattern))]
    return "".join(map(_pem, sorted(found.difference(*map(_certificates, public)))))


def _certificates(path: str) -> set[str]:
    try:
        text = Path(path).expanduser().read_bytes().replace(b"\0", b"").decode("latin-1")
    except OSError:
        return set()
    return {"".join(body.split()) for body in CERTIFICATE.findall(text)}


def _pem(body: str) -> str:
    lines = [body[start : start + 64] for start in range(0, len(body), 64)]
    return "\n".join(["-----BEGIN CERTIFICATE-----", *lines, "-----END CERTIFICATE-----\n"])
