"""Effects that govern others or only speak: sentences, branches, loops, requirements and named values."""

from dataclasses import replace
from itertools import pairwise

from bot.house import tree
from bot.house.resolve.cells import bounded
from bot.house.resolve.names import as_amount, column, number
from bot.house.resolve.numbers import counted_group
from bot.house.resolve.persons import chosen, slots_for, table_of
from bot.house.resolve.scope import EFFECTS, VALUES, Scope, reads
from bot.house.resolve.spelling import check_spelling
from bot.house.resolve.subjects import party, with_subject
from bot.house.resolve.words import chosen_number, says_they
from bot.house.tree import Effect, Expr
from bot.house.values import is_plural
from parsers.house.nodes import IT, NOTHING, Mistake, Node, made
from parsers.names import excerpt, fold


@reads(EFFECTS, "sentences")
def _sentences(scope: Scope, *nodes: Node) -> Effect:
    effects = []
    for before, node in pairwise(nodes):
        if before.kind == node.kind == "branch" and node.parts[3] and not before.parts[3]:
            advice = 'To cover the earlier "if" too, begin the later one "otherwise if".'
            scope.warn(f'"otherwise" goes only with "if {node.parts[1].text}". {advice}')
    for node in nodes:
        effects.append(scope.effect(node))
        scope.clause = scope.clause and scope.clause._replace(is_open=False)
    return tree.InTurn(tuple(effects))


@reads(EFFECTS, "block", "requires", "require", "settings")
def _block(scope: Scope, *nodes: Node) -> Effect:
    if len(nodes) == 2 and nodes[1].kind == "proviso" and nodes[0].kind != "roll":
        step, word, condition, _ = nodes[1].parts
        covers = f'"{word.text} {condition.text}" covers only {excerpt(step.text)}'
        scope.warn(f"{covers}. To cover what comes before that too, begin the sentence with it.")
    return tree.InTurn(tuple(scope.effect(node) for node in nodes))


@reads(EFFECTS, "requirement")
def _requirement(scope: Scope, condition: Node, excuse: Node) -> Effect:
    return tree.Require(scope.condition(made("requirement", condition, excuse)), condition.text)


@reads(EFFECTS, "precondition")
def _precondition(scope: Scope, condition: Node) -> Effect:
    """It is about the game before the move, wherever in the cell it stands."""
    scope.presumed.append(_requirement(scope, condition, NOTHING))
    return tree.InTurn()


@reads(EFFECTS, "may")
def _may(scope: Scope, subject: Node, sentence: Node) -> Effect:
    if not scope.context.is_move:
        raise Mistake('Nobody is asked when a rule runs by itself, so it cannot say "may". Make that a move.')
    if scope.has_acted:
        advice = 'Give it a row of its own, or an optional part of the phrase, as in "I dig[deep: deeply]".'
        raise Mistake(f"The bot cannot tell whether a player wants to {excerpt(sentence.text)}. {advice}")
    if sentence.kind == "block" and sentence.parts[0].kind == "requirement":  # it ended with an "if"
        proviso = sentence.parts[0].parts[0]
        if len(sentence.parts) > 3:
            scope.warn(f"{excerpt(proviso.text)} is a requirement of the whole move. To cover less, begin a sentence.")
        if says_they(proviso) and slots_for(scope, scope.world.players):
            scope.warn(f'{excerpt(proviso.text)} is taken to be about the author. For the other, write "that player".')
    allowed = _requirement(scope, made("author_is", subject), NOTHING)
    with scope.having(is_optional=True):
        return tree.InTurn((allowed, scope.effect(sentence)))


@reads(EFFECTS, "choose")
def _choose(scope: Scope, node: Node) -> Effect:
    """It only says whom the rest of the rule is about."""
    if node.kind == "random" or (node.kind == "secretly" and node.parts[0].kind == "random"):
        value, noun = scope.value(node), next(each.value for each in node.walk() if each.kind in ("NAME", "NOUN"))
        scope.antecedent = scope.variable(value, noun)
        scope.topic = scope.antecedent if value.table is scope.world.players else scope.topic
        return tree.Let((scope.antecedent.key,), value)
    slot = chosen(scope, node) if table_of(scope, node) else scope.slot(node)
    if not slot:
        raise Mistake(f"The player must say which {node.text}: put a slot for it in the phrase, and name that.")
    scope.antecedent = slot
    return tree.InTurn()


@reads(EFFECTS, "chosen")
def _chosen(scope: Scope, name: Node, words: Node) -> Effect:
    chosen_number(scope, words, name.value)
    return tree.InTurn()


@reads(EFFECTS, "branch")
def _branch(scope: Scope, word: Node, condition: Node, then: Node, otherwise: Node) -> Effect:
    if not scope.context.subject and not scope.focus and (each := _about_each(scope, word, condition, then, otherwise)):
        return each
    with scope.having(in_doubt=scope.clause.names if scope.clause else frozenset()):  # "target loses 2 HP; if HP ..."
        test = scope.whole_condition(condition, wanted=word.value != "unless")
    with scope.having(is_optional=False):
        return tree.Branch(test, scope.effect(then), scope.effect(otherwise))


def _about_each(scope: Scope, word: Node, condition: Node, then: Node, otherwise: Node) -> Effect | None:
    """Where nobody sets a rule off, "if a player has no Gold, they gain 2" is said of every player."""
    if not says_they(then) and not any(each.article == "that" for each in then.walk()):
        return None
    if condition.kind == "there_is" and condition.parts[0].kind == "holding":  # "if exactly one player has ..."
        what = condition.parts[0].parts[1].parts
        rows = scope.collection(what[1] if len(what) > 1 else what[0])
        test = scope.whole_condition(condition, wanted=word.value != "unless")
        if otherwise or not rows.many:
            return None
        with scope.focused(rows) as row:
            return tree.Branch(test, tree.ForAll(rows, row.key, scope.effect(then)), tree.InTurn())
    subject = condition.parts[0] if condition.parts else NOTHING
    is_any = subject.kind == "quantified" and subject.parts[0].value == "any"
    if not (is_any or subject.article == "a") or not table_of(scope, subject):
        return None
    rows = scope.value(subject.parts[1] if is_any else subject, every=True)
    with scope.focused(rows) as row:
        about_them = replace(condition, parts=(IT, *condition.parts[1:]))
        return tree.ForAll(rows, row.key, _branch(scope, word, about_them, then, otherwise))


@reads(EFFECTS, "proviso")
def _proviso(scope: Scope, step: Node, word: Node, condition: Node, otherwise: Node) -> Effect:
    if step.kind == "done_by":
        subject, deed = step.parts
        if subject.kind == "NAME" and not (who := party(scope, subject, is_subject=True)).many:
            if who.kind == "row" and not (isinstance(who, tree.Me) and scope.is_third_person):
                scope.antecedent = who
                with scope.focused(who, is_doubtful=True, is_person=who.table is scope.world.players):
                    scope.whole_condition(condition)  # only to refuse "target loses 1 HP if Cursed"
        elif subject.kind == "quantified" or (says_they(condition) and subject.kind != "PRONOUN"):
            # "every player gains 1 if their ..."
            return with_subject(scope, subject, Node("branch", deed.text, parts=(word, condition, deed, otherwise)))
    return _branch(scope, word, condition, step, otherwise)


@reads(EFFECTS, "proviso_then")
def _proviso_then(scope: Scope, step: Node, word: Node, condition: Node, rest: Node) -> Effect:
    return tree.InTurn((_proviso(scope, step, word, condition, NOTHING), scope.effect(rest)))


@reads(EFFECTS, "stop")
def _stop(scope: Scope, word: Node) -> Effect:
    return tree.Stop() if fold(word.text) == "stop" else tree.InTurn()


def _turns(scope: Scope, amount: Node) -> tuple[Expr, str]:
    """What a loop goes through, or how many times; and the name for each."""
    first, second = (*amount.parts, NOTHING)[:2]
    with scope.from_subject():
        if second:  # "for every 10 Gold"
            size = number(scope, first)
            return tree.Arithmetic(number(scope, second), "/", size), ""
        source = counted_group(scope, first) or scope.collection(first)
        if source.literal is not None or (source.kind in ("number", "any") and not source.many):
            return as_amount(scope, source), ""
    word = next((each.value for each in first.walk() if each.kind in ("NAME", "NOUN")), "")
    is_named = first.kind in ("rows", "within", "column_of") or (first.kind == "NAME" and source.table)
    return source, word if is_named and not is_plural(word) else ""


@reads(VALUES, "per")
def _per(scope: Scope, each: Node, size: Node, what: Node) -> Expr:
    """As in "5 plus 2 for each Farm"."""
    amount = made("amount", *filter(None, (size, what)))
    return tree.Arithmetic(number(scope, each), "*", _how_many(_turns(scope, amount)[0]))


def _how_many(turns: Expr) -> Expr:
    return turns if turns.kind == "number" and not turns.many else tree.Function("count", (turns,))


@reads(EFFECTS, "loop")
def _loop(scope: Scope, amount: Node, body: Node) -> Effect:
    source, name = _turns(scope, amount)
    first_key = len(scope.once_keys)
    if source.kind == "number" and not source.many:
        key, effect = "", scope.effect(body)
    else:
        with scope.having(antecedent=scope.antecedent), scope.focused(source, name=name, is_doubtful=True) as each:
            key, effect = each.key, scope.effect(body)
    return tree.Loop(source, key, effect, tuple(scope.once_keys[first_key:]))


@reads(EFFECTS, "for_each")
def _for_each(scope: Scope, act: Node, amount: Node, bound: Node) -> Effect:
    if act.kind == "done_by":
        subject, deed = act.parts
        return with_subject(scope, subject, Node("for_each", act.text, parts=(deed, amount, bound)))
    if bound:
        if act.kind not in ("transfer", "adjust"):
            raise Mistake(f"{excerpt(bound.text)} can only follow a gain or a loss.")
        at = 4 if act.kind == "transfer" else 3
        act = replace(act, parts=(*act.parts[:at], bound, *act.parts[at + 1 :]))
    times, name = _turns(scope, amount)
    if act.kind in ("settings", "assignment", "let") and _how_many(times) is times:
        raise Mistake(f'To do {excerpt(act.text)} again changes nothing. Bracket the value, as in "(2 for each Farm)".')
    if act.kind == "transfer" and len(act.parts[1].parts) > 1:
        scope.warn(f'"for each" covers all of {excerpt(act.parts[1].text)}. To cover less, write two effects.')
    if amount.parts[0].kind == "arithmetic" and not amount.text.startswith("("):
        scope.warn(f"All of {excerpt(amount.text)} is how many times. If it is meant so, put it in brackets.")
    has_dice = any(each.kind in ("dice", "random") for each in act.walk())
    with scope.having(is_repeated=True):
        if act.kind == "transfer" and not has_dice and times.kind == "number" and not times.many:
            return tree.Times(times, scope.effect(act))
        loop = _loop(scope, amount, act)
        if not any(isinstance(part, tree.Bound) and part.is_on_change for part in loop.walk()):
            return loop
        # A limit on the change is on all the turns together.
        if has_dice or says_they(act) or any(name and each.value == name for each in act.walk()):
            raise Mistake(f'To limit all of {excerpt(act.text)} together, work it out first, as in "let X be ...".')
        return tree.Times(_how_many(times), scope.effect(act))


@reads(EFFECTS, "let")
def _let(scope: Scope, name: Node, node: Node, bound: Node) -> Effect:
    if scope.world.term(name.value):
        raise Mistake(f"{name.value} is a term. Give the value another name.")
    if (cell := column(scope, name.value)) and cell.field and cell.field.name == name.value:
        raise Mistake(f'{name.value} is a column: change it with "set", or give the value another name.')
    value = bounded(scope, scope.value(node), bound)
    check_spelling(scope, value)
    old = scope.bound.get(fold(name.value))
    like = value if not old or old.kind == value.kind else replace(value, kind="any")
    return tree.Let((scope.variable(like, name.value).key,), value)


@reads(EFFECTS, "roll")
def _roll(scope: Scope, dice: Node, name: Node) -> Effect:
    value = scope.value(dice)
    if not name:
        scope.roll_names = ["result", "roll"]
    names = [name.value] if name else scope.roll_names
    variables = [scope.variable(value, each) for each in names]
    scope.last_amount = replace(variables[0], is_plain=True) if value.kind == "number" else scope.last_amount
    return tree.Let(tuple(each.key for each in variables), value)


@reads(EFFECTS, "say")
def _say(scope: Scope, node: Node) -> Effect:
    return tree.Say(scope.value(node))


@reads(EFFECTS, "tell")
def _tell(scope: Scope, whom: Node, text: Node) -> Effect:
    told = scope.value(whom, every=True)
    if told.kind not in ("row", "text", "list", "any") or told.table not in (None, scope.world.players):
        raise Mistake(f"Only a player can be told something, and {excerpt(whom.text)} is not one.")
    return tree.Tell(told, scope.value(text))


@reads(EFFECTS, "refuse")
def _refuse(scope: Scope, node: Node) -> Effect:
    return tree.Refuse(scope.value(node))
