"""The embedded blog mangles text as ExpressionEngine was measured to, and the bot's text survives that."""

import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from bot.sites.embedded.typography import typeset
from bot.sites.plaintext import WORD_JOINER, for_expressionengine, for_wordpress

SAMPLES = json.loads((Path(__file__).parents[1] / "samples/typography.json").read_text(encoding="utf-8"))
# The embedded blog makes no links, colours, attributes or highlighted code.
NOT_IMITATED = re.compile(r"http:|\[(code|pre|color|quote[ =])|class=")


def reading(html: str) -> tuple[str, set[str]]:
    body = BeautifulSoup(html, "lxml").body
    return " ".join(body.get_text(" ").split()), {tag.name for tag in body.find_all()} - {"p", "br"}


def uncurled(text: str) -> str:
    return text.translate(str.maketrans("‘’“”", "''\"\"", WORD_JOINER)).replace("…", "...")


@pytest.mark.parametrize("sample", [each for each in SAMPLES if not NOT_IMITATED.search(each["typed"])])
def test_the_embedded_blog_shows_what_the_real_one_did(sample):
    assert reading(typeset(sample["typed"])) == reading(sample["comment_ee2"])


@pytest.mark.parametrize("typed", [each["typed"] for each in SAMPLES])
def test_the_bots_text_stays_text(typed):
    text, tags = reading(typeset(for_expressionengine(typed)))
    assert uncurled(text) == uncurled(" ".join(typed.replace("🙂", "(slightly smiling face)").split()))
    assert not tags


def test_an_ordinary_notice_is_sent_untouched():
    notice = "[Fight] Birch wins, 22 to 20 (11 Time; doubled). Heat: 98.6 → -5, at 10:05. [ref 3X4-8P/2]"
    assert for_expressionengine(notice) == for_wordpress(notice) == notice


@given(st.text(), st.integers(0, 3000))
def test_any_text_fits_the_limit_and_keeps_its_reference(piece, repeats):
    typed = for_expressionengine(piece * repeats + " [ref K7F2QD]")
    assert len(typed.encode()) + 5 * (typed.count("{") + typed.count("}")) <= 5000
    assert typed.endswith("[ref K7F2QD]")
    assert max(typed) < "\U00010000"
