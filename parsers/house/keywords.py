"""How the language's own words are spelt."""

# Each line is what some spellings stand for: terminals of the grammar, with a value after any colon.
# A spelling on several lines is tried in that order. "(s)" may be left out, and "the" and "a" always are.
# "<is>" is any of `_IS`. FILLER is for words that add nothing to a rule.
_RESERVED = """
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
BOUND:most          up to|up to maximum of|capped at
BOUND:maximum       to maximum of|but at most|but no more than
BOUND:least         down to|down to minimum of
BOUND:minimum       to minimum of|but at least|but no less than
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
PAIR:sum            sum of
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
_RANDOM _ONE_OF     random choice of|random choice from|random one of|random of|random from
_RANDOM             random|randomly chosen|random choice of|random choice from|random one of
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
# A Ruleset's ways of putting things. Unlike those above, each word can be a bare name where it fits nowhere else.
_UNRESERVED = """
FILLER              shall|will|must|should|immediately|automatically|instantly|both|additionally|first
FILLER              effect :|effects :|at any time|at any time ,|in dice roller|using dice roller|finally|finally ,
FILLER              of their choice|of their choosing|of my choice|of your choice|value of|in total
_MAY                may|can|may choose to|can choose to|may only|can only|<is> able to|<is> allowed to|may opt to
ACTS:may            may do this|may do so|may take this action|may perform this action|can do this|can take this action
ACTS:may            may only do this|may only do so|may only take this action|may only perform this action
ACTS:not            may not do this|may not do so|may not take this action|may not perform this action
ACTS:not            cannot do this|cannot do so|cannot take this action|cannot perform this action|can't do this
IF:if               only if|but only if|provided|provided that|as long as|so long as|on condition that|only while|while
IF:if NAME:result IS:is             on|on roll of|on result of|if they roll|if i roll|if you roll
_THEN               after which|, after which|in which case
_WHERE              where
_TELL               tell|privately tell|secretly tell
_BE                 equals|is equal to|being
_OR_INSTEAD         or|, or
_MULTIPLE_OF        multiple of|divisible by
COMPARE:> NUMBER:0  positive
COMPARE:< NUMBER:0  negative
_INSTEAD            instead
_FOR_A_PRICE        for|in exchange for|in return for|into
_BY_SPENDING        by spending|by paying|at cost of|for cost of|at price of
VERB:spend          cost(s) :|cost(s)|expend(s)|sacrifice(s)
VERB:trade          trade(s)|convert(s)|exchange(s)|turn(s)|sell(s)|trade(s) in
VERB:buy            buy(s)|purchase(s)
VERB:gain           <is> given|<is> awarded|<is> granted|obtain(s)|acquire(s)|collect(s)|score(s)
VERB:lose           forfeit(s)|drop(s)|lose(s) up to
VERB:give           donate(s)|send(s)
VERB:add            award(s)|grant(s)
VERB:remove         deduct(s)
ADJUST:+            increment(s)
ADJUST:-            decrement(s)
NUMBER:50 _PERCENT  half
NAME:result         number rolled|value rolled|rolled number|result of that roll|result of this roll
_ALSO PLUS:+        plus
_ALSO PLUS:-        minus
_PER                for each|for every|per
_AS_MANY_AS         up to
COMPARE:>= _ONE_OF  at least one of|one or more of
COMPARE:= NUMBER:1  single|only one|just one
_ONLY               only|sole
_ONLY NOUN:players _IN              alone in|alone at
COMPARE:> FRACTION:1/2              majority of
_AND_TOO            and
_NEXT_OF            next of|next one of
_SHARE              divide(s)|split(s)|share(s)|distribute(s)
_IS_SHARED          <is> divided|<is> split|<is> shared|<is> distributed
_AMONG              equally among|equally amongst|equally between|evenly among|evenly amongst|evenly between
PASSIVE:add         <is> added
PASSIVE:remove      <is> removed|<is> subtracted|<is> deducted|<is> destroyed|<is> discarded|<is> deleted
PASSIVE:give        <is> transferred|<is> paid
PASSIVE:take        <is> taken|<is> stolen
PASSIVE:gain        <is> awarded|<is> granted|<is> gained
PASSIVE:lose        <is> lost
PASSIVE:spend       <is> spent
CHANGES:+           <is> increased by|<is> raised by|<is> incremented by|increased by|+|+ =
CHANGES:-           <is> decreased by|<is> reduced by|<is> lowered by|<is> decremented by
CHANGES:-           reduced by|decreased by|drop(s) by|-|- =
CHANGES:*           <is> multiplied by
CHANGES:/           <is> divided by
SCALED:*            <is> doubled
SCALED:/            <is> halved
CLEARED:clear       <is> cleared|<is> emptied|<is> blanked
CLEARED:reset       <is> reset
_BECOMES            <is> set to|<is> reset to|<is> changed to|<is> restored to|set to|<is> set equal to
_BECOMES _NOT       be no longer|no longer be|stop(s) being
_SET                restore(s)
_TO                 equal to|to be|back to
_MOVE               <is> moved|<is> sent|travel(s)|go|goes|return(s)
_CAUSING            cause|force|make|have
_HAS_THEIR          has|have
WINS                win(s)|win(s) game|win(s) dynasty|achieve(s) victory|has achieved victory|have achieved victory
VERB:gain           win(s)
_OPEN               open(s)|start(s)|begin(s)
_LASTING            for|lasting|that lasts|which lasts
_CHOOSE             choose(s)|select(s)|pick(s)|nominate(s)
_CLOSE              end(s)|close(s)
BOUND:most          but not above|but never above|but not beyond|not exceeding|without exceeding|but cannot exceed
BOUND:maximum       maximum|max|maximum of|with maximum of|up to limit of|to limit of
BOUND:least         but not below|but never below|not below|but cannot go below|without going below|stopping at
BOUND:minimum       minimum|min|minimum of|with minimum of
BOUND:change-most   by at most|but by at most|gaining at most|losing at most|taking at most|giving at most
BOUND:change-least  by at least|but by at least|gaining at least|losing at least
HAS:has             holding|having|carrying|carry|carries|possess|possesses|<is> holding|<is> carrying|am holding
HAS:has             am carrying|must hold|must own|must possess|must contain
HAS:not             has neither|have neither|contain(s) neither|not holding|<is> not holding|am not holding
HAS:not             not carrying|<is> not carrying|am not carrying|does not possess|do not possess|must not hold
HAS:has _SAME       share(s)|share(s) their|share(s) my|share(s) your|share(s) same
HAS:not _SAME       does not share|does not share their|does not share my|do not share|do not share their
_AS                 with
_THERE_IS           it has been
IS:is               shall be|should be|equal to
IS:is _IN           <is> located in|<is> located at|am located in|occupies|occupy
COMPARE:>=          equal to or greater than|equal to or more than|equal to or higher than|not less than|on or after
COMPARE:<=          equal to or less than|equal to or lower than|not more than|not greater than|on or before
COMPARE:>           larger than|exceed|in excess of
COMPARE:<           smaller than
VOTED:for           voted for|vote(s) for|voted for it|voted for proposal|voted for that proposal|voted in favour
VOTED:against       voted against|vote(s) against|voted against it|voted against proposal
VOTED:deferential   voted deferential|vote(s) deferential
VOTED:              voted|vote(s)|voted on it
VOTED:not           did not vote|did not vote on it|didn't vote
ROUNDED:down        rounding fractions down|rounded down to nearest whole number|rounded down to nearest integer
ROUNDED:up          rounding fractions up|rounded up to nearest whole number|rounded up to nearest integer
ROUNDED:nearest     rounded to nearest integer
FRACTION:3/1        triple|thrice
FUNCTION:a-z        alphabetically first|alphabetically first of|alphabetically earliest
FUNCTION:z-a        alphabetically last|alphabetically last of|alphabetically latest
FUNCTION:median     median|median of
FUNCTION:hour       hour of
_IN_ORDER           in alphabetical order
_TIES               then|, then|and then|then by|, then by|then with|, then with|ties broken by|, ties broken by
_TIES               breaking ties|, breaking ties|breaking ties by|, breaking ties by|ties broken|, ties broken
_TIES               with ties broken|, with ties broken|with ties broken by|, with ties broken by|, resolving ties
TIE_BREAK:name      alphabetically|name|alphabetical order|in alphabetical order
TIE_BREAK:random    randomly|at random
_RANDOM             randomly selected
_RANDOM_NUMBER      random number between|random number from|random integer between|random integer from
_EXCEPT             except|except for|other than|apart from|excluding
_S_ALONE            's
_THAT_OF            that of
PRONOUN:it _S_ALONE theirs
PRONOUN:me          author
PRONOUN:it _S       his or her
NAME:author         proposer
CONSTANT:highest    highest|greatest|largest
CONSTANT:lowest     lowest|smallest
CONSTANT:average    average
CONSTANT:hour       hour|hour of day|current hour
CONSTANT:now        time of day|current date|time|date
CONSTANT:chosen     any amount of|any number of|any quantity of|any number|any amount|number of their choice
CONSTANT:positive   any positive amount of|any positive number of|positive integer|positive number|positive whole number
CONSTANT:positive   any positive integer|any positive number
CONSTANT:same       that much|that many|same amount of|same number of|equal amount of|equal number of|that amount of
CONSTANT:same       same amount|that amount|that number
NUMBER:0            zero
NUMBER:1            single
NUMBER:11           eleven
NUMBER:12           twelve
NUMBER:15           fifteen
NUMBER:20           twenty
NUMBER:50           fifty
NUMBER:100          one hundred|hundred
"""
_IS = ("is", "are", "be", "get", "gets", "shall be", "will be", "must be", "should be")
_UNITS = ("minute", "hour", "day", "week")
_TIMES = "".join(
    f"UNIT:{unit}  {unit}(s)\nSINCE:{unit}  {unit}(s) since\n"
    f"SINCE:{unit}  {unit}(s) have passed since|{unit}(s) has passed since|{unit}(s) have elapsed since\n"
    f"SINCE:{unit}-begun  {unit}(s) begun since|{unit}(s) that has begun since|{unit}(s) that have begun since\n"
    for unit in _UNITS
)
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = "".join(f"NUMBER:{number}  {word}\n" for number, word in enumerate(NUMBER_WORDS, 1))
ARTICLES = frozenset(("the", "a", "an"))
ADVERBS = frozenset(("then", "also", "immediately", "currently", "already", "automatically"))  # "is then halved"

Meaning = tuple[tuple[str, str], ...]  # terminals, each with its value


def _spellings(table: str) -> dict[tuple[str, ...], list[Meaning]]:
    found: dict[tuple[str, ...], list[Meaning]] = {}
    for line in filter(None, table.splitlines()):
        words = line.split()
        terminals = [word for word in words if word.partition(":")[0].isupper()]
        meaning = tuple((name, value) for name, _, value in (each.partition(":") for each in terminals))
        for spelling in " ".join(words[len(terminals) :]).split("|"):
            forms = (spelling.replace("(s)", ending).replace("<is>", verb) for ending in ("", "s") for verb in _IS)
            for form in dict.fromkeys(forms):
                found.setdefault(tuple(form.split()), []).append(meaning)
    return found


RESERVED = _spellings(_RESERVED + _TIMES + _NUMBERS)
KEYWORDS = _spellings(_RESERVED + _TIMES + _NUMBERS + _UNRESERVED)
BEGINNINGS = frozenset(words[:end] for words in KEYWORDS for end in range(1, len(words) + 1))
