"""The manual's pages, and what they hold."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = sorted(DOCS.glob("*.md"))


def tokens(page):
    for token in MarkdownIt().enable("table").parse(page.read_text("utf-8")):
        yield from (token, *(token.children or ()))


def links(page):
    return [link for token in tokens(page) if (link := token.attrGet("href") or token.attrGet("src"))]


def commands(page):
    blocks = "".join(token.content for token in tokens(page) if token.type == "fence")
    return [line for line in blocks.replace("\\\n", " ").splitlines() if line.startswith("phylogui ")]
