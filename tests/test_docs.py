"""The manual's examples work."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import armsrace
from armsrace import _hookspecs

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=page.stem)
        for page in sorted(DOCS.glob("*.md"))
        for code in blocks(page, "python")
    ],
)
def test_python_examples(code):
    Path("example.py").write_text(code)
    subprocess.run([sys.executable, "example.py"], check=True)
    assert armsrace.Run(next(Path().rglob("run.sqlite")).parent).played


def test_the_experiment_example():
    [example] = blocks(DOCS / "experiments.md", "toml")
    Path("example.toml").write_text(example)
    assert armsrace.load("example.toml").world.duration == 60


@pytest.mark.parametrize(
    "page",
    sorted(
        page.stem
        for page in DOCS.glob("*.md")
        if blocks(page, "sh") and page.stem != "architecture"
    ),
)
def test_command_examples(cli, page):
    Path("mine.toml").write_text("".join(blocks(DOCS / f"{page}.md", "toml")))
    for line in "".join(blocks(DOCS / f"{page}.md", "sh")).splitlines():
        assert cli(*shlex.split(line)[1:]).exit_code == 0, line


def test_every_hook_and_component_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    hooks = [name for name in vars(_hookspecs) if name.startswith("armsrace_")]
    ours = [each for each in armsrace.Registry().entries if each.provider.startswith("armsrace")]
    names = [f"armsrace {each.name}" if each.kind == "command" else each.name for each in ours]
    assert [name for name in hooks + names if f"`{name}" not in manual] == []


def test_the_page_of_settings_is_up_to_date():
    printed = subprocess.check_output([sys.executable, DOCS / "make_settings.py"], text=True)
    assert printed == (DOCS / "settings.md").read_text(encoding="utf-8")


def test_links_lead_somewhere():
    for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        text = page.read_text(encoding="utf-8")
        for path, anchor in re.findall(
            r"(?:\]\(|src=\")(?!http)([\w./-]*)(?:#([\w-]+))?[)\"]", text
        ):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                slugs = [
                    re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
                ]
                assert anchor in slugs, (page.name, path, anchor)
