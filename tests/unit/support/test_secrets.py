import time

import pytest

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


def test_value_of_a_secret_variable_is_hidden_anywhere(monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "made-up-value")
    monkeypatch.setenv("MY_TOKEN", "true")
    monkeypatch.setenv("MY_FOLDER", "some-folder")
    assert without_secrets("made-up-value true some-folder") == "*** true some-folder"


def test_address_still_works_without_its_login():
    assert has_login("https://me:pw@host.invalid/simple")
    assert has_login("https://host.invalid/t/ab-12/channel")
    assert without_login("https://me:pw@host.invalid/simple") == "https://host.invalid/simple"


@pytest.mark.parametrize("piece", ["a", "token_", "token", "://", "://a?b", "/t/", "hf_", "@", "Bearer "])
def test_long_line_is_quick(piece):
    text = piece * (200_000 // len(piece))
    began = time.process_time()
    for function in (without_secrets, without_login, has_login):
        function(text)
    assert time.process_time() - began < 2
