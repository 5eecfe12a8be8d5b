"""One small game, written both as House Rules and as a Python pack."""

from pathlib import Path

from tests.play import Play

TRACKER = """Oven: '''80'''

{| class="wikitable"
! Baker !! Flour !! Coins !! Loaves !! Stall !! Tools !! Motto
|-
| Odile || 10 || 20 || 3 || Quay || Whisk || Rise
|-
| Per Åke || 1 || 2 || 0 || Green || - || -
|-
| Sunny || 30 || 9 || 5 || Bridge || Peel, Sieve || Crusty
|}"""
RULES = """{|
! Phrase !! Limit !! Requires !! Effects
|-
| I knead || || || spend 2 Flour; gain 1 Loaves
|-
| I bake || || Oven is at least 50 || spend 2 Flour; gain 1 Loaves; gain 7 Coins
|-
| I hawk || || || spend 1 Loaves; gain DICE6 Coins
|-
| I mill || daily || || gain 25 Flour
|-
| I restock || || Flour < 3 || set Flour to 12
|-
| I move to {square: Quay, Green, Bridge} || || Stall is not square || spend 1 Coins; set Stall to square
|-
| I tip {friend: other player} {n} Coins || || || give n Coins to friend
|-
| I buy a {tool: Peel, Sieve} || || || spend 4 Coins; add tool to Tools
|}
{|
! Column !! Type
|-
| Oven || number
|}"""
PACK = Path(__file__).with_name("bakery_pack.py")


class Bakery(Play):
    """Odile acts, on her own row, unless another is named."""

    def __init__(self, language, **keys):
        pages = {"Gamestate": TRACKER} | ({"House Rules": RULES} if language == "house" else {})
        super().__init__("house" if language == "house" else str(PACK), pages=pages, **keys)

    def say(self, text, by="Odile", **keys):
        return self.do(by, text, **keys)

    def edit(self, by="Odile", row=None, down=False, **cells):
        return self.do(by, set={row or by: cells}, down=down)

    def order(self, verb, *steps):
        """Give all that the bot says in answer."""
        known = len(self.notices())
        self.do("Fern", "<br>".join(f"RefBot: {verb} {self.ref(step)}" for step in steps))
        return "\n".join(notice.text for notice in self.notices()[known:])

    def row(self, *columns, of="Odile"):
        return " ".join(self.cell(of, column) for column in columns or ("Flour", "Coins", "Loaves"))
