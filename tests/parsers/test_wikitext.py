import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers.wiki.text import escape, link_targets, sections, tidy, visible
from tests.parsers.wikisoup import soup


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("  two   words ", "two words"),
        ("[[Cabin]]s and [[User:Ash|Ash]]", "Cabins and Ash"),
        ("[https://blog.example.org/a the post] [[Category:Games]]", "the post"),
        ("[[File:Axe.png|20px|an [[axe]]]] Axe", "Axe"),
        ("'''bold''' ''italic'' O'Neil '''Kings''''", "bold italic O'Neil Kings'"),
        ("''open\n<small>next", "open\nnext"),
        ("<s>4</s> <del>5</del> 6 <!-- 7 -->", "6"),
        ('<span style="text-decoration: line-through">4<span>5</span>6</span>7', "7"),
        ("a <s>open\nb", "a\nb"),
        ("5<ref>or 6</ref>", "5"),
        ("a<br>b<BR />c", "a\nb\nc"),
        ("* a\n** b\n# c", "a\nb\nc"),
        ("== Title ==\ntext __NOTOC__", "Title\ntext"),
        ("<nowiki>''[[a]]'' <!-- b --></nowiki>", "''[[a]]'' <!-- b -->"),
        ("a&nbsp;&amp;lt; &bogus; R&D <Word> 3 < 4", "a &lt; &bogus; R&D <Word> 3 < 4"),
        ("{{Coin|''3''}}", "{{Coin|''3''}}"),
    ],
)
def test_visible_is_what_a_reader_sees(wikitext, text):
    assert visible(wikitext) == text


def test_a_mark_in_mid_line_is_no_bullet():
    assert visible("#1", inline=True) == "#1"


@pytest.mark.parametrize("text", ["Miller's Pond", "3 Wood, 2 Stone", "-5", "+5", "-", "R&D", "a_b^c", "14:09", "Zoë"])
def test_ordinary_text_is_not_escaped(text):
    assert escape(text) == text


@given(soup | st.text())
def test_escaped_text_reads_back(text):
    assert visible(escape(text)) == tidy(text)


@given(soup)
def test_escaped_text_holds_no_markup(text):
    escaped = escape(text).replace("<br>", " ")
    assert not [mark for mark in ("|", "!!", "{", "}", "[", "<", "~~", "''", "__", "\n") if mark in escaped]


def test_link_targets_are_those_a_reader_sees():
    text = "[[The_Mill|''a'' mill]] <!-- [[No]] --> <s>[[Gone]]</s> <nowiki>[[No]]</nowiki> [[File:A.png]] [[Pond]]"
    assert link_targets(text) == [("The Mill", "a mill"), ("Pond", "Pond")]


def test_a_section_stops_at_the_next_heading():
    text = "intro\n= Rules =\none\n== [[Fights]] == <!-- new -->\r\ntwo\n<!--\n== No ==\n-->\n===Last==="
    found = sections(text)
    assert [(section.title, section.level, section.text) for section in found] == [
        ("Rules", 1, "one\n"),
        ("Fights", 2, "two\n<!--\n== No ==\n-->\n"),
        ("Last", 3, ""),
    ]
    assert all(text[section.start : section.end] == section.text for section in found)


def test_a_heading_in_nowiki_does_not_count():
    assert sections("<nowiki>\n== No ==\n</nowiki>\n== half\n") == []


@given(soup)
def test_any_wikitext_has_tidy_visible_text(wikitext):
    assert visible(wikitext) == tidy(visible(wikitext))
    assert all(section.start <= section.end <= len(wikitext) for section in sections(wikitext))
