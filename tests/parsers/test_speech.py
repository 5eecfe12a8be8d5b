import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers.blog.speech import MAX_MARKUP, MAX_MESSAGE, MAX_NESTING, read_speech

TYPOGRAPHY = json.loads((Path(__file__).parents[1] / "samples" / "typography.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("One\r\ntwo\n\n\n three&nbsp; &amp; AT&T", "One\ntwo\n\nthree & AT&T"),
        ("<b>One</b>\ntw<i>o</i> & AT&T", "One\ntwo & AT&T"),
        ("<p>One\ntwo</p>", "One two"),
        ("<p>One<br />\ntwo</p>\n<ul><li>three<li>four</ul>", "One\ntwo\n\nthree\n\nfour"),
        ("<p>&#8220;It&#8217;s <a href='x'>so</a>&#8230;&#8221;</p>", '"It\'s so..."'),
        ("<blockquote>a<blockquote>b</blockquote>c</blockquote>mine", "mine"),
        ("<p>mine</p><blockquote><p>unclosed</p><p>theirs</p>", "mine"),
        ("<p><blockquote>theirs</p>still</blockquote>mine</blockquote>", "mine"),
        ('<div class="bbcode-Quote"><div>theirs</div>still</div>mine', "mine"),
        ("<p>[quote=Cy]theirs</blockquote></p><p> mine</p>", "mine"),
        ("a <q>b</q> c <code>d</code>", "a … c"),
        ("2<del>0</del>5 <s>a</s><strike>b</strike>", "2 5"),
        ('a <span style="TEXT-DECORATION: line-through"><span>b</span> c</span> d', "a d"),
        ("<p><s>a</p><p>b</s> c</p>", "c"),
        ("<p><del>a</p><p>b</p>", "b"),
        ("[s]a[/s] &lt;s&gt;b&lt;/s&gt; c", "c"),
        ("two Cell[s]", "two Cell[s]"),
        ('a<i hidden>b</i> <i style="display: none">c</i><i style="font-size:0px">d</i>', "a"),
        ('<i style="font-size:0.8em; background-color:transparent">a</i>', "a"),
        ("a <!-- b --><script>c</script><style>d</style> e <!-- f", "a e"),
        ("a < b <3 <![x]> c", "a < b <3 c"),
        (f"&#{'1' * 5000};", "\ufffd"),
    ],
    ids=lambda value: value[:40],
)
def test_own_words(html, text):
    assert read_speech(html).text == text


@pytest.mark.parametrize("rendering", ["comment_ee2", "comment_ee6", "post_ee6"])
def test_the_blogs_typography_is_undone(rendering):
    read = {sample["typed"]: read_speech(sample[rendering]).text for sample in TYPOGRAPHY}
    assert read[TYPOGRAPHY[0]["typed"]] == TYPOGRAPHY[0]["typed"]
    assert {text for typed, text in read.items() if typed.startswith("[quote")} == {"after", "x", ""}
    assert {text for typed, text in read.items() if typed.startswith(("[code", "[pre", "<code"))} == {""}


def test_everything_holds_all_that_a_reader_sees():
    html = "<p>Al<b>der</b></p><blockquote>Birch</blockquote><del>Cy</del><code>Dunn</code><i hidden>Elm</i>"
    assert read_speech(html).everything == "Alder Birch Cy Dunn"


def test_icons_are_the_authors_own_in_order():
    html = '<img alt="FOR"> :Against: <q><img alt="veto"></q><del>:VETO:</del><img hidden alt="veto"><img alt="wink"/>'
    assert read_speech(html).icons == ("for", "against", "wink")
    assert read_speech(":FOR::AGAINST: at 10:30:00, a:for:b").icons == ("for", "against")


def test_words_past_a_limit_are_nobodys_own():
    assert not read_speech("a" * MAX_MESSAGE).excess
    assert not read_speech("<p>a" * 1000).excess
    long, deep = read_speech("a" * MAX_MARKUP + "b"), read_speech("a\n" + "<b>" * (MAX_NESTING + 1) + "b")
    assert (long.text[-1], long.unread.strip(), deep.text, deep.unread.strip()) == ("a", "b", "a", "b")


TAGS = ["p", "b", "div", "del", "s", "q", "li", "br", "pre", "img", "i hidden"]
MARKUP = [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")] + ["a", " ", "\n", "&nbsp;", "&#1;"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*MARKUP, "<", ">", "<!", "<![", "&#", '"', "[quote]"]) | st.text(max_size=3)))
def test_any_markup_gives_tidy_text(pieces):
    speech = read_speech("".join(pieces))
    assert speech.text == speech.text.strip()
    assert not any(untidy in speech.text for untidy in ("  ", " \n", "\n ", "\n\n\n"))
    assert "\n" not in speech.everything


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(MARKUP), max_size=20))
def test_no_other_markup_ends_a_quotation(pieces):
    assert read_speech(f"mine<blockquote>{''.join(pieces)}theirs").text == "mine"
