"""From the text of a cell to its syntax tree."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from lark import Lark, Token, UnexpectedToken

from parsers.house.cell import RuleCell
from parsers.house.keywords import KEYWORDS
from parsers.house.nodes import NOTHING, Mistake, Node
from parsers.house.page import plain
from parsers.house.pieces import Vocabulary
from parsers.house.preamble import with_plain_plurals
from parsers.house.rewording import reworded
from parsers.house.words import readings
from parsers.names import did_you_mean, excerpt

MAX_PIECES = 400  # words and marks
MAX_DEPTH = 60  # of the tree
MAX_TRIES = 10_000  # readings, in one cell
_USUAL_DEPTH = 20  # of the parser's stack. A reading that is twice as deep takes twice as long, and counts twice

Start = Literal["requires", "effects", "value"]
_ARTICLE = re.compile(r"(?i)\b(?:(an?)|(the)|that|said|chosen|targeted) $")
_WANTED = {
    "_RP": 'a ")"',
    "_TO": '"to"',
    "_BY": '"by"',
    "_BE": '"be"',
    "_THEN": '"then" or a comma',
    "VERB": 'an effect, such as "gain", "spend" or "set"',
    "NUMBER": "a number or a name",
    "NAME": "a name",
    "STRING": "text in quotation marks",
}


__all__ = ["NOTHING", "Mistake", "Node", "Start", "Unparsed", "parse", "slip_for"]


class Unparsed(Mistake):
    def __init__(self, complaint: str, reached: int) -> None:
        super().__init__(complaint)
        self.reached = reached  # how many words and marks could be read


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    starts = ["requires", "effects", "value"]
    return Lark(grammar, parser="lalr", lexer="basic", start=starts, propagate_positions=True, cache=_table_file())


def _table_file() -> str | bool:
    """Where Lark keeps the grammar's tables, which take most of a second to make.

    They are a pickle, so they go beside this module's bytecode and never in a shared temporary folder.
    """
    return f"{__spec__.cached}.lark" if __spec__.cached else False


def parse(
    text: str, start: Start, vocabulary: Vocabulary, given: tuple[str, ...] = (), called: tuple[str, ...] = ()
) -> Node:
    """`given` are the names that the rule has bound already, and `called` its own. Raises Mistake."""
    found = _parse(text, start, vocabulary, given, called)
    if isinstance(found, Mistake):
        raise found.with_traceback(None)
    return found


@lru_cache(maxsize=2048)
def _parse(
    text: str, start: Start, vocabulary: Vocabulary, given: tuple[str, ...], called: tuple[str, ...]
) -> Node | Mistake:
    """A mistake is remembered too, since a term is tried in several ways."""
    try:
        return _tree(text, start, vocabulary, given, called)
    except Mistake as mistake:
        return mistake.with_traceback(None)


def _tree(text: str, start: Start, vocabulary: Vocabulary, given: tuple[str, ...], called: tuple[str, ...]) -> Node:
    cell = RuleCell(with_plain_plurals(plain(text)), vocabulary, given, called)
    if len(cell.pieces) > MAX_PIECES:
        raise Mistake(f"A cell may have {MAX_PIECES} words and marks at most.")
    parser: Any = _parser().parse_interactive(start=start)
    for token in _choose_tokens(cell, start):
        parser.feed_token(token)
    return reworded(_node(parser.feed_eof(), cell.text, 0))


def _recogniser(start: Start) -> Any:
    """A parser that builds no tree, which would be most of the cost of each reading that is tried."""
    parser: Any = _parser().parse_interactive(start=start)
    parser.parser_state.parse_conf.callbacks = {}
    return parser


def _choose_tokens(cell: RuleCell, start: Start) -> tuple[Token, ...]:
    """The first way of reading all the words that the grammar accepts, found depth first."""
    pieces = cell.pieces
    stack: list[tuple[int, Any, tuple[Token, ...]]] = [(0, _recogniser(start), ())]
    seen: set[tuple[int, tuple[int, ...]]] = set()
    furthest, tries = stack[0], 0
    while stack:
        at, parser, tokens = here = stack.pop()
        states = tuple(parser.parser_state.state_stack)
        if (at, states) in seen:
            continue
        seen.add((at, states))
        furthest = here if at > furthest[0] else furthest
        if at == len(pieces):
            if _accepts(parser, "$END"):
                return tokens
            continue
        for meaning, end in reversed(readings(cell, at, tokens[-1].type if tokens else "")):
            tries += 1 + len(states) // _USUAL_DEPTH
            if tries > MAX_TRIES:
                raise Mistake('The cell is too involved to read. Part it with ";", or with brackets.')
            first, last = pieces[at].start, pieces[end - 1].end
            more = tuple(Token(kind, value, first, 1, 1, 1, 1, last) for kind, value in meaning)
            further = parser.copy(deepcopy_values=False)
            try:
                for token in more:
                    further.feed_token(token)
            except UnexpectedToken:
                continue
            stack.append((end, further, tokens + more))
    raise Unparsed(_complaint(cell, *furthest), furthest[0])


def _accepts(parser: Any, terminal: str) -> bool:
    try:
        parser.copy(deepcopy_values=False).feed_token(Token(terminal, "", 0, 1, 1, 1, 1, 0))
    except UnexpectedToken:
        return False
    return True


def slip_for(word: str, spellings: Iterable[str], cutoff: int) -> str:
    """A hint, or nothing. A slip is about as long as the word meant: "sold" is none for "should"."""
    return did_you_mean(word, (each for each in spellings if abs(len(each) - len(word)) < 2), cutoff)


def _complaint(cell: RuleCell, at: int, parser: Any, tokens: tuple[Token, ...]) -> str:
    pieces = cell.pieces
    spellings = [*cell.vocabulary.spelt, *cell.given, *(key[0] for key in KEYWORDS if key[0].isalpha())]
    # A misspelt word passes for a name, so the reading fails only after it.
    for near in range(min(at, len(pieces) - 1), max(at - 4, -1), -1):
        is_odd = cell.is_unknown(near) and not any(pieces[near].folded in key for key in KEYWORDS)
        if is_odd and (hint := slip_for(pieces[near].typed, spellings, 72)):
            return f"{excerpt(pieces[near].typed)} is not a word that the bot knows.{hint}"
    if at < len(pieces) and cell.is_unknown(at) and pieces[at].typed.islower():
        return f"{excerpt(pieces[at].typed)} is not a word that the bot knows. Leave it out, or reword the sentence."
    before = " ".join(cell.text[: pieces[at].start if at < len(pieces) else None].split()[-5:])
    if cell.word(at) == "or" and any(token.type == "VERB" for token in tokens):
        advice = 'Give each a row, or let a slot of the phrase choose, or write "if ... otherwise ...".'
        return f'The bot cannot choose between what "or" joins after {excerpt(before)}. {advice}'
    wanted = next((f" The bot expects {name}." for each, name in _WANTED.items() if _accepts(parser, each)), "")
    if at < len(pieces) and _accepts(parser, "$END"):
        wanted = ' What comes before it is complete: reword the rest, or part it with ";".'
    if at == len(pieces) or pieces[at].folded == ";":
        return f"Something is missing after {excerpt(before)}.{wanted}"
    if pieces[at].typed == '"':
        return f"The quotation mark after {excerpt(before)} is never closed."
    return f"{excerpt(pieces[at].typed)} cannot come {f'after {excerpt(before)}' if before else 'first'}.{wanted}"


def _node(tree: Any, text: str, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise Mistake(f'The cell is nested more than {MAX_DEPTH} deep. Name a part of it first, with "let".')
    if tree is None:
        return NOTHING
    if isinstance(tree, str):
        token: Any = tree
        return Node(token.type, text[token.start_pos : token.end_pos], token.value, (), _article(text, token.start_pos))
    parts = tuple(_node(child, text, depth + 1) for child in tree.children)
    start, end = tree.meta.start_pos, tree.meta.end_pos
    return Node(str(tree.data), " ".join(text[start:end].split()), "", parts, _article(text, start))


def _article(text: str, start: int) -> str:
    found = _ARTICLE.search(text, max(start - 20, 0), start)
    return "" if not found else "a" if found[1] else "the" if found[2] else "that"
