"""The guides run as they are printed, and the generated pages are current."""

import doctest
import os
import re
from pathlib import Path
from unittest import mock

import pytest

from ops import reference
from tests.floor import Floor

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TRANSCRIPTS = [page for page in [*PAGES, *ROOT.glob("tests/cli/transcripts/*.md")] if "```console" in page.read_text()]


def exchanges(page):
    """Each line after a `$`, and what it prints. `...` stands for anything."""
    for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL):
        for exchange in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            line, _, printed = re.sub(r"\\\n +", "", exchange).partition("\n")
            yield line, printed


def typed(floor, line):
    if line.startswith("export "):
        name, _, value = line.removeprefix("export ").partition("=")
        os.environ[name] = value
        return ""
    return floor.screen(line)


@pytest.mark.parametrize("page", TRANSCRIPTS, ids=lambda page: page.name)
def test_a_transcript(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if "pitbook simulate" in page.read_text():
        request.getfixturevalue("published_pins")
    own = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("DATA", "STATE", "CONFIG")}
    with mock.patch.dict(os.environ, own), Floor(None, actor=None) as floor:
        for line, expected in exchanges(page):
            printed = typed(floor, line)
            assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), f"$ {line}\n{printed}"


@pytest.mark.parametrize("page", reference.PAGES)
def test_a_generated_page_is_current(page):
    assert (reference.DOCS / page).read_text() == reference.PAGES[page](), "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere_and_the_readme_lists_every_page(page):
    links = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [link for link in links if "://" not in link and not (page.parent / link).exists()] == []
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text()
