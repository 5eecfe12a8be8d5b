"""A drand beacon on loopback, with a key of its own, which can be late, down or lying."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

GENESIS, PERIOD = 1_692_803_367, 3
_TAG = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"


def sign(secret, number):
    message = hashlib.sha256(number.to_bytes(8, "big")).digest()
    return (G1Point.hash_to_curve(message, _TAG) * Scalar(secret)).to_compressed_bytes().hex()


def describe(secret):
    key, group = (G2Point() * Scalar(secret)).to_compressed_bytes(), bytes(32)
    digest = hashlib.sha256(PERIOD.to_bytes(4, "big") + GENESIS.to_bytes(8, "big") + key + group + b"loopnet")
    return {
        "public_key": key.hex(),
        "period": PERIOD,
        "genesis_time": GENESIS,
        "hash": digest.hexdigest(),
        "groupHash": group.hex(),
        "schemeID": "bls-unchained-g1-rfc9380",
        "metadata": {"beaconID": "loopnet"},
    }


class BeaconServer:
    """A context manager. `now` gives its time.

    Its `mood` is "honest", "late", "down", "garbled", "stale" (it gives the round before) or "impostor" (another key).
    """

    secret = 0xD1CE

    def __init__(self, now):
        self.now, self.mood, self.asked = now, "honest", []
        self.info = describe(self.secret)
        self.chain = self.info["hash"]
        beacon = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, reply = beacon.answer(self.path)
                body = reply.encode() if isinstance(reply, str) else json.dumps(reply).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *details):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path):
        chain, _, what = path.lstrip("/").partition("/")
        self.asked.append(what)
        secret = self.secret + (self.mood == "impostor")
        if self.mood == "down":
            return 503, "Down"
        if self.mood == "garbled":
            return 200, "<html>Welcome to the hotel's network</html>"
        if chain != self.chain:
            return 404, "No such chain"
        if what == "info":
            return 200, self.info if secret == self.secret else describe(secret) | {"hash": self.chain}
        number = int(what.removeprefix("public/"))
        if self.mood == "late" or GENESIS + (number - 1) * PERIOD > self.now().timestamp():
            return 404, "Not yet"
        signature = sign(secret, number - (self.mood == "stale"))
        randomness = hashlib.sha256(bytes.fromhex(signature)).hexdigest()
        return 200, {"round": number, "signature": signature, "randomness": randomness}
