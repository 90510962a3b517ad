"""No form of credential in an address is stored."""

import pytest

from builder.support.secrets import credential_in, without_secrets
from tests.command import builder
from tests.index import index_of, tensorflow, wheel

SECRET = "Zx81kQ0pLm42Rt7w"
FILE = "tool-1.0-py3-none-any.whl"
WITH_A_CREDENTIAL = [
    f"https://git.example/api/{FILE}?private_token={SECRET}",
    f"https://git.example/{FILE}?ref=main&JOB%5FTOKEN={SECRET}",
    f"https://bucket.example/{FILE}?X-Amz-Expires=600&X-Amz-Signature={SECRET}",
    f"https://blob.example/{FILE}?sv=2021&sig={SECRET}#sha256=00",
    f"https://files.example/{FILE}?q={SECRET}",
    f"https://files.example/{FILE}?{SECRET}",
    f"https://files.example/{FILE}#token={SECRET}",
    f"https://files.example/ghp_{SECRET}/{FILE}",
    f"https://pypi.fury.io/{SECRET}/team/{FILE}",
    f"https://dl.cloudsmith.io/{SECRET}/team/wheels/{FILE}",
    f"https://me:a/{SECRET}@files.example/{FILE}",
]
WITHOUT = [
    f"https://git.example/blob/main/{FILE}?raw=true",
    f"https://git.example/archive.tar.gz?sha={'a' * 40}&inline=false#subdirectory=packages/some-tool",
    "git+ssh://git@git.example:2222/team/tool.git@v1.0#egg=tokenizers",
    "git+https://git.example:8443/team/tool.git@feature/keys",
    f"https://dl.cloudsmith.io/public/team/wheels/{FILE}#sha256={'0' * 64}",
    "https://pypi.fury.io/a-long-team-name/",
    "git+ssh://git@git.example:team/tool.git@v1.0",
    "https://[::1]/team/tool.git@main",
]


@pytest.mark.parametrize("address", WITH_A_CREDENTIAL)
def test_credential_is_found_and_never_shown(address):
    assert SECRET not in credential_in(address) + without_secrets(address)


@pytest.mark.parametrize("address", WITHOUT)
def test_plain_address_has_none(address):
    assert not credential_in(address)


@pytest.fixture(scope="module")
def index():
    needy = wheel("needy", "1", {}, tag="py3-none-any")
    with index_of(tensorflow("2.18.0"), needy) as server:
        yield server


ADDRESS = f"http://127.0.0.1:1/{FILE}?private_token={SECRET}"
SIGNED = ADDRESS.replace("private_token", "sig")
SPEC = "frameworks: {tensorflow: 2.18.0}\n"
PROJECTS = {
    "requirement": ("init", {"requirements.txt": f"tensorflow\ntool @ {ADDRESS}"}),
    "bare address": ("init", {"requirements.txt": f"tensorflow\n{ADDRESS}"}),
    "page of links": ("init", {"requirements.txt": f"tensorflow\n-f {ADDRESS}"}),
    "manifest": ("init", {"pyproject.toml": f'[project]\nname="a"\ndependencies=["tensorflow", "tool @ {ADDRESS}"]'}),
    "spec": ("lock", {"image.yaml": f"{SPEC}pip: ['tool @ {SIGNED}']"}),
    "spec's file": ("lock", {"image.yaml": f"{SPEC}requirements: r.txt", "r.txt": f"tool @ {ADDRESS}"}),
    "command": ("lock", {"image.yaml": f"{SPEC}run: ['curl {ADDRESS}']"}),
    "variable": ("lock", {"image.yaml": f"{SPEC}env: {{INDEX: 'https://me:{SECRET}@index.example'}}"}),
    "build's tool": ("lock", {"image.yaml": f"{SPEC}compile: {{a: {{pip: ['tool @ {SIGNED}']}}}}"}),
}


@pytest.mark.parametrize("project", PROJECTS)
def test_nothing_is_written_and_the_error_says_where_to_put_it(tmp_path, index, project):
    command, files = PROJECTS[project]
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = builder(command, ".", cwd=tmp_path, status=2, **index.settings)
    assert "~/.netrc" in result.stderr
    assert SECRET not in result.stdout + result.stderr
    assert {path.name for path in tmp_path.iterdir()} == set(files)
