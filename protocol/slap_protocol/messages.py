"""The kinds of message and their layouts, as `struct` formats. docs/protocol.md names the fields.

Every payload starts with its kind. No field exceeds 30 bits, so the board packs without allocating.
"""

from slap_protocol.portable import const
from slap_protocol.ticks import MASK

# Board to host. A hello starts with its kind and the protocol version, in every version.
HELLO = const(0x01)
HIT = const(0x02)
RELEASE = const(0x03)
HEARTBEAT = const(0x04)
FAULT = const(0x05)
METER = const(0x06)
SCAN = const(0x07)
STORED = const(0x08)

HELLO_LAYOUT = "<BBIIBBBBBBBIH"
EVENT_LAYOUT = "<BIIHIBII"
HEARTBEAT_LAYOUT = "<BIIIHIIHHHHI"
FAULT_LAYOUT = "<BBB"  # then up to FAULT_PIECE bytes of text
METER_LAYOUT = "<BIBBBHHHHHH"
SCAN_LAYOUT = "<BIBHHI"  # then a 16-bit count for each pad
STORED_LAYOUT = "<BIB"

FAULT_PIECE = const(40)

# Host to board. A probe is the same in every version.
PROBE = const(0x41)
ACKNOWLEDGE = const(0x42)
READ_METERS = const(0x43)
READ_CAPTURE = const(0x44)
STORE_PADS = const(0x45)

ACKNOWLEDGE_LAYOUT = "<BII"
READ_CAPTURE_LAYOUT = "<BBH"
STORE_PADS_LAYOUT = "<BI"  # then STORED_PAD_LAYOUT for each pad
STORED_PAD_LAYOUT = "<BH"

# What READ_CAPTURE asks for.
CAPTURE_LAST_HIT = const(0)
CAPTURE_NOW = const(1)
CAPTURE_AGAIN = const(2)  # the capture last asked for, to replace rows lost on the way


def cross_check(lap_us: int, laps: int, seq: int, first: int, second: int) -> int:
    """The last field of events and heartbeats, which verdicts rest on.

    FCS-16 passes one heavily damaged frame in 65,536. Plain arithmetic fails in other ways than a
    CRC does, so a frame that fools one is caught by the other.
    """
    rest = (lap_us - seq) & MASK  # masked at each step, to stay a small integer
    rest = (rest - first) & MASK
    rest = (rest - second) & MASK
    return (rest - laps) & MASK
