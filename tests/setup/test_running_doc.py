"""The commands in docs/running.md, run in its order on a real game."""

import os
import re
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from tests.live import NOMICBOT
from tests.play import page

MANUAL = (Path(__file__).parents[2] / "docs/running.md").read_text()
BIN = str(Path(NOMICBOT).parent)


def blocks(language, folder, changes=()):
    text = MANUAL.replace("/home/nomicbot/app/.venv/bin", BIN).replace("/home/nomicbot/game", str(folder))
    for old, new in dict(changes).items():
        text = text.replace(old, new)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.skipif(not shutil.which("sqlite3") and not os.environ.get("CI"), reason="needs Debian's sqlite3")
def test_the_manual_from_init_to_a_new_dynasty(game):
    changes = {
        "https://blog.example.org": game.server.url,
        "https://wiki.example.org": game.mediawiki.url,
        "Quiet_Village": game.tracker.replace(" ", "_"),
        "Next_Dynasty": f"{game.tracker} next".replace(" ", "_"),
        "Fern": "Admin",
        "the blog password": game.server.password,
        "the wiki password": game.mediawiki.password,
    }
    trial, check, back_up, restore, new_dynasty = blocks("sh", game.folder, changes)
    (cron,), (passwords,) = (blocks(language, game.folder, changes) for language in ("cron", "env"))
    config = game.folder / "config.toml"

    def shell(script, **env):
        game.wait(minutes=1)
        env["PATH"] = f"{BIN}:{os.environ['PATH']}"
        result = subprocess.run(
            ["sh", "-ec", script], cwd=game.folder, env=env, input="", capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr

    config.unlink()
    shell(trial)
    (game.folder / "passwords.env").write_text(passwords)
    text = config.read_text().replace('user = ""', 'user = "RefBot"', 1).replace('user = ""', 'user = "RefBot@referee"')
    config.write_text(text.replace('mode = "advise"', 'mode = "referee"'))
    shell(check)
    shell(back_up)
    assert stat.S_IMODE((game.folder / "backup.sqlite").stat().st_mode) == 0o600

    game.say("Alder", "I travel to Forest")
    every_minute = cron.removeprefix("* * * * * ")
    shell(every_minute)
    assert "accepted: Alder" in (game.folder / "nomicbot.log").read_text()
    shell(restore)
    shell(every_minute)
    assert len(game.bot_edits()) == len(game.notices()) == 1

    game.mediawiki.edit(f"{game.tracker} next", page("bay.wiki"))
    shell(new_dynasty, **game.env)
    assert 'ledger = "nomicbot-2.sqlite"' in config.read_text()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "nomicbot.service"
    unit.write_text(*blocks("ini", tmp_path))
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "nomicbot" not in result.stderr
