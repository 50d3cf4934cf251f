"""A short seeded share of `make fuzz`, and the readers' limits."""

import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slap_protocol.receiver import Receiver
from slaptarget.errors import Rejected
from slaptarget.table import commands
from tests.fuzz.mutations import mutate
from tests.fuzz.targets import SAMPLES
from tests.micropython.protocol_checks import Pair, hello

each_reader = pytest.mark.parametrize("target", SAMPLES, ids=lambda target: target.__name__)


@each_reader
def test_damaged_samples_raise_only_the_readers_own_error(target):
    draws = random.Random(1)
    for _ in range(100):
        target(mutate(draws.choice(SAMPLES[target]), draws))


@each_reader
@given(data=st.binary(max_size=300))
def test_arbitrary_bytes_raise_only_the_readers_own_error(target, data):
    target(data)


def test_endless_text_and_an_unfilled_gap_cost_the_receiver_no_memory():
    pair, receiver = Pair(), Receiver()
    receiver.feed(hello())
    pair.hit(0)
    pair.unsent()
    tracemalloc.start()
    for _ in range(3000):
        pair.hit(1)
        assert receiver.feed(b"x" * 1000 + b"".join(pair.unsent()) + b"y" * 1000) == []
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000


def test_a_command_past_the_limit_is_refused_unread():
    with pytest.raises(Rejected, match="at most 4096 bytes"):
        commands.parse('{"type": "add_player", "name": "A"}' + " " * commands.MAX_BYTES)
