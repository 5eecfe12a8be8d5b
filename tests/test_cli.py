"""What every command does with its help, a bad ledger and players' words."""

import re
import sqlite3
from contextlib import closing

import pytest
import typer.main

from bot.cli.commands import app
from bot.cli.terminal import say
from bot.errors import UsageError
from bot.ledger.ledger import Ledger
from tests.live import nomicbot

CONFIG = """
game = { emperor = "Fern", tracker = "Game", packs = ["fights"], mode = "advise" }
blog = { kind = "blognomic", url = "https://blog.example.org" }
wiki = { api = "https://wiki.example.org" }
"""


def give(command, folder):
    (folder / "config.toml").write_text(CONFIG)
    return nomicbot(*command.split(), folder=folder)


def test_the_help_lists_every_command_under_a_heading(tmp_path):
    shown = nomicbot("--help", folder=tmp_path).stdout
    assert re.search(r"(?s)Trying it.*demo.*Running it.*doctor.*desk.*undo.*Rules.*replay", shown)
    assert set(re.findall(r"(?m)^\W (\w+) ", shown)) >= set(typer.main.get_command(app).commands)


def test_players_words_cannot_steer_the_terminal(capsys):
    say("a\x1b[2J\x9bb\r", "\u202ec\u00a0d")
    assert capsys.readouterr().out == "a[2Jb\nc\u00a0d\n"


@pytest.mark.parametrize("command", ["status", "undo K7F2QD"])
def test_only_a_run_begins_an_empty_ledger(command, tmp_path):
    (ledger := tmp_path / "nomicbot.sqlite").touch()
    result = give(command, tmp_path)
    assert (result.returncode, ledger.read_bytes()) == (2, b"")
    assert "has not run" in result.stderr


def test_a_damaged_record_asks_for_a_backup(tmp_path):
    Ledger(path := tmp_path / "nomicbot.sqlite").close()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("INSERT INTO facts VALUES ('origin', '{\"secret\":')")
    result = give("status", tmp_path)
    assert result.returncode == 2
    assert result.stderr == (
        "nomicbot: The ledger nomicbot.sqlite is damaged: a record cannot be read. "
        "To go on, restore it from a backup.\n"
    )


def test_damage_is_found_even_where_nothing_has_read_yet(tmp_path):
    Ledger(path := tmp_path / "nomicbot.sqlite").close()
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)
    with closing(Ledger(path, "copy")) as ledger, pytest.raises(UsageError, match="is damaged"):
        ledger.require_whole()
