import pytest

from builder.host.network import NetworkSettings
from builder.support import secrets
from builder.support.secrets import has_login, keep_secret, without_login, without_secrets

SERVICE_PREFIXES = ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "hf_", "nvapi-"]
SECRET_NAMES = [
    "token",
    "HF_TOKEN",
    "client_secret",
    "PASSWORD",
    "passwd",
    "credentials",
    "apikey",
    "SECRETKEY",
    "DB_PASSWORD2",
    "clientSecretValue",
    "AWS_ACCESS_KEY_ID",
]


@pytest.fixture(autouse=True)
def no_known_passwords(monkeypatch):
    monkeypatch.setattr(secrets, "_passwords", set())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("GET https://me:pw@host.invalid/simple failed", "GET https://***@host.invalid/simple failed"),
        ("https://me@work:p@ss@host.invalid/a@1", "https://***@host.invalid/a@1"),
        ("git+https://abc@host.invalid/r.git", "git+https://***@host.invalid/r.git"),
        ("https://host.invalid/t/ab-12/channel", "https://host.invalid/t/***/channel"),
        ("'https://host.invalid/a.whl?X-Sig=1&b=2'", "'https://host.invalid/a.whl?***'"),
        ("Authorization: Bearer a.b.c end", "Authorization: Bearer *** end"),
        *((f"used {prefix}{'a1' * 10}.", "used ***.") for prefix in SERVICE_PREFIXES),
        *((f"env {name}=abc run", f"env {name}=*** run") for name in SECRET_NAMES),
    ],
)
def test_every_kind_of_secret_is_hidden(text, shown):
    assert without_secrets(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "tokenizers==0.13 tiktoken==0.5 secretstorage>=3",
        "TOKENIZERS_PARALLELISM=false",
        "git+ssh://git@host.invalid/r.git@main",
        "git@host.invalid:me/r.git",
        "https://host.invalid/r.git@v1",
        "/home/me/t/project/token.txt",
        "max_new_tokens=512 pad_token_id=0 SECRETS_DIR=run/secrets",
        "cannot import name 'hf_hub_download_with_retries'",
        "hf_xet-1.0.whl",
        "image@sha256:abc",
    ],
)
def test_what_only_looks_like_a_secret_is_kept(text):
    assert without_secrets(text) == text
    assert not has_login(text)


def test_known_password_is_hidden_anywhere_unless_that_would_give_it_away():
    keep_secret(["hunter2", "hunter2-and-more", "pip"])
    assert without_secrets("pip: hunter2-and-more, xhunter2") == "pip: ***, x***"


def test_token_in_an_index_address_is_hidden_where_only_the_path_is_printed():
    NetworkSettings(addresses={"PIP_INDEX_URL": "https://host.invalid/t/tk-123456/simple"})
    assert without_secrets("url: /t/tk-123456/simple/six") == "url: /t/***/simple/six"


def test_value_of_a_secret_variable_is_hidden_anywhere(monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "made-up-value")
    monkeypatch.setenv("MY_TOKEN", "true")
    monkeypatch.setenv("SECRETS_DIR", "some-folder")
    assert without_secrets("made-up-value true some-folder") == "*** true some-folder"


def test_address_still_works_without_its_login():
    assert has_login("https://me:pw@host.invalid/simple")
    assert has_login("https://host.invalid/t/ab-12/channel")
    assert without_login("https://me:pw@host.invalid/simple") == "https://host.invalid/simple"


@pytest.mark.parametrize("piece", ["a", "token_", "token", "://", "://a?b", "/t/", "hf_", "@", "Bearer "])
def test_secret_is_found_after_a_long_line_that_nearly_matches(piece):
    text = piece * (200_000 // len(piece)) + "\nhttps://me:hunter2@host.invalid"
    assert has_login(text)
    assert "hunter2" not in without_secrets(text) + without_login(text)
