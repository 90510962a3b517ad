"""Pages of links to wheels, which pip reads with --find-links."""

from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from packaging.utils import canonicalize_name
from pypi_simple import DistributionPackage, Link, RepositoryPage

from builder.host.http import Session, bad_answer, shown
from builder.host.network import NetworkSettings


def link_pages(network: NetworkSettings) -> list[str]:
    return network.addresses.get("PIP_FIND_LINKS", "").split()


def files_by_project(url: str, session: Session) -> dict[str, list[DistributionPackage]]:
    """Return the files that the page links to, under their projects' canonical names."""
    answer = session.get(url)
    if answer.status_code == HTTPStatus.NOT_FOUND:
        answer.raise_for_status()
    if not answer.ok:
        raise bad_answer(f"the page of links {shown(url)}", answer)
    files: dict[str, list[DistributionPackage]] = {}
    for link in RepositoryPage.from_html(answer.content, base_url=answer.url).links:
        # A link's text may have a folder in it, as in cu111/torch-1.9.0%2Bcu111-cp38-cp38-linux_x86_64.whl.
        filename = unquote(urlsplit(link.url).path).rpartition("/")[2]
        file = DistributionPackage.from_link(Link(filename, link.url, link.attrs))
        if file.project:
            files.setdefault(canonicalize_name(file.project), []).append(file)
    return files
