"""Reads one project's page on an index, and tells a failing index from one that lacks the project."""

import re
from http import HTTPStatus

import requests
from bs4 import BeautifulSoup
from packaging.utils import canonicalize_name
from pypi_simple import ACCEPT_ANY, DistributionPackage, ProjectPage, UnsupportedRepoVersionError

from builder.host.http import GIVE_A_LOGIN, BadAnswer, Session, bad_answer, shown

SIGNS_OF_A_WEB_PAGE = ["form", "input", "script", "iframe"]
QUOTED_WIDTH = 80


def read_project_page(index: str, project: str, session: Session, is_main: bool) -> list[DistributionPackage]:
    """Return the project's files, or none if the index does not have it."""
    server = f"the package index {shown(index)}"
    answer = session.get(f"{index.rstrip('/')}/{canonicalize_name(project)}/", headers={"Accept": ACCEPT_ANY})
    # PyTorch's index refuses every project that it does not have.
    if answer.status_code == HTTPStatus.NOT_FOUND or (answer.status_code == HTTPStatus.FORBIDDEN and not is_main):
        return []
    if not answer.ok:
        raise bad_answer(server, answer)
    try:
        page = ProjectPage.from_response(answer, project)
    except (ValueError, UnsupportedRepoVersionError):
        raise _not_a_list(server, answer) from None
    # Each link of a web page counts as a file, of no project.
    files = [file for file in page.packages if file.project]
    if not files and not page.repository_version and not _is_an_empty_list(answer, project):
        raise _not_a_list(server, answer)
    return files


def _is_an_empty_list(answer: requests.Response, project: str) -> bool:
    """Return whether a page with no files says nothing, or only "Links for PROJECT" or the like."""
    page = BeautifulSoup(answer.text, "html.parser")
    text = page.get_text().strip()
    return not page.find(SIGNS_OF_A_WEB_PAGE) and (not text or canonicalize_name(project) in canonicalize_name(text))


def _not_a_list(server: str, answer: requests.Response) -> BadAnswer:
    kind = answer.headers.get("Content-Type", "no type").partition(";")[0][:QUOTED_WIDTH]
    details = [f"It is {kind}, from {shown(answer.url)}."]
    if title := re.search(rf"(?i)<title>([^<]{{1,{QUOTED_WIDTH}}})", answer.text):
        details.append(f"Its title is {title[1].strip()!r}.")
    summary = f"{server} answers {answer.status_code} with a page that is no list of files, such as one to sign in"
    fix = f"Check its address, and whether a proxy or the network wants you to sign in. {GIVE_A_LOGIN}"
    return BadAnswer(summary, fix, details=details, code="download-refused")
