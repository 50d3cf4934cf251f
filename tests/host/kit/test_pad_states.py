import pytest

from slap_protocol import codes
from slap_protocol.reports import Meter
from slaptarget.kit.pad_states import pad_states


@pytest.mark.parametrize(
    ("baselines", "states"),
    [
        ([20] * 4, ["low"] * 4),
        ([57, 20, 20, 20], ["ok", "unbuilt", "unbuilt", "unbuilt"]),
        ([57, 60, 20, 61], ["ok", "ok", "low", "ok"]),
    ],
)
def test_a_bare_touch_pin_is_not_a_healthy_pad(baselines, states):
    meters = [
        Meter(pad, 4, codes.PAD_OK, at, at, at, 18, 60, 0) for pad, at in enumerate(baselines)
    ]
    assert pad_states(codes.SCANNER_TOUCH, meters) == states
