"""The result of a count and the thresholds behind it, for programs and for people."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal

from bot.engine.state import when

State = Literal["vetoed", "withdrawn", "popular", "unpopular", "pending", "open"]

MAX_HOURS = 24 * 366


@dataclass(frozen=True, slots=True)
class VoteRules:
    quorum_share: float = 0.5  # Quorum is this much of the roster, rounded down,
    quorum_extra: int = 1  # plus this many
    enact_after_hours: float = 12.0
    timeout_hours: float = 48.0
    timeout_min_votes: int = 2  # FOR and AGAINST together, for a proposal to pass on time
    rider_share: float = 0.5  # a rider needs more than this much of the EVCs
    quorum_only_tags: tuple[str, ...] = ("Core", "Appendix", "Special Case")  # these never pass by timing out
    deferring_emperor_leaves_quorum: bool = True
    queue_limit_hours: float = 168.0  # a proposal older than this holds up no other; 0 for no limit

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            most = 1 if name.endswith("_share") else MAX_HOURS if name.endswith("_hours") else 1000
            if not isinstance(value, tuple) and not 0 <= value <= most:
                raise ValueError(f"{name} is {value}, but must be from 0 to {most}.")

    def describe(self) -> str:
        sentences = [self._thresholds()]
        if self.quorum_only_tags:
            *others, last = self.quorum_only_tags
            tags = f"{', '.join(others)} or {last}" if others else last
            sentences.append(f"A proposal tagged {tags} cannot pass by timing out.")
        if self.deferring_emperor_leaves_quorum:
            sentences.append("An Emperor who votes DEFERENTIAL is left out of Quorum.")
        if self.queue_limit_hours:
            sentences.append(f"A proposal pending for over {self.queue_limit_hours:g} hours holds up no other.")
        return " ".join(sentences)

    def _thresholds(self) -> str:
        return (
            f"Quorum is {self.quorum_share * 100:.4g}% of the roster, rounded down, plus {self.quorum_extra}. "
            f"A popular proposal may be enacted after {self.enact_after_hours:g} hours. "
            f"One times out after {self.timeout_hours:g} hours, and then passes if FOR is ahead with "
            f"{self.timeout_min_votes} or more votes. A rider needs over {self.rider_share * 100:.4g}% of the EVCs."
        )


@dataclass(frozen=True, slots=True)
class Tally:
    title: str
    url: str
    kind: str  # the post's category, such as "proposal"
    author: str
    votes: dict[str, str]  # such as "against", "for (by default)" or "for (deferential)"
    for_: int
    against: int
    quorum: int
    state: State
    riders: dict[str, bool]
    conditions: dict[str, str]
    status: str  # as the blog shows it
    resolution: Literal["enact", "fail"] | None  # what the votes call for, while the proposal is open
    resolvable: bool  # that may be done now
    enactable_from: datetime | None
    times_out: datetime | None
    waits_for: str | None  # the title of the oldest open proposal, if that is another
    rules: VoteRules
    notes: tuple[str, ...] = ()  # which of the special rules bear on this count

    def as_json(self) -> dict[str, object]:
        return {
            name.removesuffix("_"): value.isoformat() if isinstance(value, datetime) else value
            for name, value in asdict(self).items()
            if name != "notes"
        }

    def describe(self) -> list[str]:
        """A few plain lines, which change only when the count or what may be done changes."""
        lines = [f"{self.for_} FOR, {self.against} AGAINST, Quorum {self.quorum}: {self.state}."]
        voters: dict[str, list[str]] = {}
        for player, vote in self.votes.items():
            icon, space, note = vote.partition(" ")
            voters.setdefault(icon.upper(), []).append(player + space + note)
        order = ("FOR", "AGAINST", "DEFERENTIAL", "VETO")
        lines += [f"{icon}: {', '.join(voters[icon])}." for icon in order if icon in voters]
        lines += [f'{"Enough" if met else "Too few"} EVCs contain "{phrase}".' for phrase, met in self.riders.items()]
        lines += [f'It depends on "{title}", {_CONDITIONS[status]}.' for title, status in self.conditions.items()]
        return [*lines, *self.notes, *self._outlook()]

    def _outlook(self) -> list[str]:
        if self.status != "open":
            return [f"The blog marks it {self.status}."]
        if self.resolution is None:
            return [f"It times out at {when(self.times_out)}."] if self.times_out else []
        done = f"It may be {self.resolution}ed"
        if self.resolvable:
            return [f"{done} now."]
        start = f" from {when(self.enactable_from)}" if self.resolution == "enact" and self.enactable_from else ""
        turn = f' once it is the oldest open proposal ("{self.waits_for}" is older)' if self.waits_for else ""
        return [f"{done}{start}{turn}."]


_CONDITIONS = {
    "enacted": "which was enacted",
    "failed": "which failed",
    "open": "which is still open",
    "unknown": "whose fate is unknown",
}
