"""The page on case files says what the code does."""

import json
import re
from pathlib import Path

from bot.replay.case import Case, Step
from tests.live import nomicbot

PAGE = (Path(__file__).parents[2] / "docs" / "cases.md").read_text(encoding="utf-8")


def test_the_example_prints_what_the_page_shows(tmp_path):
    (tmp_path / "fight.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    command, output = re.search(r"```console\n\$ nomicbot (.*?)\n(.*?)```", PAGE, re.DOTALL).groups()
    assert nomicbot(*command.split(), folder=tmp_path).stdout == output
    (case,) = json.loads(nomicbot(*command.split(), "--json", folder=tmp_path).stdout)
    assert list(case) == re.findall(r"^\| `(\w+)`", PAGE.partition("## JSON")[2], re.MULTILINE)


def test_every_key_is_described():
    keys = {field.alias or name for model in (Case, Step) for name, field in model.model_fields.items()}
    assert keys <= set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", PAGE))))
