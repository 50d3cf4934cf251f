import pytest
from crccheck.crc import CrcX25
from hypothesis import given
from hypothesis import strategies as st

from slap_protocol import framing
from tests.micropython import protocol_checks
from tests.support.tools import run_micropython

CHECKS = [name for name in vars(protocol_checks) if name.startswith("check_")]


@pytest.mark.parametrize("name", CHECKS)
def test_under_cpython(name):
    getattr(protocol_checks, name)()


@pytest.mark.parametrize("name", CHECKS)
def test_under_micropython(name):
    assert run_micropython(protocol_checks.__file__, name) == "passed\n"


@given(st.binary(max_size=200))
def test_the_checksum_matches_an_independent_implementation(data):
    assert framing.fcs16(data, len(data)) == CrcX25.calc(data)


@given(
    st.lists(st.tuples(st.binary(max_size=200), st.binary(min_size=1, max_size=60))),
    st.integers(1, 300),
)
def test_both_readers_find_every_frame_among_noise(pieces, chunk):
    data = b"".join(noise + framing.encode(payload) for noise, payload in pieces)
    payloads = [payload for _, payload in pieces]
    assert protocol_checks.read_on_host(data, chunk) == payloads
    assert protocol_checks.read_on_board(data, chunk) == payloads


def test_a_payload_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="too long"):
        framing.encode(bytes(framing.MAX_PAYLOAD + 1))
