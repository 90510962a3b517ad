"""Logins within addresses."""

import os
import re

# git@ names no person.
LOGIN = r"(?<=://)(?!git@)[^/\s]*@"
CONDA_TOKEN = r"(?<=/t/)[^/\s]+(?=/)"


def without_login(text: str) -> str:
    return re.sub(LOGIN, "", text)


def has_login(text: str) -> bool:
    return bool(re.search(rf"{LOGIN}|://\S*{CONDA_TOKEN}", text))


SECRET_NAME = r"\w*(?:token|secret|passw(?:or)?d|credential|api_?key|access_?key)\w*"
SECRETS = re.compile(
    rf"(?<=://)[^/\s]+(?=@)|\b(?:gh[pousr]_|github_pat_|hf_|nvapi-)[\w-]{{16,}}|(\b{SECRET_NAME}=|Bearer )[^\s&;]+",
    re.IGNORECASE,
)


def without_secrets(text: str) -> str:
    for name, value in os.environ.items():
        if len(value) >= 8 and re.fullmatch(SECRET_NAME, name, re.IGNORECASE):
            text = text.replace(value, "***")
    return SECRETS.sub(lambda found: f"{found[1] or ''}***", text)
