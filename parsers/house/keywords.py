"""How the language's own words are spelt."""

# Each line is what some spellings stand for: terminals of the grammar, with a value after any colon.
# A spelling on several lines is tried in that order. "(s)" may be left out, and "the" and "a" always are.
_TABLE = """
VERB:gain           gain(s)|get(s)|receive(s)|earn(s)|regain(s)|recover(s)
VERB:lose           lose(s)
VERB:spend          spend(s)|pay(s)
VERB:give           give(s)|transfer(s)
VERB:take           take(s) up to|steal(s) up to|take(s)|steal(s)
VERB:add            add(s) new|create(s) new|add(s)|create(s)|put(s)
VERB:remove         remove(s)|delete(s)|destroy(s)|discard(s)|subtract(s)
ADJUST:+            increase(s)|raise(s)
ADJUST:-            decrease(s)|reduce(s)|lower(s)
ADJUST:*            multiply|multiplies
ADJUST:/            divide(s)
CHANGES:+           increase(s) by|rise(s) by|go up by|goes up by|is increased by|are increased by
CHANGES:-           decrease(s) by|fall(s) by|go down by|goes down by|is decreased by|is reduced by|are reduced by
SCALE:*             double(s)
SCALE:/             halve(s)
CLEAR:clear         clear(s)|empty|empties
CLEAR:reset         reset(s)
_SET                set(s)|change(s)|reset(s)
_SWAP               swap(s)|exchange(s)
_MOVE               move(s)|is moved|are moved
VERB:move           move(s)
_BECOMES            become(s)|is set to|are set to|=
_BECOMES _NOT       is no longer|are no longer|am no longer|cease(s) to be
_LET                let
_BE                 be|=|is|set to|to|of|as|:
_ROLL               roll(s)
_ROLL _SECRET       secretly roll(s)
_SAY                say|announce
_REFUSE             refuse with|refuse|reject with|reject
_REQUIRE            require(s)
STOP                stop|do nothing|nothing happens
IF:if               if|when
IF:unless           unless
_WHEN               if|when
_ELSE               otherwise|else|or else|otherwise ,|otherwise :|else ,|else :
_FOR_EACH           for each|for every|per
_REPEAT             repeat
_TIMES              times
_AS                 as|and call it|, and call it|called
_CALLED             called|named
_BY                 by
_FROM               from
_TO                 to|into|onto
BOUND:most          up to|up to maximum of|to maximum of|capped at|but at most|but no more than
BOUND:least         down to|down to minimum of|to minimum of|but at least|but no less than
_COMMA              ,|or|, or
_ALSO               ,|and|, and
_AND                ,|and|, and|but|, but|and whose|and where
_AND PRONOUN:it     and who|and that|and which
_OR                 or|, or|or whose
_THEN               ,|and|, and|then|, then|and then|, and then|:|then :
_THEN               to|in order to
_NOT                not
IS:is               is|are|am|was|must be|=|==|equals|is equal to|is exactly|is same as
IS:not              is not|are not|am not|isn't|aren't|must not be|cannot be|may not be|!=|<>|≠
IS:not              is not equal to|does not equal|is not same as|is different from|differs from|is neither
_COMMA              nor
IS:not _IN          not in
COMPARE:>=          >=|≥|at least|no less than|no fewer than|greater than or equal to|more than or equal to
COMPARE:<=          <=|≤|at most|no more than|no greater than|less than or equal to
COMPARE:>           >|more than|greater than|higher than|above|over|exceeds|after|later than
COMPARE:<           <|less than|fewer than|lower than|below|under|before|earlier than
COMPARE:=           exactly
MORE:>              more|higher|greater
MORE:<              less|fewer|lower
MORE:>=             at least as much|at least as many|as much|as many|no less|no fewer
MORE:<=             no more
_THAN               than|as
_AGO                ago
OR_MORE:>=          or more|or higher|or greater|or above
OR_MORE:<=          or less|or fewer|or lower|or below
_BETWEEN            between|from
_NEXT_TO            adjacent to|next to
HAS:has             has|have|must have|contain(s)|include(s)|hold(s)|own(s)
HAS:not             lack(s)|does not have|do not have|doesn't have|don't have|must not have
HAS:not             cannot have|may not have|does not hold|do not hold
HAS:not             does not contain|do not contain|doesn't contain|does not include|do not include|doesn't include
HAS:not             does not own|do not own|doesn't own|don't own
_THERE_IS           there is|there are|there must be
_EQUAL_TO           equal to
PLUS:+              +|plus
PLUS:-              -|minus
TIMES:*             *|x|times|multiplied by
TIMES:/             /|÷|divided by
TIMES:mod           mod|modulo
POWER:^             ^
_PERCENT            %|percent|per cent|% of|percent of|per cent of
FRACTION:1/2        half|half of|one half of
FRACTION:1/3        third of|one third of
FRACTION:2/3        two thirds of
FRACTION:1/4        quarter of|one quarter of
FRACTION:3/4        three quarters of
FRACTION:1/5        fifth of|one fifth of
FRACTION:1/10       tenth of|one tenth of
FRACTION:2/1        twice|double
ROUNDED:up          rounded up|rounding up|( rounded up )|( rounding up )
ROUNDED:down        rounded down|rounding down|( rounded down )|( rounding down )
ROUNDED:nearest     rounded|rounded to nearest|rounded to nearest whole number
PAIR:higher         higher of|greater of|larger of|highest of|maximum of|max of
PAIR:lower          lower of|lesser of|smaller of|lowest of|minimum of|min of
PAIR:difference     difference between
FUNCTION:highest    highest|most|greatest|largest|maximum|max|highest of|maximum of|max of
FUNCTION:lowest     lowest|least|fewest|smallest|minimum|min|lowest of|minimum of|min of
FUNCTION:total      total|sum|total of|sum of
FUNCTION:average    average|average of
FUNCTION:count      number of|count of|count|amount of|total number of
FUNCTION:different  different|distinct
FUNCTION:first      first|first of
FUNCTION:last       last|last of
FUNCTION:length     length of
FUNCTION:letter     letter of|column of
FUNCTION:row        row of|row number of
FUNCTION:absolute   abs|absolute value of
FUNCTION:root       sqrt|square root of
FUNCTION:up         ceil|ceiling|round up
FUNCTION:down       floor|round down
FUNCTION:nearest    round
_DISTANCE           distance from|distance between
_MOVED              moved|shifted
_SECRET             secret|secretly
_RANDOM             random|randomly chosen|random choice of|random choice from|random one of
_RANDOM _ONE_OF     random choice of|random choice from|random one of|random of|random from
_ONE_OF             one of|any of|either
QUANTIFIER:every    every|each|all|all of|each of
QUANTIFIER:any      any|some
QUANTIFIER:no       no|none of
OTHER               other
QUANTIFIER:any OTHER                another
QUANTIFIER:every NOUN:players       everyone|everybody
QUANTIFIER:every NAME:players       everyone|everybody
QUANTIFIER:every OTHER NOUN:players everyone else|everybody else
QUANTIFIER:any NOUN:players         anyone|anybody|someone|somebody
QUANTIFIER:any OTHER NOUN:players   anyone else|anybody else|someone else|somebody else
QUANTIFIER:no NOUN:players          nobody|no one
QUANTIFIER:no NAME:players          nobody|no one
QUANTIFIER:no OTHER NOUN:players    nobody else|no one else
PRONOUN:me          i|me|myself|you|yourself|actor
PRONOUN:it          it|they|them|itself|themselves|themself
PRONOUN:mine        mine|yours
PRONOUN:me _S       my|your|my own|your own
PRONOUN:it _S       their|its|his|her|their own|its own
CONSTANT:yes        yes|true
CONSTANT:no         no|false
CONSTANT:blank      blank|empty|none|nothing
CONSTANT:now        now|today|current time
CONSTANT:emperor    emperor
CONSTANT:done       it was last done|this was last done
CONSTANT:did        i last did it|i last did this|they last did it|they last did this
_HAVING             with
_WITH               with|who has|that has|which has|who have|that have|which have
_WHOSE PRONOUN:it HAS:has   with
_WHOSE PRONOUN:it HAS:not   without
_WHOSE PRONOUN:it   who|that|which
_WHOSE              whose|where|with|for which|for whom
_SAME               in same|at same|with same|of same|on same|same
_OF                 of|among
_IN                 in|at|on|from
_IN PRONOUN:me      i have|i own|that i have|that i own
_IN PRONOUN:it      they have|they own|that they have|that they own
_S                  's|'
_LP                 (|{
_RP                 )|}
_END                ;|.
"""
_UNITS = ("minute", "hour", "day", "week")
_TIMES = "".join(
    f"UNIT:{unit}  {unit}(s)\nSINCE:{unit}  {unit}(s) since\n"
    f"SINCE:{unit}-begun  {unit}(s) begun since|{unit}(s) that has begun since|{unit}(s) that have begun since\n"
    for unit in _UNITS
)
_NUMBERS = "".join(
    f"NUMBER:{number}  {word}\n"
    for number, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1)
)
ARTICLES = frozenset(("the", "a", "an"))

Meaning = tuple[tuple[str, str], ...]  # terminals, each with its value


def _spellings() -> dict[tuple[str, ...], list[Meaning]]:
    found: dict[tuple[str, ...], list[Meaning]] = {}
    for line in (_TABLE + _TIMES + _NUMBERS).strip().splitlines():
        words = line.split()
        terminals = [word for word in words if word.partition(":")[0].isupper()]
        meaning = tuple((name, value) for name, _, value in (each.partition(":") for each in terminals))
        for spelling in " ".join(words[len(terminals) :]).split("|"):
            for form in dict.fromkeys([spelling.replace("(s)", ""), spelling.replace("(s)", "s")]):
                found.setdefault(tuple(form.split()), []).append(meaning)
    return found


KEYWORDS = _spellings()
LONGEST = max(map(len, KEYWORDS))
