"""The README and the manual say what is so. Pages with examples of their own have tests of their own too."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import typer.main

from bot.cli.commands import app
from tests.live import NOMICBOT
from tests.play import Play, page

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = (path.parent / target).resolve() if target else path
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [path.name for path in PAGES if path.name != "README.md" and str(path.relative_to(ROOT)) not in readme] == []


@each_page
def test_commands_and_their_flags_exist(path):
    for line in re.findall(r"(?m)(?:`|^(?:\$ )?)nomicbot ([a-z][^`#\n\\]*)", path.read_text()):
        command, words = typer.main.get_command(app), shlex.split(line.replace("[", " ").replace("]", " "))
        while words and words[0] in getattr(command, "commands", {}):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in parameter.opts} | {"--help"}
        assert command.name, line
        assert {word for word in words if word.startswith("--")} <= flags, line


def test_the_examples_of_what_is_a_move():
    examples = re.findall(r"(?m)^\| `(.*)` \| (accepted|rejected|ignored) \|$", (ROOT / "docs/playing.md").read_text())
    assert examples
    for text, verdict in examples:
        play = Play()
        assert play.verdict(play.do("Alder", text)) == verdict, text


def test_the_readmes_steps_on_real_wordpress_and_mediawiki(wordpress, mediawiki, tmp_path):
    _, trial, running = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    mediawiki.edit("Readme Village", page("village.wiki"))
    wordpress.add_post("Alder", "Welcome", "Let us play.")

    def shell(script, typed=""):
        env = {"PATH": f"{Path(NOMICBOT).parent}:{os.environ['PATH']}"}
        result = subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=env, input=typed, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    shell(trial, f"{wordpress.url}\n{mediawiki.url}/index.php?title=Readme_Village\nAdmin\n\n\n")
    config = tmp_path / "config.toml"
    for user in (wordpress.user, mediawiki.user):
        config.write_text(config.read_text().replace('user = ""', f'user = "{user}"', 1))
    printed = shell(
        running.replace("the blog password", wordpress.password).replace("the wiki password", mediawiki.password)
    )
    assert "I pick a fight" in printed
    assert "Readme Village" in mediawiki.text("User:RefBot/Status")
