"""The last 256 scans, which every other part reads, and how far the judging has come."""

from array import array

from slap_protocol.portable import const, micropython, ptr8, ptr16, ptr32

_PADS = const(16)
_SLOTS = const(256)
_SLOT_MASK = const(255)
_TICKS_MASK = const(0x3FFFFFFF)

_SHORTEST_INTERVAL_US = const(180)  # faster scans are thinned, so that the history spans 46 ms
_GLANCE_US = const(1900)  # the pads are looked at this often. Only a fit needs every scan
_VISIT_SCANS = const(3)  # that the first look reads
_MEDIAN_SCANS = const(7)  # so that three may be late
# A chip that falls behind scans more slowly, by a slice for each few scans beyond this many. So
# it leaves the 110 or so that a fit looks back over.
_EASY_BACKLOG = const(80)
_SCANS_A_SLICE = const(8)

_NEWEST = const(0)
_JUDGED = const(1)
_FILLED = const(2)
_PAD_COUNT = const(3)
_DIFFERENCE_COUNT = const(4)


class History:
    """Pad `p`'s count in slot `s` is `counts[s * 16 + p]`, taken at `times_us[s]`.

    `differences` is laid out alike, and `signs[s]` is the centre's sign plus one.
    """

    def __init__(self, pad_count: int, differences: "array[int] | None" = None) -> None:
        """`differences` is the scanner's, if it has any."""
        self.pad_count = pad_count
        self.has_differences = differences is not None
        self._scanned = differences or array("H", [0])
        # From a range, which needs no second buffer of the same size. Unwritten rows are not read.
        self.counts = array("H", range(_SLOTS * _PADS))
        self.differences = array("H", range(_SLOTS * _PADS if differences else 1))
        self.signs = bytearray(_SLOTS)
        self.times_us = array("i", range(_SLOTS))
        self._words = array("i", [_SLOT_MASK, 1, 0, pad_count, len(differences or ())])

    @micropython.viper
    def record(self, scan: object, device_us: int, centre_sign: int) -> int:
        """Returns how many slices of judging must follow, even if the next scan is then late."""
        words, times_us = ptr32(self._words), ptr32(self.times_us)
        slot = words[_NEWEST]
        if words[_FILLED] and (device_us - times_us[slot]) & _TICKS_MASK < _SHORTEST_INTERVAL_US:
            return 0
        words[_NEWEST] = slot = (slot + 1) & _SLOT_MASK
        times_us[slot] = device_us
        ptr8(self.signs)[slot] = centre_sign + 1
        if words[_FILLED] < _SLOTS:
            words[_FILLED] += 1
        row = slot * _PADS
        source, rows = ptr16(scan), ptr16(self.counts)
        for pad in range(words[_PAD_COUNT]):
            rows[row + pad] = source[pad]
        source, rows = ptr16(self._scanned), ptr16(self.differences)
        for pad in range(words[_DIFFERENCE_COUNT]):
            rows[row + pad] = source[pad]
        backlog = (slot - words[_JUDGED]) & _SLOT_MASK
        return (backlog - _EASY_BACKLOG) // _SCANS_A_SLICE if backlog > _EASY_BACKLOG else 0

    @micropython.viper
    def next_glance(self) -> int:
        """Moves on to the next slot to look at, which has a scan after it. -1 if there is none."""
        words, times_us = ptr32(self._words), ptr32(self.times_us)
        judged = words[_JUDGED]
        slot = (judged + 1) & _SLOT_MASK
        while slot != words[_NEWEST] and words[_FILLED] >= _VISIT_SCANS:
            if (times_us[slot] - times_us[judged]) & _TICKS_MASK >= _GLANCE_US:
                words[_JUDGED] = slot
                return slot
            slot = (slot + 1) & _SLOT_MASK
        return -1

    def newest(self) -> int:
        return self._words[_NEWEST]

    def filled(self) -> int:
        """How many slots hold a scan."""
        return self._words[_FILLED]

    @micropython.viper
    def interval_us(self, slot: int) -> int:
        """From the scan before `slot` to the scan in it."""
        times_us = ptr32(self.times_us)
        return (times_us[slot & _SLOT_MASK] - times_us[(slot - 1) & _SLOT_MASK]) & _TICKS_MASK

    def median_us(self, slot: int) -> int:
        """Of the intervals that end at `slot`. Counts ranks, because sorting would allocate."""
        median_us = 0
        for before in range(_MEDIAN_SCANS):
            period_us, count = self.interval_us(slot - before), 0
            for other in range(_MEDIAN_SCANS):
                count += self.interval_us(slot - other) < period_us
            if count <= _MEDIAN_SCANS // 2:
                median_us = max(median_us, period_us)
        return median_us
