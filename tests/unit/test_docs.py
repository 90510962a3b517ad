"""The manual follows the commands, and its links lead somewhere."""

import re

import pytest

from builder.cli.page import page
from tests.command import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(path):
    """Return a page without its code blocks, in which a comment looks like a heading."""
    return re.sub(r"^ *```.*?^ *```", "", path.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(path):
    """Return the anchors that GitHub makes from a page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(path), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(path):
    """Return the relative links of a page whose file or heading does not exist."""
    broken = []
    for link in re.findall(r"\]\(([^)]+)\)", prose(path)):
        if "://" in link:
            continue
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


def test_options_page_follows_the_commands():
    documented = (ROOT / "docs/reference/options.md").read_text(encoding="utf-8")
    assert documented == page(), "Run: python -m builder.cli.page >docs/reference/options.md"


def test_options_page_keeps_a_choice_in_one_cell():
    assert "| `--flavor [auto\\|nvidia\\|portable]` |" in page()


def test_options_page_has_no_rows_for_arguments():
    assert re.findall(r"^\| `[^-].*", page(), flags=re.MULTILINE) == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_relative_link_resolves(path):
    assert broken_links(path) == []


def test_lost_file_and_lost_heading_count_as_broken(tmp_path):
    (tmp_path / "other.md").write_text("## NVIDIA's `lock --verify`\n\n```sh\n# comment\n```\n")
    sound = ["other.md", "other.md#nvidias-lock---verify", "#here", "https://example.com/gone.md"]
    broken = ["gone.md", "other.md#comment", "other.md#here", "#gone"]
    (tmp_path / "page.md").write_text("# Here\n" + " ".join(f"[text]({link})" for link in sound + broken))
    assert broken_links(tmp_path / "page.md") == broken
