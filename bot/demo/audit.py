"""An audit of a sample game on the embedded wiki."""

from pathlib import Path

from bot.audit.report import Report
from bot.audit.request import Request
from bot.audit.run import audit
from bot.replay.case import TRACKER, read_cases
from bot.replay.sandbox import Sandbox

_GAME = Path(__file__).parent / "audited.toml"


def sample_audit() -> tuple[list[str], Report]:
    """The game's rules and edits in words, and what the audit makes of them."""
    (loaded,) = read_cases(_GAME)
    sandbox = Sandbox(loaded)
    for step in loaded.case.steps:
        sandbox.take(step)
    report = audit(sandbox.wiki, TRACKER, Request())
    story = [
        f"{loaded.case.title}: a game played only by editing the tracker. From the cells alone, the bot finds:",
        "",
    ]
    for edit in report.edits:
        story.append(f"  {edit.time:%a %H:%M}  {edit.user:5} {edit.verdict:12} {'; '.join(edit.moves)}".rstrip())
    return story, report
