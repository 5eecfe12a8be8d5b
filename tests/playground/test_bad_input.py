"""Mistakes, markup, uploads and forms from elsewhere."""

import socket

import pytest

from bot.demo.samples import GAMES
from tests.live import nomicbot
from tests.playground.user import CASES, User

MARKUP = '"></textarea><marquee id=x>{{ 7 * 7 }}'
SAMPLE = (GAMES / "fights.toml").read_text()


@pytest.fixture
def user():
    """In a game with one step, which must still be there and replay afterwards."""
    user = User()
    user.say("Alder", "I travel to Forest")
    yield user
    assert user.save_and_replay()["steps"][0]["text"] == "I travel to Forest"


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({"thread": "new", "title": " "}, "needs a title"),
        ({"thread": "7"}, "no longer in the game"),
        ({"by": "RefBot"}, "nobody called"),
    ],
)
def test_a_refused_message_is_kept(user, typed, complaint):
    user.press("Comment", text="\nTwo\nlines", **typed)
    assert complaint in user.error
    assert user.typed("text") == "\nTwo\nlines"
    assert user.focused["aria-describedby"] == "outcome"


@pytest.mark.parametrize("span", ["", "soon", "-1h", "99999999d", "36500d"])
def test_a_bad_wait_is_kept(user, span):
    user.press("Wait", span=span)
    assert "hundred years" in user.error
    assert user.typed("span") == span


def test_a_page_that_stops_the_bot_is_not_saved_but_is_kept(user):
    user.edit("Gamestate", lambda _: "#REDIRECT [[Elsewhere]]")
    assert "redirect" in user.error
    assert user.typed("typed:page:Gamestate") == "#REDIRECT [[Elsewhere]]"
    assert len(user.visit.game.sandbox.steps) == 1


def test_all_text_is_escaped():
    user = User()
    case = SAMPLE.replace('"A Fight"', f"'{MARKUP}'").replace('"Fern"', f"'{MARKUP}'")
    user.upload({"a.toml": case.replace("Oops.", "<marquee id=x>Oops.</marquee><img src=x alt='<marquee>'>").encode()})
    user.post(MARKUP, MARKUP, f"I travel to {MARKUP}")
    user.press("Edit Alder's Items", text=MARKUP)
    user.press("Save", value=MARKUP.replace("{", "").replace("}", ""))
    user.edit("Gamestate", lambda text: text + MARKUP)
    user.press("Wait", span=MARKUP)
    assert not user.page.select("marquee, #x, img, body script")
    assert user.texts("h1") == [MARKUP] and MARKUP in user.texts("h3")
    assert user.typed("text") == MARKUP
    user.save_and_replay()


def test_an_upload_brings_its_pages_and_offers_its_cases():
    user = User()
    case = (CASES / "mines.toml").read_text().replace('"bay.wiki"', "'..\\pages\\bay.wiki'").replace("\n", "\r\n")
    user.upload({"mines.toml": case.encode("utf-8-sig"), "bay.wiki": (CASES / "bay.wiki").read_bytes()})
    title = user.texts("#case option")[1]
    user.press("Play this case", case="1")
    assert user.texts("h1") == [title]
    assert user.save_and_replay()["steps"]


def test_an_upload_reads_no_local_file_and_runs_no_python(user, tmp_path):
    (page := tmp_path / "page.wiki").write_text("private words")
    (pack := tmp_path / "pack.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    user.upload({"a.toml": f"{SAMPLE}Ruleset = '{page}'".encode()})
    assert 'needs the page file "page.wiki"' in user.error
    user.upload({"a.toml": SAMPLE.replace('["fights"]', f"['{pack}']").encode(), "pack.py": pack.read_bytes()})
    assert "only the built-in packs" in user.error
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({}, "Choose one case file"),
        ({"a.toml": b"", "b.toml": b""}, "Choose one case file"),
        ({"a.toml": b"title = \n"}, "a.toml, line 1"),
        ({"a.png": b"\x89PNG\xff"}, "not UTF-8"),
        (
            {
                "a.toml": SAMPLE.replace("steps = [", 'steps = [{ by = "A", replace = ["zz", ""] },', 1)
                .replace("on = 1", "on = 2")
                .encode()
            },
            "step 1",
        ),
    ],
)
def test_a_bad_upload_is_explained(user, files, complaint):
    user.upload(files)
    assert complaint in user.error


@pytest.mark.parametrize(
    ("headers", "has_token", "status"),
    [
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, True, 303),
        ({}, False, 403),
        ({"Origin": "http://localhost:9"}, True, 403),
        ({"Origin": "null"}, True, 403),
        ({"Sec-Fetch-Site": "cross-site"}, True, 403),
        ({"Host": "localhost.example"}, True, 400),
    ],
)
def test_only_the_playgrounds_own_forms_count(user, headers, has_token, status):
    token = user.page.select_one("[name=token]")["value"] if has_token else "é"
    response = user.client.post("/wait", data={"span": "1h", "token": token}, headers=headers)
    assert response.status_code == status
    assert len(user.visit.game.sandbox.steps) == (2 if status == 303 else 1)
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_another_host_name_cannot_read_the_game(user):
    response = user.client.get("/case.toml", headers={"Host": "other.example"})
    assert response.status_code == 400 and "Alder" not in response.text


def test_the_command_names_what_is_wrong(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for game, complaint in [("Fights", f"Port {port} is in use"), ("fihgts", "fights"), ("a.toml", "Cannot read")]:
            result = nomicbot("playground", game, "--port", port, folder=tmp_path)
            assert result.returncode == 2 and complaint in result.stderr
