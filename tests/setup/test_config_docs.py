"""config.example.toml and docs/config.md name every key, and tell the truth about it."""

import re
import tomllib
from pathlib import Path

import pytest
import tomli_w

from bot.config.model import SECTIONS, Config
from bot.service.startup import load_config

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "config.example.toml").read_text()
REFERENCE = (ROOT / "docs/config.md").read_text()


def toml_blocks(page):
    return [tomllib.loads(block) for block in re.findall(r"```toml\n(.*?)```", page, re.DOTALL)]


def test_the_example_loads_and_names_only_example_hosts():
    assert load_config(ROOT / "config.example.toml")[0].game.mode == "advise"
    sites = ("blog", "wiki", "beacon", "console")
    assert set(re.findall(r"://([^/\"]+)", EXAMPLE)) == {f"{site}.example.org" for site in sites}


def test_the_example_has_every_key_and_loads_with_all_of_them_on(tmp_path):
    text = re.sub(r"(?m)^# (?=(\w+|\".*?\") = |\[console\])", "", EXAMPLE)
    (tmp_path / "all.toml").write_text(text)
    assert load_config(tmp_path / "all.toml")[0].names["#17"] == "Alder"
    data = tomllib.loads(text)
    assert set(data) == set(Config.model_fields)
    assert {name: set(data[name]) for name in SECTIONS} == {name: set(t.model_fields) for name, t in SECTIONS.items()}


def test_the_reference_has_every_table():
    assert re.findall(r"(?m)^## \[(\w+)\]$", REFERENCE) == list(Config.model_fields)


@pytest.mark.parametrize("name", SECTIONS)
def test_the_reference_has_every_key_with_its_default(name):
    section, table = REFERENCE.partition(f"## [{name}]")[2].partition("\n## ")[0], SECTIONS[name]
    documented = dict(re.findall(r"(?m)^\| `(\w+)` \| (.*?) \|", section))
    assert list(documented) == list(table.model_fields)
    least = (toml_blocks(REFERENCE)[0] | {"console": {"post": "7"}}).get(name, {})
    for key, default in documented.items():
        assert (default == "required") == table.model_fields[key].is_required(), key
        if default.startswith("`"):
            given = tomllib.loads(f"{key} = {default.strip('`')}")
            assert table.model_validate(least | given) == table.model_validate(least), key
        elif default != "required":
            assert table.model_fields[key].default is None, key


@pytest.mark.parametrize("block", toml_blocks(REFERENCE + (ROOT / "docs/proposal.md").read_text()))
def test_every_snippet_loads(block, tmp_path):
    least = toml_blocks(REFERENCE)[0]
    merged = least | {name: least.get(name, {}) | keys for name, keys in block.items()}
    (tmp_path / "config.toml").write_text(tomli_w.dumps(merged))
    assert load_config(tmp_path / "config.toml")[0].model_fields_set >= set(block)
