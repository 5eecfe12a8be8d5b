"""What ExpressionEngine 2 does to the text of a comment, as far as a game can tell the difference."""

import re
from urllib.parse import unquote

_TAGS = {"b": "b", "i": "i", "u": "em", "em": "em", "strong": "strong", "ins": "ins", "code": "code", "pre": "code"}
_TAGS |= {"strike": "del", "del": "del", "quote": "blockquote", "blockquote": "blockquote"}
_SMILEYS = {":)": "smile", ":-)": "smile", ";)": "wink", ";-)": "wink", ":-P": "tongue laugh", ":lol:": "LOL"}
_CHANGES = [
    (r"expression\s*\(|document\.cookie|java\s*script:", "[removed]"),
    (r"&(?!#?\w+;)", "&amp;"),
    (r"<(/?(?:b|i|em|strong|del|ins|code|pre|blockquote))>", r"[\1]"),
    ("<", "&lt;"),
    (">", "&gt;"),
    (r"\{", "&#123;"),
    (r"\}", "&#125;"),
    (r"(?<![^\s(\[\]])'", "&#8216;"),
    ("'", "&#8217;"),
    (r'(?<![^\s(\[\]])"', "&#8220;"),
    ('"', "&#8221;"),
    (" ?-- ?", "&#8212;"),
    (r"\.\.\.", "&#8230;"),
    ("  ", "&nbsp; "),
]


def typeset(typed: str) -> str:
    """The HTML that the blog shows for what was typed. As there, a tag left open stays open."""
    text = unquote(typed.replace("\r\n", "\n").strip())
    for pattern, replacement in _CHANGES:
        text = re.sub(pattern, replacement, text)
    text = re.sub(rf"\[(/?)({'|'.join(_TAGS)})\]", lambda tag: f"<{tag[1]}{_TAGS[tag[2]]}>", text)
    for smiley, name in _SMILEYS.items():
        text = re.sub(rf"(?<!\S){re.escape(smiley)}", f'<img src="/images/smileys/face.gif" alt="{name}" />', text)
    html = "\n\n".join("<p>" + part.replace("\n", "<br />\n") + "</p>" for part in re.split("\n{2,}", text))
    return re.sub("</?blockquote>", r"</p>\g<0><p>", html).replace("<p></p>", "")
