"""Values and conditions in English. Brackets show every grouping, and each cell says whose it is."""

from bot.house import tree
from bot.house.signs import in_words
from bot.house.tree import Expr
from bot.house.values import listed, shown
from bot.house.world import World

YOU = "you"
_ORDINALS = ("", "second ", "third ", "fourth ")
_SIGNS = {"*": "×", "/": "÷"}
_KNOWN = {"now": "now", "emperor": "the Emperor", "done": "the time when this was last done"}
_OF_NOW = {"date": "today", "clock": "the time of day", "hour": "the hour (0 to 23, UTC)"}
_FUNCTIONS = {
    "up": "({} rounded up)",
    "down": "({} rounded down)",
    "nearest": "({} rounded to the nearest whole number)",
    "absolute": "the size of {}, ignoring its sign",
    "root": "the square root of {}",
    "percent": "{}%",
    "percent+": "({} plus {}% of it)",
    "percent-": "({} less {}% of it)",
    "higher": "(the higher of {} and {})",
    "lower": "(the lower of {} and {})",
    "sum": "({} + {})",
    "difference": "(the difference between {} and {})",
    "highest": "the highest of {}",
    "lowest": "the lowest of {}",
    "total": "the total of {}",
    "average": "the average of {}",
    "median": "the median of {}",
    "count": "the count of {}",
    "different": "the different values of {}",
    "next": "whatever follows {} in {}, or else the first of those",
    "filled": "{}",
    "size": "{}",
    "instant": "{}",
    "length": "the length of {}",
    "a-z": "{} in alphabetical order",
    "hour": "the hour of {} (0 to 23, UTC)",
    "clock": "the time of day of {}",
    "date": "the day of {}",
    "letter": "the letter of {}",
    "row": "the row number of {}",
    "time+": "{1} after {0}",
    "time-": "{1} before {0}",
    "span+": "{} + {}",
    "span-": "{} - {}",
}


def possessive(owner: str, name: str) -> str:
    if owner == YOU:
        return f"your {name}"
    return f"{owner}'s {name}" if len(owner.split()) < 5 and not owner.endswith(")") else f"the {name} of {owner}"


def unbracketed(text: str) -> str:
    """Without a pair of brackets that holds all of it."""
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return text[1:-1] if at == len(text) - 1 > 0 else text
    return text


def each_of(rows: str) -> str:
    return rows if rows.startswith("every") else f"each of {rows}"


def _is(subject: str, wanted: bool = True) -> str:
    return f"{subject} {'are' if subject == YOU else 'is'}{'' if wanted else ' not'}"


class Phrasing:
    def __init__(self, world: World, who: str = YOU) -> None:
        """`who` is what to call the author, or the row that set the rule off."""
        self.world, self.who = world, who
        self.names: dict[str, str] = {}  # of Variables, by key
        self._said: set[str] = set()  # the keys of Onces that hold a die, and have been put in words
        self._nested: list[str] = []  # the nouns of the filters and loops that are open

    def noun(self, rows: Expr) -> str:
        if rows.table:
            return "player" if rows.table is self.world.players else rows.table.name
        return "one" if rows.kind == "row" else "item"

    def open(self, key: str, rows: Expr) -> None:
        """Name the variable for each of some rows, until `close`."""
        noun = self.noun(rows)
        self.names[key] = f"that {_ORDINALS[min(self._nested.count(noun), 3)]}{noun}"
        self._nested.append(noun)

    def close(self) -> None:
        self._nested.pop()

    def say(self, part: Expr | tree.Condition) -> str:
        """As a whole, and so with no brackets round it."""
        return unbracketed(self.value(part) if isinstance(part, Expr) else self.condition(part))

    def value(self, expr: Expr) -> str:
        say = self.value
        match expr:
            case tree.Constant(""):
                return "blank"
            case tree.Constant(value):
                return f'"{value}"' if expr.kind == "text" and not expr.field else shown(value)
            case tree.Me():
                return self.who
            case tree.Variable(key):
                return self.names.get(key) or (f"the {key}" if len(key) > 2 else key.upper())
            case tree.Once(inner, key):
                return self._once(inner, key)
            case tree.Known(what):
                return _KNOWN.get(what) or f"the time when {self.who} last did this"
            case tree.Template(pieces):
                return '"' + "".join(p.value if isinstance(p, tree.Constant) else f"{{{say(p)}}}" for p in pieces) + '"'
            case tree.Single() if expr.field:
                return f"the {expr.field.name}"
            case tree.Cell(owner, str(name)):
                return possessive(say(owner), expr.field.name if expr.field else f"number of {name}")
            case tree.Cell(owner, Expr() as name):
                return possessive(say(owner), f"amount of {say(name)}")
            case tree.AmountIn(thing, holder):
                return f"the number of {say(thing)} in {say(holder)}"
            case tree.AsNumber(inner):
                return f"the count of {say(inner)}" if inner.many or inner.kind in ("list", "counts") else say(inner)
            case tree.TermValue(name, owner):
                return possessive(say(owner), name) if owner else name
            case tree.IfElse(condition, then, otherwise):
                return f"({say(then)} if {self.condition(condition)}, otherwise {say(otherwise)})"
            case tree.Truth(condition):
                return f"(whether {self.condition(condition)})"
            case tree.Arithmetic(left, sign, right, is_exact):
                rounding = ", any fraction of whole numbers dropped" * (sign == "/" and not is_exact)
                return f"({say(left)} {_SIGNS.get(sign, sign)} {say(right)}{rounding})"
            case tree.Function("date" | "clock" | "hour" as name, (tree.Known("now"),)):
                return _OF_NOW[name]
            case tree.Function("size", (held,)) if held.kind in ("list", "counts"):
                return f"the count of {say(held)}"
            case tree.Function(name, arguments):
                return _FUNCTIONS[name].format(*map(say, arguments))
            case tree.Dice(count, sides, is_secret):
                many, size = (
                    say(each) if isinstance(each, tree.Constant) else f"({self.say(each)})" for each in (count, sides)
                )
                return f"a {'secret ' * is_secret}roll of {'' if many == '1' else many}DICE{size}"
            case tree.Span(count, unit):
                return f"{say(count)} {unit}{'s' * (say(count) != '1')}"
            case tree.Since(start, unit, counts_begun, is_exact):
                units = f"{unit}s begun" if counts_begun else f"{unit}s" if is_exact else f"whole {unit}s"
                return f"the {units} since {say(start)}"
            case tree.Square(piece):
                return f"the square of {say(piece)}"
            case tree.Distance(start, end):
                return f"the steps from {say(start)} to {say(end)}"
            case tree.Moved(start, steps, way):
                return f"the square {say(steps)} {say(way)} of {say(start)}"
        return self._rows(expr)

    def _once(self, inner: Expr, key: str) -> str:
        if key in self._said:
            return f"that same {self.noun(inner) if inner.kind == 'row' else 'result'}"
        if any(isinstance(part, tree.Dice | tree.Random) for part in inner.walk()):
            self._said.add(key)
        return self.value(inner)

    def _rows(self, expr: Expr) -> str:
        say = self.value
        match expr:
            case tree.Rows(naming):
                every = f"every {'open ' * bool(expr.table and expr.table.kept == 'event')}{self.noun(expr)}"
                return f"({every} with a cell that names {say(naming)})" if naming else every
            case tree.Others(rows, than):
                return f"({self.say(rows)}{',' * isinstance(rows, tree.Where)} except {say(than)})"
            case tree.Where(rows, key, condition):
                among = self.say(rows)
                self.open(key, rows)
                test = self.condition(condition)
                self.close()
                return f"({among}, {'and' if isinstance(rows, tree.Where) else 'where'} {test})"
            case tree.Ranked(rows, key, measures, count):
                among = say(rows)
                self.open(key, rows)
                order = ", then by ".join(map(self._measure, measures))
                self.close()
                return f"(the top {say(count)} of {among} by {order}, with any that tie)"
            case tree.Together(groups):
                return f"({listed([say(group) for group in groups], 'and')})"
            case tree.One(among, is_last):
                return f"the {'last' if is_last else 'first'} of {say(among)}"
            case tree.Options(items):
                return f"({', '.join(map(say, items))})" if len(items) > 1 else say(items[0])
            case tree.Random(among, is_secret):
                return f"a {'secret ' * is_secret}random one of {say(among)}"
        raise NotImplementedError(expr)

    def _measure(self, measure: tree.Measure) -> str:
        ways = ("lowest first", "highest first") if measure.value.kind == "number" else ("A to Z", "Z to A")
        return f"{self.value(measure.value)}, {ways[measure.is_descending]}"

    def condition(self, test: tree.Condition) -> str:
        say = self.value
        match test:
            case tree.AllOf(parts) | tree.AnyOf(parts):
                said = [self.condition(part) for part in parts if not is_idle(part) and not _is_never(part)]
                if not said:
                    return "nobody can" if _is_never(test) else "anybody can"
                word = " and " if isinstance(test, tree.AllOf) else " or "
                return f"({word.join(said)})" if len(said) > 1 else said[0]
            case tree.Test(inner) | tree.Excused(inner):
                return self.condition(inner)
            case tree.Unless(inner):
                return f"it is false that ({self.say(inner)})"
            case tree.About(owner, _, _, term, wanted) if term:
                return f"{_is(say(owner) if owner else 'it', wanted)} {term}"
            case tree.About(Expr() as owner, key, inner):
                self.names[key] = say(owner)
                return self.condition(inner)
            case tree.Quantified(word, group, key, check, wanted):
                among = f"at least one of {say(group)}" if word == "any" else each_of(self.say(group))
                self.open(key, group)
                whole = f"(for {among}, {self.condition(check)})"
                self.close()
                return whole if wanted else f"it is false that {whole}"
            case tree.IsTrue(value, wanted):
                if value.kind == "flag":
                    return f"{say(value)} is {shown(wanted)}"
                return f"{_is(say(value), not wanted)} {'0' if value.kind == 'number' else 'blank'}"
            case tree.Parity(value, is_odd):
                return f"{say(value)} is {'odd' if is_odd else 'even'}"
            case tree.Equals(left, (tree.TermValue(name, None, many=True),), wanted):
                return f"{_is(say(left), wanted)} in the group {name}"
            case tree.Equals(left, options, wanted):
                is_a_weekday = isinstance(left, tree.Once) and left.kind == "time" and options[0].kind == "text"
                subject = f"the weekday of {say(left)}" if is_a_weekday else say(left)
                said = [f"{'among ' * _is_searched(option, left)}{say(option)}" for option in options]
                if len(said) > 1:
                    return f"{_is(subject)} {'one' if wanted else 'none'} of {', '.join(said)}"
                or_zero = " or 0" * (said[0] == "blank" and left.kind == "number")
                return f"{_is(subject, wanted)} {said[0]}{or_zero}"
            case tree.Compares(left, sign, right):
                return f"{say(left)} is {in_words(sign, 'time' in (left.kind, right.kind))} {say(right)}"
            case tree.Between(value, low, high, wanted):
                return f"{_is(say(value), wanted)} from {say(low)} to {say(high)}, ends included"
            case tree.IsIn(value, places, wanted):
                return f"{_is(say(value), wanted)} in {listed([say(place) for place in places], 'or')}"
            case tree.NextTo(left, right, wanted):
                return f"{_is(say(left), wanted)} next to {say(right)}"
            case tree.Has(holding, sign, needed):
                return self._has(holding, sign, needed)
            case tree.Outdoes(own, sign, rivals, key, theirs, wanted):
                mine, among = self._holding(own), say(rivals)
                self.names[key] = "theirs" if rivals.many else among
                other = f"that of {each_of(unbracketed(among))}" if rivals.many else self._holding(theirs)
                return f"{_is(mine, wanted)} {in_words(sign)} {other}"
        raise NotImplementedError(test)

    def _has(self, holding: tree.Holding, sign: str, needed: Expr) -> str:
        is_none = sign == "<" and isinstance(needed, tree.Constant) and needed.value == 1
        amount = f"{in_words(sign)} {self.value(needed)}"
        if holding.is_amount or not holding.holder:
            return f"{self._holding(holding)} is {'0' if is_none else amount}"
        holder, thing = self.value(holding.holder), self.value(holding.what)
        if isinstance(holding.what, tree.Constant):
            had = f"{'no' if is_none else amount} {thing}"
        else:
            had = f"{'none' if is_none else amount} of {thing}"
        return f"{holder} {'have' if holder == YOU else 'has'} {had}"

    def _holding(self, holding: tree.Holding) -> str:
        holder = self.value(holding.holder) if holding.holder else ""
        if holding.is_amount:
            self.names[holding.key] = holder
            return self.value(holding.what)
        if holding.holder and holding.holder.kind in ("list", "counts"):
            return f"the number of {self.value(holding.what)} in {holder}"
        return possessive(holder, f"number of {self.value(holding.what)}")


def _is_searched(option: Expr, left: Expr) -> bool:
    lists = ("list", "counts")
    return option.many or (option.kind in lists and left.kind not in lists and not left.many)


def _is_never(test: tree.Condition) -> bool:
    return isinstance(test, tree.AnyOf) and not test.parts


def is_idle(test: tree.Condition) -> bool:
    """As is all that "a player" asks of the author."""
    return isinstance(test, tree.AllOf) and all(map(is_idle, test.parts))
