"""What the throwaway servers share: a start script, a folder and a free port."""

import shutil
import socket
import subprocess
from pathlib import Path
from typing import ClassVar, Self


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class ThrowawayServer:
    """A context manager that installs a server into an empty folder, and stops it afterwards."""

    script: ClassVar[str]
    needs: ClassVar[dict[str, str]]  # by Debian package, a program or path that shows it is installed

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    @classmethod
    def missing(cls) -> list[str]:
        """The Debian packages that would have to be installed first."""
        return [package for package, sign in cls.needs.items() if not (shutil.which(sign) or Path(sign).exists())]

    def __enter__(self) -> Self:
        started = self._run("start", str(self.port))
        if started.returncode:
            self._run("stop")
            raise RuntimeError(f"{self.script} could not start a server in {self.folder}:\n{started.stderr}")
        return self

    def __exit__(self, *_: object) -> None:
        self._run("stop")

    def _run(self, verb: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = ["bash", str(Path(__file__).with_name(self.script)), verb, str(self.folder), *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=180)
