"""What the manual points to exists, and what the product offers is in the manual."""

import re
import tomllib

import pytest
from harness import ROOT
from manual import PAGES
from tcc_py.debug.commands.interpreter import COMMANDS as DEBUGGER_COMMANDS

import tcc_py
from tcc_py import cli

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def inline_tokens(page, *types):
    return [child for token in PAGES[page] for child in token.children or () if child.type in types]


def targets(page):
    return [token.attrs.get("href") or token.attrs["src"] for token in inline_tokens(page, "link_open", "image")]


def anchors(page):
    """As GitHub makes them from headings."""
    tokens = PAGES[page]
    titles = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def code_on(*pages):
    return "\n".join(token.content for page in pages for token in inline_tokens(page, "code_inline"))


def missing(names, text):
    return sorted(name for name in set(names) if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


@each_page
def test_links_and_anchors_resolve(page):
    for target in targets(page):
        if not target.startswith("https://"):
            name, _, anchor = target.partition("#")
            path = (page.parent / name).resolve() if name else page
            assert path.exists() and (not anchor or anchor in anchors(path)), target


def test_the_readme_lists_every_page():
    assert {ROOT / target for target in targets(ROOT / "README.md")} >= set(ROOT.glob("docs/*.md"))


def test_source_files_that_are_named_exist():
    folders = [path.parent for path in ROOT.glob("*/__init__.py")] + [ROOT / "libc", ROOT / "tests", ROOT / "examples"]
    tree = "".join(f"{path}\n" for folder in folders for path in (folder, *folder.rglob("*")))
    in_a_folder = "|".join(folder.name for folder in folders)
    named = re.findall(rf"^(?:[\w/]+\.py|(?:{in_a_folder})/[a-z0-9_/.]*)$", code_on(*PAGES), re.MULTILINE)
    assert len(named) > 50
    assert [name for name in named if f"/{name.rstrip('/')}\n" not in tree] == []


@pytest.mark.parametrize("name", sorted(cli.COMMANDS.keys() - {"stand-in"}))
def test_every_command_and_flag_is_described(name, command):
    status, help_text, _ = command(name, "--help")
    assert status == 0
    assert missing([name], code_on(ROOT / "docs/commands.md")) == []
    flags = re.findall(r"(?<![\w'\]-])--?[A-Za-z](?:[\w-]*\w)?(?![\w-])", help_text)
    assert missing(flags, code_on(*PAGES)) == []


def test_every_debugger_command_is_described():
    assert missing(DEBUGGER_COMMANDS, code_on(ROOT / "docs/debugging.md")) == []


def test_every_public_name_is_described():
    assert missing(tcc_py.__all__, code_on(ROOT / "docs/api.md", ROOT / "docs/debugging.md")) == []


def test_every_dependency_has_its_licence_stated():
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [re.match(r"[\w-]+", requirement)[0] for requirement in requirements]
    assert missing(names, code_on(ROOT / "docs/licences.md")) == []
