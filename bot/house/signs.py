"""The signs of comparison, and their words."""

OPPOSITE = {">=": "<", "<=": ">", ">": "<=", "<": ">=", "=": "!=", "!=": "="}
_WORDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than", "=": "exactly", "!=": "other than"}
_OF_TIMES = _WORDS | {">=": "no earlier than", "<=": "no later than", ">": "later than", "<": "earlier than"}


def in_words(sign: str, is_of_times: bool = False) -> str:
    return (_OF_TIMES if is_of_times else _WORDS)[sign]
