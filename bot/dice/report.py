"""What checking a dice log found."""

from dataclasses import dataclass, field


@dataclass
class DiceReport:
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    checked: int = 0  # rolls worked out again from a genuine key
    waiting: int = 0  # rolls whose key is not yet out

    def summary(self) -> str:
        """Every problem and warning, one a line, and then the verdict."""
        verdict = "The dice log FAILS the check." if self.problems else "The dice log passes the check."
        return "\n".join(
            [
                *(f"Problem: {problem}" for problem in self.problems),
                *(f"Warning: {warning}" for warning in self.warnings),
                f"{verdict} Rolls checked: {self.checked}. Waiting for their day's key: {self.waiting}.",
            ]
        )
