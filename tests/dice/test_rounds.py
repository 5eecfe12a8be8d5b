"""drand's own values, and the faces that rounds give."""

import hashlib
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.config.model import BeaconConfig
from bot.dice.beacon import ChainInfo, Round
from bot.dice.chain import face
from tests.servers.beacon import sign

QUICKNET = ChainInfo(
    "quicknet",
    1692803367,
    3,
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a",
    "f477d5c89f21a17c863a7f937c6a6d15859414d2be09cd448d4279af331c5d3e",
)
SIGNATURES = {
    123: "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92",
    1000: "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",
}
NOTHING = "c0" + "00" * 47  # the point at infinity


def test_the_default_chain_is_quicknet_and_its_hash_vouches_for_every_field():
    assert QUICKNET.hash == BeaconConfig().chain
    for change in ({"name": "other"}, {"genesis": 1}, {"period": 30}, {"public_key": "00"}, {"group_hash": "00"}):
        assert replace(QUICKNET, **change).hash != QUICKNET.hash


@pytest.mark.parametrize("number", SIGNATURES)
def test_real_rounds_verify_and_wrong_ones_do_not(number):
    signature = SIGNATURES[number]
    assert QUICKNET.has_signed(number, signature)
    assert not any(QUICKNET.has_signed(other, signature) for other in (number - 1, number + 1, 2**64))
    for false in (sign(7, number), signature[:-1] + "0", signature + "00", signature[:-2], "", NOTHING):
        assert not QUICKNET.has_signed(number, false)


def test_a_key_that_would_sign_anything_signs_nothing():
    assert not replace(QUICKNET, public_key=NOTHING + "00" * 48).has_signed(1, NOTHING)


@pytest.mark.parametrize(("before", "number"), [(13, 999), (12, 1000), (10, 1000), (9, 1001), (9999, 1)])
def test_the_round_is_the_first_at_least_a_margin_later(before, number):
    assert QUICKNET.round_for(QUICKNET.time_of(1000) - timedelta(seconds=before), 10) == number


def test_faces_are_even_when_only_the_round_changes():
    """As the operator sees it, who knows the key and the reference."""
    key = hashlib.sha256(b"known").digest()
    rounds = [Round(QUICKNET.time_of(number), number, sign(7, number)).randomness for number in range(1, 1201)]
    for sides, one_in_a_thousand in [(2, 10.8), (6, 20.5), (20, 43.8)]:
        seen = Counter(face(key, "K7F2QD", 1, sides, randomness) for randomness in rounds)
        expected = len(rounds) / sides
        assert sorted(seen) == list(range(1, sides + 1))
        assert sum((times - expected) ** 2 / expected for times in seen.values()) < one_in_a_thousand  # chi-squared
