"""Random wikitext for property tests."""

from hypothesis import strategies as st

MARKS = [
    *"|!-+{}[]<>'=*#:;&~_ \n",
    *("||", "!!", "\n|-\n", "\n|", "\n!", "\n|+", "\n{|\n", "\n|}", "{{", "}}", "{{!}}", "[[", "]]", "''", "'''"),
    *("<!--", "-->", "<nowiki>", "</nowiki>", "<s>", "</s>", "<small>", "<br>", "<ref>", "</ref>", "&amp;", "\r\n"),
    *("~~~~", "__NOTOC__", "colspan=2|", "rowspan=2|", "https://example.org", "Ash", "5", ", "),
]
soup = st.lists(st.sampled_from(MARKS), max_size=12).map("".join)

CELLS = [
    *("5", "-", "", "-5", "Axe, Rope", "'''7'''", "''open", "<small>open", "[[Mill]]", "[[Mill|the mill]], [[Pond]]"),
    *("3 <!-- a|b -->", "<!-- none -->", "<s>4</s> 5", "<s>open", "{{Coin|3}}", "align=right | 5", "a<br>b"),
    *("\n* Axe\n* Rope", "5<ref>or 6</ref>", "<nowiki>a||b</nowiki>", "wow!!", "colspan=2 | 5", "rowspan=2 | 5"),
]
NAMES = ["Ash", "42", "Birch, Jr.", "O'Dell", "Salt & Pepper", "^_^"]


@st.composite
def trackers(draw, cells=st.sampled_from(CELLS)):  # noqa: B008
    """A Villager table with three columns, typed in any style, amid prose."""
    lines = ["Day: '''3'''", '{| class="wikitable"', "! Villager !! Time !! Heat !! Items"]
    for name in draw(st.lists(st.sampled_from(NAMES), unique=True, min_size=1, max_size=4)):
        key = draw(st.sampled_from(["{0}", "'''{0}'''", "[[User:{0}|{0}]]"])).format(name)
        separator = draw(st.sampled_from([" || ", "||", "\n| ", "\n|"]))
        lines += "|-", "| " + separator.join([key, *draw(st.lists(cells, min_size=1, max_size=3))])
        lines += draw(st.sampled_from([[], [], [""], ["<!--", "|-", "| Gone || 1", "-->"]]))
    return draw(st.sampled_from(["\n", "\r\n"])).join([*lines, "|}", "The end."])
