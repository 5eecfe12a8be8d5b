"""Where a game stands between two dynasties."""

from bot.engine.audience import EMPEROR
from bot.engine.hidden import RETIRED
from bot.game.orders import HANDED_OVER, HANDING_OVER, Handover
from bot.game.view import GameView


def handover_of(view: GameView) -> Handover:
    """The step is "begun" only while the handover can be undone. A retirement that is undone takes its names along."""
    came, going = view.facts.get(HANDED_OVER), view.facts.get(HANDING_OVER)
    if came and (came.step == "undone" or not view.ledger.recent_entries(1, EMPEROR)):
        return came
    retirement = view.ledger.cells.get(RETIRED)
    if retirement is None:
        return Handover()
    return going if going and going.retirement == retirement else Handover("retired", retirement=retirement)
