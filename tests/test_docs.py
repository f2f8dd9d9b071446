"""The examples in the docs run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from hci_core import Hierarchy
from hci_core.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    block = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(block.findall(page.read_text("utf-8")), 1)
    ]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "hierarchies", tmp_path / "hierarchies")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", examples("python"))
def test_a_python_example_runs(code, checkout):
    exec(code, {})


@pytest.mark.parametrize("script", [example for example in examples("sh") if example.values[0].startswith("choquet-")])
def test_a_command_line_example_succeeds(script, checkout):
    for line in script.splitlines():
        assert main(shlex.split(line.partition(">")[0], comments=True)[1:]) == 0


@pytest.mark.parametrize("text", [example for example in examples("yaml") if "tree:" in example.values[0]])
def test_a_hierarchy_example_is_valid(text):
    assert Hierarchy.from_yaml(text).criteria


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_that_exist(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
    assert [link for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose) if not (page.parent / link).exists()] == []
