"""The config as people save it: it reads as the clean one does, or the message gives the line and the cause."""

import codecs
from pathlib import Path

import pytest

from bot.errors import UsageError
from bot.replay.case import read_cases
from bot.service.startup import load_config, open_blog, open_wiki
from bot.sites.http import Session
from bot.sites.protocols import LoginFailed

CLEAN = """\
[game]
emperor = "Zoë"
tracker = "Quiet Village"
packs = ["fights"]
mode = "referee"

[blog]
kind = "blognomic"
url = "https://wiki.example.org/blog"  # [wiki] user = "not this"
user = "RefBot"

[wiki]
api = "https://wiki.example.org/w/api.php"
user = "RefBot@referee"

[bot]
every = "60s"

[packs.fights]
penalty = 30
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "config.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(path)

    return load


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_any_encoding_and_line_end_reads_alike_and_counts_lines_alike(load, encoding, newline):
    text = CLEAN.replace("\n", newline)
    assert load(text.encode(encoding)) == load(CLEAN)
    with pytest.raises(UsageError, match=r"line 17: bot\.every"):
        load(text.replace("60s", "often").encode(encoding))


def test_a_doubled_byte_order_mark_is_harmless_and_another_encoding_is_named(load):
    assert load(codecs.BOM_UTF8 * 2 + CLEAN.encode()) == load(CLEAN)
    with pytest.raises(UsageError, match="line 2: this is not UTF-8"):
        load(CLEAN.encode("cp1252"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(
            ("/blog", "/blog" + ending)
            for ending in ("/", "/index.php", "/index.php/", "/index.php/archive/x", "/#top")
        ),
        *(("/api.php", end) for end in ("", "/", "/api.php/", "/index.php", "/index.php?title=A_B", "/index.php/A/B")),
        ('"https://wiki.example.org/w', '" HTTPS://wiki.example.org/w'),
        ("Quiet Village", " Quiet_Village "),
        ('["fights"]', '"fights"'),
        ('"referee"', '"Referee "'),
        ("blognomic", "BlogNomic"),
        ("60s", "1 minute"),
        (" = ", "\u00a0=\u00a0\u200b"),
        pytest.param(CLEAN, f"```toml\n{CLEAN}```\n", id="fenced"),
    ],
)
def test_other_spellings_mean_the_same(load, old, new):
    assert load(CLEAN.replace(old, new)) == load(CLEAN)


def test_a_packs_name_may_be_in_any_letter_case(load):
    assert load(CLEAN.replace('"fights"', '"Fights"').replace(".fights", ".FIGHTS"))[1] == load(CLEAN)[1]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("emperor", "emporer", 2, "Did you mean emperor?"),
        ("emperor", "Emperor", 2, "Did you mean emperor?"),
        ("[wiki]\n", "[wikki]\n", 12, "Did you mean wiki?"),
        ("every", "since", 17, "bot.since belongs under [game]"),
        ("api =", "url =", 13, "The keys here are api,"),
        ("[game]\n", 'emperor = "Fern"\n[game]\n', 1, "emperor belongs under [game]"),
        ('every = "60s"', "names = {}", 17, "the line [names]"),
        ('packs = ["fights"]\n', "", 1, "game.packs is missing"),
        ('"fights"]', '"fihgts"]', 4, "Did you mean fights?"),
        ("penalty = 30", "penalti = 30", 20, "Did you mean penalty?"),
        ("penalty = 30", 'penalty = "lots"', 20, "must be a whole number"),
        ("penalty = 30", 'penalty = "30"', 20, "without quotes"),
        ('"Zoë"', "true", 2, "must be text, in quotes"),
        ('"Zoë"', '" "', 2, "must not be empty"),
        ('"Zoë"', "Zoë", 2, "Text goes in quotes"),
        ('"Zoë"', "“Zoë”", 2, "straight quotes"),
        ('"Zoë"', '"Zoë', 2, "closing quote"),
        ('["fights"]', "[fights]", 4, "Text goes in quotes"),
        ("penalty = 30\n", "penalty = [30\n", 20, "closing quote, bracket"),
        ("[bot]", "[blog]", 16, "only once"),
        ('"referee"', '"advice"', 5, "'referee' or 'advise'"),
        ('"Quiet Village"', '"https://wiki.example.org/Quiet_Village"', 3, "title, not its address"),
        ('"RefBot@referee"', "[]", 14, "wiki.user must be text"),
        ('user = "RefBot@referee"', 'allow_http = "perhaps"', 14, "must be true or false"),
        ("https://wiki.example.org/w", "wiki.example.org/w", 13, "https://"),
        ('"60s"', "60", 17, "a number and a unit"),
        ('every = "60s"', 'ledger = ""', 17, "must name a file"),
        ('every = "60s"', 'ledger = "~no-such-user/x.sqlite"', 17, "must name a file"),
        ('mode = "referee"', 'mode = "advise"\nhiatus = ["24 December"]', 6, "12-24 to 12-26"),
        ('mode = "referee"', 'mode = "advise"\nsince = "04/03/2024"', 6, "2024-03-04T00:00:00Z"),
        ('every = "60s"', '[names]\nBirch Jr = "Birch"', 18, "quotes round a key"),
        ('every = "60s"', '[terms]\nHeat = "Glow"\nTime = "[[Fuel]]"', 19, "markup"),
        ('every = "60s"', '[blog.selectors]\nroster = "#x"\ntitle = "h3["', 19, "title is not a CSS selector"),
        ('every = "60s"', '[blog.selectors]\nrooster = "#x"', 18, "Did you mean roster?"),
        ('every = "60s"', "[blog.selectors]\nmember_link = '/u/\\d+'", 18, "needs round brackets"),
        ('every = "60s"', '[blog.selectors]\npost_path = "/post/"', 18, "must contain {slug}"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(load, old, new, line, cause):
    with pytest.raises(UsageError) as error:
        load(CLEAN.replace(old, new, 1))
    assert f"config.toml, line {line}: " in str(error.value)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    "line",
    [
        'password = "hunter2"',
        'pwd = "hunter2"',
        "password = hunter2",
        'NOMICBOT_WIKI_PASSWORD = "hunter2',
        'api = "https://RefBot:hunter2@wiki.example.org/api.php"',
        'api = "https://RefBot:hunter2/api.php"',
        'api = "https://wiki.example.org"\nallow_http = "hunter2"',
    ],
)
def test_a_password_typed_into_the_file_is_not_repeated(load, line):
    with pytest.raises(UsageError, match=r"line 1[34]") as error:
        load(CLEAN.replace('api = "https://wiki.example.org/w/api.php"', line))
    assert "hunter2" not in str(error.value)


class RequestMade(Exception):
    pass


def blog_adapter(config):
    return open_blog(config).adapter


@pytest.mark.parametrize(
    ("kind", "opener"), [("blognomic", blog_adapter), ("wordpress", blog_adapter), ("wordpress", open_wiki)]
)
def test_plain_http_carries_a_password_only_to_loopback_or_by_consent(load, monkeypatch, kind, opener):
    def request(*arguments, **options):
        raise RequestMade  # in place of the network, so that no host is contacted

    monkeypatch.setattr(Session, "request", request)
    for site in ("BLOG", "WIKI"):
        monkeypatch.setenv(f"NOMICBOT_{site}_PASSWORD", "hunter2")
    secure = CLEAN.replace("blognomic", kind)
    plain = secure.replace("https:", "http:")
    with pytest.raises(LoginFailed, match="allow_http"):
        opener(load(plain)[0]).log_in()
    for text in (
        secure,
        plain.replace("\nuser", "\nallow_http = true\nuser"),
        plain.replace("wiki.example.org", "localhost"),
    ):
        with pytest.raises(RequestMade):
            opener(load(text)[0]).log_in()


def test_a_case_file_is_read_as_tolerantly_and_blamed_as_exactly(tmp_path):
    cases = Path(__file__).parents[1] / "cases"
    (tmp_path / "village.wiki").write_text((cases / "village.wiki").read_text(), "utf-16", newline="\r\n")
    text = """\
packs = ["Fights"]
emperor = "Fern"
pages = { Gamestate = "village.wiki" }
[[case]]
title = "One"
steps = [{ by = "Alder", text = "I travel to Forest", is = "accepted" }]
[[case]]
title = "Two: steps = none"
steps = [
  { by = "Alder", text = "I travel to Forest" },
  { by = "Alder", text = "I travel to Cabin", is = "accepted" },
]
"""
    path = tmp_path / "case.toml"
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert len(read_cases(path)) == 2
    path.write_text(text.replace('Cabin", is', 'Cabin", iss'), "utf-16", newline="\r\n")
    with pytest.raises(UsageError, match=r"line 11: .*Did you mean is\?"):
        read_cases(path)
