"""Fuzz the parsers, each in a process of its own. See docs/fuzzing.md."""

import argparse
import hashlib
import os
import random
import resource
import signal
import subprocess
import sys
import time
import traceback
from contextlib import nullcontext
from pathlib import Path
from typing import NoReturn

import atheris

from benchmarks.measuring import cpu_seconds, memory_mb

NAMES = ("speech", "phrases", "tables", "house", "blog_pages", "dice_log")
OWN_FOLDERS = tuple(str(Path(__file__).parents[1] / name) for name in ("bot", "parsers", "tests"))
MAX_SECONDS = 5  # of CPU for one input
MAX_MEMORY = 2**30
MAX_BYTES = 8192  # of a guided input
STRETCHED = (200, 450, 16_000, 16_000)  # characters; the first two keep a house rule within its limits
NOTICEABLE = 0.1  # seconds
MAX_GROWTH = 8  # for four times the input: 4 is linear, and 16 quadratic


class Hang(BaseException):
    """No parser catches this by accident."""


def _hang(*_: object) -> NoReturn:
    raise Hang


class Campaign:
    """Tries inputs until its time is spent, and keeps the shortest for each place that fails."""

    def __init__(self, name: str, folder: Path, seconds: float) -> None:
        from tests.fuzz.mutating import PARSERS  # noqa: PLC0415 - atheris instruments what is imported under it

        self.parser, self.folder = PARSERS[name], folder
        self.inputs, self.slowest, self.findings = 0, 0.0, dict[str, str]()
        for text in self.parser.seeds[::50]:  # so that what is imported or built on first use is there
            self.parser.read(text)
        self._began, self._seconds = time.process_time(), seconds
        signal.signal(signal.SIGVTALRM, _hang)

    def attempt(self, text: str) -> float:
        """The CPU seconds that the text took."""
        if time.process_time() - self._began > self._seconds:
            self._finish()
        seconds = cpu_seconds(lambda: self._read(text))
        self.inputs, self.slowest = self.inputs + 1, max(self.slowest, seconds)
        return seconds

    def _read(self, text: str) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
        try:
            self.parser.read(text)
        except (Exception, Hang) as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename.startswith(OWN_FOLDERS)] or frames
            self.note(f"{type(error).__name__} at {os.path.relpath(own[-1].filename)}:{own[-1].lineno}", text)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def note(self, finding: str, text: str) -> None:
        file = self.folder / f"finding-{hashlib.sha256(finding.encode()).hexdigest()[:8]}"
        if finding not in self.findings:
            print(f"{finding}: {file}", flush=True)
        self.findings[finding] = min(self.findings.get(finding, text), text, key=len)
        file.write_bytes(_encoded(self.findings[finding]))

    def _finish(self) -> NoReturn:
        print(
            f"{self.parser.name}: {self.inputs:,} inputs in {self._seconds:.0f} s of CPU, the slowest "
            f"{self.slowest:.2f} s; {memory_mb(peak=True):.0f} MB at most; {len(self.findings)} findings",
            flush=True,
        )
        os._exit(bool(self.findings))  # libFuzzer would take SystemExit for a crash


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _decoded(data: bytes) -> str:
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return data.decode(errors="replace")


def guide(campaign: Campaign, seed: int) -> None:
    """libFuzzer keeps each input that reaches new code. One mutation in four is its own, of bytes."""
    parser, corpus = campaign.parser, campaign.folder / "corpus"
    corpus.mkdir(exist_ok=True)
    for number, text in enumerate(parser.seeds):
        (corpus / f"seed-{number}").write_bytes(_encoded(text))

    def mutated(data: bytes, most: int, choice: int) -> bytes:
        if choice % 4 == 0:
            return atheris.Mutate(data, most)
        return _encoded(parser.mutated(_decoded(data), random.Random(choice)))[:most]

    flags = [f"-seed={seed}", f"-max_len={MAX_BYTES}", f"-artifact_prefix={campaign.folder}/"]
    atheris.Setup(["fuzz", *flags, str(corpus)], lambda data: campaign.attempt(_decoded(data)), custom_mutator=mutated)
    atheris.Fuzz()


def stretch(campaign: Campaign, seed: int) -> None:
    """Repeat a piece of an input, to find where time grows faster than length."""
    chance = random.Random(seed)
    while True:
        before, piece, after = campaign.parser.stretchable(chance)
        run = piece * (chance.choice(STRETCHED) // len(piece) + 1)
        seconds = campaign.attempt(before + run + after)
        if NOTICEABLE < seconds < MAX_SECONDS and campaign.attempt(before + run * 4 + after) > MAX_GROWTH * seconds:
            campaign.note(f"Superlinear in {piece[:30]!r} after {before[-30:]!r}", before + run + after)


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path, help="for the corpus, which later runs build on, and the findings")
    options.add_argument("--parser", choices=NAMES, help="only this one")
    options.add_argument("--seconds", type=float, default=180, help="of CPU for each parser")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--stretch", action="store_true", help="look for superlinear time instead")
    given = options.parse_args()
    if not given.parser:
        command = [sys.executable, "-m", "benchmarks.fuzz", *sys.argv[1:], "--parser"]
        return max(abs(subprocess.run([*command, name]).returncode) for name in NAMES)
    (folder := given.folder / given.parser).mkdir(parents=True, exist_ok=True)
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    with nullcontext() if given.stretch else atheris.instrument_imports(include=["parsers", "bot"]):
        campaign = Campaign(given.parser, folder, given.seconds)
    (stretch if given.stretch else guide)(campaign, given.seed)
    return 0


if __name__ == "__main__":
    sys.exit(main())
