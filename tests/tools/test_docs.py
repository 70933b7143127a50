"""Every relative link in the README and the manual leads somewhere."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tools.notebooks import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    blocks = tokens(page)
    titles = [blocks[at + 1] for at, block in enumerate(blocks) if block.type == "heading_open"]
    texts = ["".join(part.content for part in title.children) for title in titles]
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def broken_links(page):
    parts = [part for block in tokens(page) for part in block.children or []]
    for target in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
        link = urlsplit(target)
        if link.scheme:
            continue
        file = page.parent / unquote(link.path) if link.path else page
        has_anchor = link.fragment and file.suffix == ".md"
        if not file.exists() or (has_anchor and unquote(link.fragment) not in anchors(file)):
            yield target


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_picture_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# `Yes`, or no\n\n[a](#yes-or-no) [b](#no) [c](gone.md) ![d](gone.png) [e](page.md#no)"
    )
    assert list(broken_links(page)) == ["#no", "gone.md", "gone.png", "page.md#no"]
