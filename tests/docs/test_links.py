import importlib
import re
from urllib.parse import urlsplit

import pytest

from phylogui.cli.main import COMMANDS
from phylogui.cli.options import command_parser
from phylogui.gui.manual import as_html
from tests.docs.pages import DOCS, PAGES, ROOT, links

README = ROOT / "README.md"


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = (page.parent / link.path).resolve() if link.path else page
            assert target.is_file(), link.path
            assert page == README or DOCS in target.parents, f"Help cannot show {link.path}"
            assert not link.fragment or f'id="{link.fragment}"' in as_html(target.read_text("utf-8")), link.geturl()


def test_the_readme_lists_every_page():
    assert set(re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", README.read_text("utf-8"), re.M)) == {p.name for p in PAGES}


def test_every_picture_is_used_and_can_be_retaken():
    shown = {link for page in PAGES for link in links(page) if link.startswith("images/")}
    retaken = re.findall(r'yield "(\w+)"', (DOCS / "images" / "screenshot.py").read_text("utf-8"))
    assert shown == {f"images/{name}.png" for name in retaken} == {f"images/{p.name}" for p in DOCS.rglob("*.png")}


def test_every_command_is_listed():
    assert set(re.findall(r"^\| `([a-z]+)` \|", (DOCS / "command-line.md").read_text("utf-8"), re.M)) == set(COMMANDS)


def test_every_option_that_is_named_exists():
    known = set()
    for name in COMMANDS:
        importlib.import_module(f"phylogui.cli.commands.{name}").add_arguments(parser := command_parser(name, ""))
        known |= set(re.findall(r"--[\w-]+", parser.format_help()))
    for page in PAGES:
        if page.name not in ("architecture.md", "cluster.md", "performance.md"):  # options of Dask and of benchmarks
            assert set(re.findall(r"(?<!IQ-TREE's )`(--[a-z][\w-]+)", page.read_text("utf-8"))) <= known, page.name
