"""One address of a drand beacon. Nothing that it says is believed until it has been checked."""

from dataclasses import dataclass

from bot.sites.http import Session
from bot.sites.protocols import SiteError

_MAX_TIMEOUT = 10.0  # seconds; the other addresses are waiting their turn
_NOT_OUT = (404, 425)


@dataclass(frozen=True, slots=True)
class Description:
    scheme: str
    name: str
    genesis: int
    period: int
    public_key: str
    group_hash: str


class Relay:
    def __init__(self, url: str, chain: str, timeout: float) -> None:
        root = url.rstrip("/").removesuffix(f"/{chain}")
        self._chain_url = f"{root}/{chain}"
        self._http = Session("beacon", root, min(timeout, _MAX_TIMEOUT), sleep=lambda seconds: None)

    def description(self) -> Description:
        reply = self._http.request("GET", f"{self._chain_url}/info")
        with self._http.expecting("drand"):
            info = reply.json()
            return Description(
                str(info["schemeID"]),
                str(info["metadata"]["beaconID"]),
                int(str(info["genesis_time"])),
                int(str(info["period"])),
                bytes.fromhex(info["public_key"]).hex(),
                bytes.fromhex(info["groupHash"]).hex(),
            )

    def signature(self, number: int) -> str | None:
        """None if that round is not out yet."""
        reply = self._http.request("GET", f"{self._chain_url}/public/{number}", _NOT_OUT)
        if reply.status_code in _NOT_OUT:
            return None
        with self._http.expecting("drand"):
            return bytes.fromhex(reply.json()["signature"]).hex()

    def failure(self, what: str) -> SiteError:
        return self._http.failure(what)
