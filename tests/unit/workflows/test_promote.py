"""`builder promote` with each kind of login, against a registry on loopback that wants Bearer tokens."""

import base64
import json
import os
from urllib.parse import parse_qsl, urlsplit

import pytest
import trustme
from click.testing import CliRunner

from builder.cli.promote import command
from tests.command import TF28
from tests.servers import PASSWORD, USER, Handler, serve

DIGEST, IDENTITY_TOKEN = f"sha256:{'a' * 64}", "refresh-s3cret"
MANIFEST, MEDIA_TYPE = b'{"schemaVersion":  2}', "application/vnd.oci.image.manifest.v1+json"
PULL, PUSH = "repository:team/gpu:pull", "repository:team/gpu:pull,push"


def encoded(user, password):
    return base64.b64encode(f"{user}:{password}".encode()).decode()


class Registry(Handler):
    """Gives a token for a password by GET, as GHCR does, and for an identity token by POST, as OAuth 2 has it."""

    def do_GET(self):
        address = urlsplit(self.path)
        if address.path != "/token":
            if self.holds_token_for(PULL):
                self.reply(200, MANIFEST, Content_Type=MEDIA_TYPE)
        elif self.headers.get("Authorization") == f"Basic {encoded(USER, PASSWORD)}":
            self.grant("token", dict(parse_qsl(address.query)))
        elif "Authorization" in self.headers:
            self.reply(403, b'{"errors": [{"code": "DENIED", "message": "denied"}]}')
        else:
            self.reply(401, b'{"errors": [{"code": "UNAUTHORIZED", "message": "authentication required"}]}')

    def do_POST(self):
        form = dict(parse_qsl(self.body().decode()))
        self.server.seen.append(self.path)
        required = {"grant_type": "refresh_token", "refresh_token": IDENTITY_TOKEN, "service": "tests"}
        if self.server.odd_answer:
            self.reply(*self.server.odd_answer, Location="/elsewhere")
        elif required.items() <= form.items() and form.get("client_id"):
            self.grant("access_token", form)
        else:
            self.reply(400, json.dumps({"error": "invalid_grant", "received": form}).encode())

    def do_PUT(self):
        body = self.body()
        if not self.holds_token_for(PUSH):
            return
        if self.server.read_only:
            self.reply(403, b'{"errors": [{"code": "DENIED", "message": "permission_denied: write_package"}]}')
        else:
            self.server.tags[self.path.rpartition("/")[2]] = (self.headers["Content-Type"], body)
            self.reply(201)

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def grant(self, key, asked):
        self.reply(200, json.dumps({key: f"for-{asked['scope']}"}).encode())

    def holds_token_for(self, scope):
        if self.headers.get("Authorization") == f"Bearer for-{scope}":
            return True
        self.reply(401, WWW_Authenticate=f'Bearer realm="{self.server.url}/token",service="tests",scope="{scope}"')
        return False


@pytest.fixture
def registry(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with serve(Registry, authority) as server:
        server.tags, server.read_only, server.odd_answer = {}, False, None
        yield server


@pytest.fixture
def promote(registry, tmp_path, monkeypatch):
    # Loading the public authorities for each connection would take most of the time.
    monkeypatch.setattr("builder.host.network.public_roots", lambda: "")

    def run(entry, status=0, store=None, **variables):
        config = {"credsStore": store} if store else {"auths": {registry.address: entry}}
        (tmp_path / "config.json").write_text(json.dumps(config))
        report = tmp_path / "report.json"
        report.write_text(json.dumps({"image_id": DIGEST, "checks": [{"id": "execution", "status": "passed"}]}))
        variables |= {"DOCKER_CONFIG": tmp_path, "BUILDER_CA_BUNDLE": tmp_path / "ca.pem"}
        arguments = ["--registry", f"{registry.address}/team/gpu", "--digest", DIGEST, "--report", report]
        environment = {name: str(value) for name, value in variables.items()}
        result = CliRunner().invoke(command, [TF28, "--flavor", "nvidia", *map(str, arguments)], env=environment)
        assert (result.exception.exit_status if result.exception else 0) == status, result.exception
        assert "s3cret" not in f"{result.output}{result.exception}"
        return str(result.exception)

    return run


@pytest.mark.parametrize(
    "entry",
    [{"auth": encoded(USER, PASSWORD)}, {"auth": encoded("00000000", ""), "identitytoken": IDENTITY_TOKEN}],
    ids=["password", "identity token"],
)
def test_stored_login_moves_the_tag(registry, promote, entry):
    promote(entry)
    assert registry.tags[TF28] == (MEDIA_TYPE, MANIFEST)


def test_credential_helpers_identity_token_moves_the_tag(registry, promote, tmp_path):
    helper = tmp_path / "docker-credential-tests"
    helper.write_text(
        f"#!/bin/sh\ncat >/dev/null\necho '{json.dumps({'Username': '<token>', 'Secret': IDENTITY_TOKEN})}'\n"
    )
    helper.chmod(0o755)
    promote(None, store="tests", PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert registry.tags[TF28] == (MEDIA_TYPE, MANIFEST)


def test_netrc_does_not_replace_the_token(registry, promote, tmp_path):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login other password other")
    promote({"auth": encoded(USER, PASSWORD)}, NETRC=tmp_path / "netrc")
    assert TF28 in registry.tags


@pytest.mark.parametrize(
    ("entry", "status"),
    [({}, 401), ({"auth": encoded(USER, "old-s3cret")}, 403), ({"identitytoken": "old-s3cret"}, 400)],
)
def test_refused_login_says_to_log_in(promote, entry, status):
    error = promote(entry, status=3)
    assert f"status {status}" in error
    assert "docker login" in error


def test_login_that_may_only_read_moves_nothing(registry, promote):
    registry.read_only = True
    error = promote({"auth": encoded(USER, PASSWORD)}, status=3)
    assert "cannot write" in error
    assert "someone who may write" in error


@pytest.mark.parametrize("answer", [(307, b""), (200, b"[]")], ids=["redirect", "no token"])
def test_identity_token_goes_only_where_the_registry_says(registry, promote, answer):
    registry.odd_answer = answer
    assert "and no token" in promote({"identitytoken": IDENTITY_TOKEN}, status=3)
    assert registry.seen == ["/token"]
