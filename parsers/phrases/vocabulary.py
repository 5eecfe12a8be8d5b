"""The words that may stand round a move.

Only the lists of harmless words let a move be played. The others choose between silence and a question, or take
back a move that would be played: a word that they lack costs a needless reply.
"""

import re
from functools import cached_property

# Fills the place of each phrase while the words round it are read. It is a letter that nobody types.
MOVE = "ǂ"


class Words:
    """Patterns parted by commas, for text in lower case with single spaces and no punctuation."""

    def __init__(self, *listings: str) -> None:
        self.listing = ", ".join(listings)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        entries = sorted(map(str.strip, self.listing.split(",")), key=lambda entry: -entry.count(" "))
        return re.compile(rf"(?<!\S)(?:{'|'.join(entries)})(?: |$)")

    def begin(self, words: str) -> bool:
        return self._pattern.match(words) is not None

    def find(self, words: str) -> str:
        """The first that occurs, if any does."""
        found = self._pattern.search(words)
        return found[0].strip() if found else ""

    def skip(self, words: str) -> str:
        """What is left after those that come first."""
        position = 0
        while found := self._pattern.match(words, position):
            position = found.end()
        return words[position:]

    def fill(self, words: str) -> bool:
        return not self.skip(words)


# Harmless words.

_ANYWHERE = """
    now, then, also, again, today, tonight, first, next, finally, instead, anyway, anyways, meanwhile, please, pls,
    once more, once again, one more time, one last time, yet again, at last, at long last, right now, for now,
    this (?:time|turn|round|morning|afternoon|evening|week), for (?:today|tonight|this turn|this round),
    (?:for|as|on|with) my (?:(?:first|second|third|next|last|final|daily|weekly|free) )?(?:turn|move|action|go),
    with (?:my |many )?(?:thanks|apologies|compliments|regret|pleasure), as is (?:tradition|customary|my right),
    as (?:usual|always|ever|before|agreed|promised|planned|requested|discussed|expected|suggested),
    thanks, thank you, thx, ty, cheers, sorry, lol, haha(?:ha)*, heh(?:e|eh)?, sigh, yay, woo+(?:hoo+)?, whee+, alas,
    sadly, reluctantly, regretfully, unfortunately, happily, gladly, naturally, obviously, though, after all, btw,
    folks, guys, everyone, everybody, please and thank you, for the (?:first|second|third|last) time,
    in (?:response|reply|revenge|retaliation|self defen[cs]e), (?:as )?per (?:our|the|my) (?:deal|agreement|promise)
"""
_CRIES = """
    oh, ah, aha, hm+, um+, er, ugh, argh, brr+, wow, phew, meh, ouch, yikes, yum, zzz+, ho hum, huzzah, hooray,
    onwards?, (?:mwa|mua|bwa)?ha(?: ?ha)*, oh well, ah well
"""
BEFORE = Words(
    _ANYWHERE,
    _CRIES,
    r"""
    a+nd, but, so+, plus, therefore, thus, hence, ok, okay, k, alright, all right, right, righto, well, very well,
    fine,
    yes, yeah, yep, sure, oops, whoops, hey, hi, hello,
    good, great, cool, nice, actually, firstly, second, secondly, third, thirdly, lastly, afterwards?, additionally,
    after (?:that|this|which), in (?:that|which|any) case, in the meantime, in addition, either way, anyhow, however,
    regardless, nevertheless, that said, with that(?: done)?, that done, fair enough, why not, here goes(?: nothing)?,
    here we go, let's go, screw it, what the (?:heck|hell), to (?:start|begin|finish)(?: with| off)?, first (?:off|up),
    first of all, for the record, by the way, without further ado, in return, here you (?:go|are),
    ps, p s, fyi, @\S+, \w+bot
    """,
)
INSIDE = Words("hereby, now, also, then, therefore, first, next, again")
AFTER = Words(
    _ANYWHERE,
    _CRIES,
    r"""
    too, as well, (?:just )?once, one time, right away, straight away, at once, immediately, of course, i guess,
    i suppose, i'm afraid, (?:for )?a (?:bit|while|little|moment), here, (?:my )?(?:final|last) (?:offer|bid|answer),
    for (?:luck|fun|good measure|revenge|glory|a change|once|the (?:day|night|win)), gg, ftw, ref \w{6}
    """,
)
# What a heading such as "My moves for today:" may be made of.
LABELS = Words(
    BEFORE.listing,
    r"""
    (?:move|action|turn|step|day|round|week) \d+, moves?, actions?, turn, orders?, response, bid, go, my, the, for,
    daily, weekly, today's, last, final, here, here's, is, are, two, three, time to \w+, update, correction, retry,
    things, let's (?:try|do) (?:this|that|it)
    """,
)
# These begin a clause that gives a reason or a result, or is only manners. The rest of it may be anything.
REASONS = Words(
    r"""
    because, cause, cos, coz, cuz, bc, since, seeing (?:as|that), given that, now that, having, feeling, being,
    as (?:i|i'm|i've|it|it's|he|he's|she|she's|they|they're|we|we're|you|you're|there|there's|that|that's|my|nobody),
    as (?:a )?(?:gift|thanks|thank you|present|reward|token|payment|revenge), in order to, so (?:that|as to|i|i'm|we),
    so (?:he|she|they|you|it), hoping, in (?:the )?hopes?, just in case, thanks (?:to|for), in search of, looking for,
    to (?:get|find|look|see|keep|make|help|avoid|escape|recover|regain|restore|replenish|save|stay|warm|celebrate),
    to (?:be|say|thank|settle|repay|cover|collect|gather|meet|join|hide|explore|stock|top|teach|even|stop|catch|try),
    to (?!give|pass|quote)\w+ (?:my|myself|me|some|the|an?|his|her|him|their|them|our|your|up),
    to (?:shelter|rest|sleep|heal|prepare|search|hunt|trade|visit|check|fetch|grab|pick up|use up|level|raise),
    before (?:it|it's|any(?:one|body)|i forget),
    for (?:his|her|their|your) (?:help|troubles?|kindness|efforts?|crimes|treachery|birthday),
    for (?!\w*thing|morning|evening|spring|king)\w+ing,
    (?:which )?(?:leaving|leaves|bringing|brings|putting|puts) (?:me|my|him|her|them|us)
    """
)
# These do so only in a clause of their own, before or after the move.
PREFACES = Words(
    r"""
    with (?:my|no|nothing|that|this|a heavy|a sigh|great|apologies|regret), like (?:every\w+|the rest), enough of,
    after (?:much|some|careful|long|all|a long),
    in (?:light|view|honou?r) of, given (?:my|how|all), despite, although, even though,
    what an?, this is for, just (?:woke|got|saw|noticed|back), fair's fair, a deal's a deal,
    while (?:i'm|i can|we wait), following (?:suit|\w+'s lead), nothing for it
    """
)
POSTSCRIPTS = Words(
    r"""
    who, which (?:is|was|should|means|costs|makes|gives|takes), gaining, \d+ (?:\w+ )?(?:left|remaining),
    now (?:at|on), (?:up|down) to \d+,
    shivering, laughing, cackling, whistling, singing, grumbling, yawning, smiling, grinning, sighing, muttering,
    don't (?:waste|spend|worry|wait|mind|hate|be)
    """
)
GREETINGS = Words(
    """
    hi, hello, hey, howdy, greetings, dear, (?:good )?(?:morning|afternoon|evening), good (?:night|luck|game|day),
    goodnight, thanks, thank you, cheers, sorry, apologies, congrats, congratulations, welcome, happy, merry, bye,
    well (?:played|done), (?:nice|good|great) (?:one|move|try|idea|point|call), no (?:hard feelings|offen[cs]e|worries),
    nothing personal, wish me luck, fingers crossed, see (?:you|ya), enjoy, take that, you're welcome,
    your (?:turn|move)
    """
)
STATEMENTS = Words(
    r"""
    it's, it (?:is|was|has|looks|seems|feels), i'm, i (?:am|need|have|feel|hope|love|hate|like|owe|could use), i've,
    i suppose, (?:he|she|they|you) (?:needs?|deserves?|deserved|started|asked|earned|had it coming), that's, that is,
    (?:that|this) should, my \w+ (?:is|are|hurts?|aches?), there's, there (?:is|are), time (?:to|for),
    nothing (?:else|to), not much, still, out of, low on, back (?:from|again), let's (?:see|hope|go),
    (?!or |but |and )\S+ (?:\S+ )?(?:\S+ )?(?:is|are|has) (?!this|that|as follows)\S+
    """
)
SEQUELS = Words(
    r"""
    (?:and|then) (?:then )?(?:hope|cross my fingers|call it a (?:day|night)|that's|end my turn|i'm done|wait),
    (?:and|then) (?:then )?i (?:sleep|wait|hope|am done|end my turn), here goes, wish me luck, fingers crossed
    """
)
INVITATIONS = Words("any(?:one|body), does any(?:one|body), who's, who (?:wants|else), care to")

# Words that show talk.

_CONDITIONS = "if, unless, whether, provided, providing, assuming, (?:as|so) long as, on condition, until, except"
_CONDITIONS += ", only (?:when|once|after), depending, subject to"
CONDITIONS = Words(_CONDITIONS)
_OTHER_TIMES = r"""
    when, whenever, every, everytime, each (?:time|day|turn|week|round), always, usually, normally, often, sometimes,
    generally, typically, mostly, half the time, of the time,
    rarely, seldom, (?:on )?\w+days, most days, (?:any|next|last|by the) time, tomorrow, later,
    yesterday, someday, one day, eventually, soon, (?:next|last) (?:turn|round|week|month|year|dynasty|game|night)
"""
OTHER_TIMES = Words(_OTHER_TIMES)
HABITS = Words(_OTHER_TIMES, "than, a lot, too (?:much|\\w+ly), all the time, a (?:day|week), for a living")
_SUPPOSITIONS = "suppose, supposing, imagine, pretend, let's say, hypothetically, in theory, for (?:example|instance)"
SUPPOSITIONS = Words(_CONDITIONS, _SUPPOSITIONS, "say, when, whenever, once, should")
_REPORTS = "says?, said, saying, writes?, wrote, types?, typed, posts?, posted, quote, told, tells?, claims?, claimed"
REPORTS = Words(_REPORTS)
_FRAMES = f"""
    {_CONDITIONS}, {_OTHER_TIMES}, {_SUPPOSITIONS}, e g, example, maybe, perhaps, probably, possibly, would, might,
    i'd, otherwise, valid, isn't it, plans?, planning, {_REPORTS}, thinks?, believes?, reckons?, assumes?, phrase, words
"""
FRAMES = Words(_FRAMES)
DENIALS = Words(r"no, not, never, hardly, nobody, neither, nor, doubt, cannot, \w+n't, dont, cant, wont")
# As the last word before a phrase, these make it a part of another clause.
SUBORDINATORS = Words(
    """
    that, why, how, where, what, which, who, like, than, because, since, as, before, after, while, once, though,
    although, case, do, did, should, can, could, will, shall, may, must, is, was, means?, hope, wish, know, bet
    """
)
OBJECTS = Words("my, your, his, her, its, our, their, the, that, these, those, you, it, him, them, me, assured")
FINITE_VERBS = Words(r"is, are, was, were, would, will, should, could, can, seems?, costs?, has, \w+n't")
PREPOSITIONS = Words("and, or, plus, for, with, without, to, from, in, into, at, on, via, using, but, because")

# Words that take a move back, or change it, from another sentence.

RETRACTIONS = Words(
    r"""
    kidding, joking, (?:a|just a|bad) joke, jk, j/k, /s, sarcasm, psych, sike, yeah right, you wish, in your dreams,
    (?:scratch|strike|cancel|ignore|forget|undo|belay|make|take back) (?:that|this|it|the above|my last), disregard,
    never ?mind, nvm, second thoughts?, changed? my mind, take (?:that|it) back, retract\w*, withdraw\w*, not really,
    i meant?, \w+n't (?:really )?mean, correction, typo, or rather, no wait, wait no, actually no, no actually,
    not (?:a|an|my) (?:real |actual )?(?:move|action), (?:an|for) example, hypothetical\w*, not (?:yet|serious),
    on reflection, wrong (?:thread|post|place|name|number|player|one|move|game), my mistake, only (?:\w+ )?if,
    (?:is|was) (?:conditional|contingent), i lied, or not, rather not, gotcha, got (?:you|ya), fooled you,
    please ignore, ignore (?:me|my), (?:just|only) (?:testing|a test), testing the,
    don't (?:do|count|process|play) (?:that|this|it), (?:just|only) (?:messing|teasing|playing), pulling your leg,
    no i (?:don't|won't)
    """
)
# Each as a clause of its own.
SECOND_THOUGHTS = Words(
    r"""
    no, nope, nah, not, maybe, perhaps, tomorrow, later, next \w+,
    eventually, someday, twice, thrice, x ?\d+, \d+ ?x, \w+ times, hundred, thousand, million, each, as if, or, that is,
    (?:sorry )?\d+, i (?:don't|won't|didn't)
    """
)
HESITATIONS = Words(
    "actually, er+m?, um+, uh+, oops, whoops, hang on, hold on, wait(?! for| till| until), but, cancel, edit"
)
BACK_REFERENCES = Words("this, that, that's, it, it's, which, the (?:above|offer|deal|move), my (?:offer|move)")
UNREAL = Words("if, unless, provided, assuming, would, i'd, (?:is|that's) how, said, wrote, applies, takes effect")
ROUTINES = Words("every, each, usually, normally, typically, whenever")
SCENARIOS = Words(_SUPPOSITIONS, "(?:my|the) plan, example, scenario, hypothetical, routine, not a move")
# In free text, these may as well begin the rest of the sentence.
TEXT_ENDERS = Words(r"because, since, (?:and|but|so|as) i, then, twice, \w+ times, please, thanks, instead")

# Words of a move that is put another way.

HELPERS = Words(
    INSIDE.listing,
    r"""
    \w+ly, just, still, too, do, am, be, will, shall, must, go, going to, gonna, about to, want to, wanna, wish to,
    like to, (?:choose|decide|elect|opt|try|attempt|proceed|have decided) to, (?:off|ready) to, once more,
    (?:\S+ )+?and, (?:use|spend|pay|take) (?:\S+ )+?to
    """,
)
SYNONYMS = (
    ("go", "head", "move", "travel", "walk", "run", "sail", "return"),
    ("give", "pay", "send", "hand", "transfer", "donate", "gift"),
    ("buy", "purchase"),
    ("attack", "hit", "strike"),
    ("discard", "drop"),
    ("build", "construct"),
    ("bid", "offer"),
)
