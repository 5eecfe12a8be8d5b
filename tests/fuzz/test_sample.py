"""A little of what benchmarks/fuzz.py does, unguided."""

from random import Random

import pytest

from tests.fuzz.mutating import PARSERS


@pytest.mark.parametrize(
    ("name", "inputs"),
    [("speech", 500), ("phrases", 300), ("tables", 150), ("house", 60), ("blog_pages", 50), ("dice_log", 200)],
)
def test_a_spoilt_input_is_read_or_refused(name, inputs):
    parser, random = PARSERS[name], Random(1)
    for seed in random.choices(parser.seeds, k=inputs):
        text = parser.mutated(seed, random)
        try:
            parser.read(text)
        except Exception as error:
            raise AssertionError(f"tests.fuzz.targets.{name}({text!a})") from error
