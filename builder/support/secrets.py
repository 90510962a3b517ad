"""Keeps credentials out of errors, logs, reports and locks."""

import os
import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

HIDDEN = "***"
# git@ names no person.
LOGIN = r"(?<=://)(?!git@)[^/\s]*@"
CONDA_TOKEN = r"(?<=/t/)[^/\s]+(?=/)"
# Gemfury and Cloudsmith take one as the first part of the path.
TOKEN_IN_PATH = r"(?:(?<=\.fury\.io/)|(?<=dl\.cloudsmith\.io/))(?!public/|basic/)[\w-]{12,}(?=/[\w-])"
# A slash in a password ends the server's name for every parser, so no other pattern takes it for one.
PASSWORD_WITH_A_SLASH = r"(?<=://)[^/\s:\[@]+:(?!\d+/)[^/\s@]*/[^\s@]{0,200}@"
# Its groups are a name and its value.
PARAMETER = r"[?&#]([^?&#=]*)=?([^?&#]*)"
SECRET_PARAMETER = r"token|key|secret|pass|pwd|sig|credential|auth|jwt|session|ticket"
# These say which file is meant, however long their values are.
PLAIN_PARAMETER = r"egg|subdirectory|sha\d*|md5|ref|ref_type|rev|tag|branch|commit|at|version|path|file(name)?|id"
# A signed address has its signature there, under any name.
QUERY = r"(?<=\?)(?:[\w.%-]{1,100}=[^\s'\")]+|[\w%-]{9,})"
ADDRESS = r"://\S+"
SECRET_WORD = r"token(?!iz)|secret|passw(?:or)?d|credential|api_?key|access_?key"
# A name that ends in _DIR, _FILE or _PATH only says where a secret is kept.
SECRET_NAME = rf"(?=\w*(?:{SECRET_WORD}))\w+(?<!_dir)(?<!_file)(?<!_path)"
# Not `tiktoken==0.5`, and not a count such as `max_new_tokens=512`.
NAMED_SECRET = rf"\b({SECRET_NAME}=)(?!=|\d{{1,5}}(?!\w))[^\s&;]+"
BEARER = r"(?<=Bearer )[^\s&;]+"
TOKEN_OF_A_SERVICE = r"\b(?:(?:gh[pousr]_|github_pat_|nvapi-|glpat-|gldt-|pypi-AgE)[\w-]{16,}|hf_[a-z0-9]{16,})"
# Hiding a shorter one wherever it occurs would garble the text, and so give it away.
SHORTEST_PASSWORD = 6
SHORTEST_VARIABLE = 8

_passwords: set[str] = set()


def keep_secret(passwords: Iterable[str]) -> None:
    """Have `without_secrets` hide these from now on, wherever they occur."""
    _passwords.update(password for password in passwords if len(password) >= SHORTEST_PASSWORD)


def keep_secret_variables(variables: Mapping[str, str]) -> None:
    """Have it hide the values of those that are named like a secret."""
    keep_secret(_secrets_among(variables))


def without_secrets(text: str) -> str:
    """Return the text with every password, token and login replaced by stars."""
    known = [*_passwords, *_secrets_among(os.environ)]
    for secret in sorted(known, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    text = re.sub(ADDRESS, _address_without_secrets, text)
    text = re.sub(f"{TOKEN_OF_A_SERVICE}|{BEARER}", HIDDEN, text, flags=re.IGNORECASE)
    return re.sub(NAMED_SECRET, rf"\1{HIDDEN}", text, flags=re.IGNORECASE)


def without_login(text: str) -> str:
    """Return the text with the logins taken out of its addresses, which then still work."""
    return re.sub(LOGIN, "", text)


def has_login(text: str) -> bool:
    """Return whether an address in the text holds a login or a conda token."""
    return any(re.search(f"{LOGIN}|{CONDA_TOKEN}", address) for address in re.findall(ADDRESS, text))


def credential_in(text: str, is_cautious: bool = True) -> str | None:
    """Say what in the text's addresses is a credential, without quoting it. One that is a variable's name is none.

    A signature can have any name. So if `is_cautious`, any long value in a query counts, unless it is known not to.
    """
    for address in re.findall(r"://[^\s'\"]+", text):
        if any(":" in login and "$" not in login for login in re.findall(LOGIN, address)):
            return "a password"
        if re.search(PASSWORD_WITH_A_SLASH, address):
            return "a password"
        if re.search(f"{TOKEN_IN_PATH}|{TOKEN_OF_A_SERVICE}|/t/[a-z]{{2}}-[\\w-]{{30,}}/", address, re.IGNORECASE):
            return "a token"
        for name, value in re.findall(PARAMETER, address):
            if _is_secret_parameter(unquote(name).lower(), value, is_cautious):
                return f"a secret under `{name[:40]}=`" if value else "a token"
    return None


def is_named_like_a_secret(variable: str) -> bool:
    return bool(re.fullmatch(SECRET_NAME, variable, re.IGNORECASE))


def _is_secret_parameter(name: str, value: str, is_cautious: bool) -> bool:
    if re.fullmatch(PLAIN_PARAMETER, name) or value.startswith("$"):
        return False
    if value and re.search(SECRET_PARAMETER, name):
        return True
    return is_cautious and len(value or name) > SHORTEST_VARIABLE


def _secrets_among(variables: Mapping[str, str]) -> list[str]:
    named = [value for name, value in variables.items() if is_named_like_a_secret(name)]
    return [value for value in named if len(value) >= SHORTEST_VARIABLE]


def _address_without_secrets(found: re.Match[str]) -> str:
    address = re.sub(f"{LOGIN}|{PASSWORD_WITH_A_SLASH}", f"{HIDDEN}@", found[0])
    return re.sub(f"{CONDA_TOKEN}|{TOKEN_IN_PATH}|{QUERY}", HIDDEN, address)
