"""Keeps a faulty rule from taking the bot down with it."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from bot.engine.draft import Runaway
from bot.engine.pack import PackSpec
from bot.errors import Trouble

MAX_LINES = 3_000_000  # of Python, in one move of a pack from outside the project
RULE_ERRORS = (Exception, Runaway, SystemExit)


@contextmanager
def watched(pack: PackSpec) -> Iterator[None]:
    """Stop an outside pack's loop even if it never touches the game. Counting, not timing, keeps rulings repeatable."""
    if not pack.is_guarded:
        yield
        return
    lines, last = 0, -1

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines, last
        # `while True: pass` is one instruction that jumps to itself, and so never begins a line.
        if event == "call":
            frame.f_trace_opcodes = frame.f_globals.get("__name__", "").startswith("nomicbot_pack_")
        elif event == "opcode" and last != (last := frame.f_lasti):
            return count
        lines += 1
        if lines > MAX_LINES:
            raise Runaway(f"it ran more than {MAX_LINES:,} lines")
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(previous)


def describe_error(pack: PackSpec, error: BaseException, *, secret: bool = False) -> str:
    """A sentence on a rule's own failure. A site's trouble is not the rule's, and is raised again."""
    if isinstance(error, Trouble):
        raise error
    if isinstance(error, Runaway):
        return f"A rule of the {pack.name} pack was stopped because {error}."
    package = Path(__file__).parent.parent
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if package / "engine" != Path(frame.filename).parent
    ]
    place = f" at line {frames[-1].lineno} of {Path(frames[-1].filename).name}" if frames else ""
    detail = "" if secret else f": {str(error)[:200]}"
    return f"A rule of the {pack.name} pack failed{place} ({type(error).__name__}{detail})."
