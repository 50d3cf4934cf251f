"""The kinds of message and their layouts, as `struct` formats. docs/protocol.md names the fields.

Every payload starts with its kind. No field exceeds 30 bits, so the board packs without allocating.
"""

from slap_protocol.portable import const, micropython

_MASK = const(0x3FFFFFFF)  # as in `ticks`: a constant is only inlined in its own module

# Board to host. A hello starts with its kind and the protocol version, in every version.
HELLO = const(0x01)
HIT = const(0x02)
RELEASE = const(0x03)
HEARTBEAT = const(0x04)
FAULT = const(0x05)
METER = const(0x06)
SCAN = const(0x07)
STORED = const(0x08)
NOISE = const(0x09)
TIMING = const(0x0A)
DIFFERENCES = const(0x0B)
PAIRED_SCAN = const(0x0C)  # a SCAN that is whole only with the DIFFERENCES sent before it
COUPLING = const(0x0D)  # sent before its pad's METER

# These two kinds never go on the wire: the first hosts would wait for ever for an event that they
# cannot read. Each travels as a RELEASE with a mark in its uncertainty, which those hosts ignore.
ARRIVAL = const(0x20)
KNOCK = const(0x21)
ARRIVAL_MARK = const(1 << 29)
KNOCK_MARK = const(1 << 28)

# The first hosts know no scanner after `stock`. So a hello calls `balanced` `charge`, and says the
# rest in the top bits of its notices.
HELLO_BALANCED = const(0x80)
HELLO_CENTRE = const(0x40)

HELLO_LAYOUT = "<BBIIBBBBBBBIH"
EVENT_LAYOUT = "<BIIHIBII"
HEARTBEAT_LAYOUT = "<BIIIHIIHHHHI"
FAULT_LAYOUT = "<BBB"  # then up to FAULT_PIECE bytes of text
METER_LAYOUT = "<BIBBBHHHHHH"
SCAN_LAYOUT = "<BIBHHI"  # then a 16-bit count for each pad
STORED_LAYOUT = "<BIB"
NOISE_LAYOUT = "<BIB"
COUPLING_LAYOUT = "<BIBH"
TIMING_LAYOUT = "<BIIII"
DIFFERENCES_LAYOUT = "<BIBHb"  # then 16 bits for each pad, from DIFFERENCE_ZERO

DIFFERENCE_ZERO = const(0x8000)
FAULT_PIECE = const(40)

# Host to board. A probe is the same in every version.
PROBE = const(0x41)
ACKNOWLEDGE = const(0x42)
READ_METERS = const(0x43)
READ_CAPTURE = const(0x44)
STORE_PADS = const(0x45)
READ_TIMING = const(0x46)
SET_LIGHTS = const(0x47)  # then red, green and blue for each colour
WATCH_KNOCKS = const(0x48)

ACKNOWLEDGE_LAYOUT = "<BII"
READ_CAPTURE_LAYOUT = "<BBH"
STORE_PADS_LAYOUT = "<BI"  # then STORED_PAD_LAYOUT for each pad
STORED_PAD_LAYOUT = "<BH"

# What READ_CAPTURE asks for.
CAPTURE_LAST_HIT = const(0)
CAPTURE_NOW = const(1)
CAPTURE_AGAIN = const(2)  # the capture last asked for, to replace rows lost on the way
CAPTURE_DIFFERENCES = const(0x80)  # added to any of those, for a `balanced` scanner only


@micropython.viper
def cross_check(lap_us: int, laps: int, seq: int, first: int, second: int) -> int:
    """The last field of events and heartbeats, which verdicts rest on.

    FCS-16 passes one heavily damaged frame in 65,536. Plain arithmetic fails in other ways than a
    CRC does, so a frame that fools one is caught by the other.
    """
    rest = (lap_us - seq) & _MASK  # masked at each step, to stay a small integer
    rest = (rest - first) & _MASK
    rest = (rest - second) & _MASK
    return (rest - laps) & _MASK
