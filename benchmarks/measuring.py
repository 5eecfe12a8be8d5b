"""What the measurements share."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    work: str
    measured: str
    target: str = ""
    holds: bool = True


@dataclass(frozen=True)
class Run:
    """A whole process."""

    status: int
    output: str
    wall: float
    cpu: float
    peak_mb: float


def run_process(command: Sequence[str], folder: Path, env: Mapping[str, str] | None = None) -> Run:
    """Run under GNU time, since a process started from this one would inherit its peak memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        began, before = time.perf_counter(), _children_cpu()
        done = subprocess.run(
            ["/usr/bin/time", "--format=%M", f"--output={report.name}", *command],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        wall, cpu = time.perf_counter() - began, _children_cpu() - before
        return Run(done.returncode, done.stdout, wall, cpu, int(report.read().split()[-1]) / 1024)


def succeeded(run: Run) -> Run:
    assert run.status == 0, run.output
    return run


def compiled(folder: Path) -> dict[str, str]:
    """The environment in which a program, after its first run, starts from bytecode as it does once installed."""
    return {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def memory_mb(*, peak: bool) -> float:
    """This process's resident memory, now or at its highest."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM" if peak else "VmRSS"].split()[0]) / 1024
