"""A catalogue of the ways in which a hand can land, worked out from the physics.

A hand is one plate of a capacitor, so plateau / level - 1 is the air left under it, in covers: the
air that would be worth as much as the pad's cover. Each row says when one way of landing passes
each share of its plateau, and how common that way is. The figures are estimates.

This runs once, at import, so it may use floats.
"""

from array import array

from slap_protocol.portable import const

SHARES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

# How long a hand takes to fall through one cover, which is 2 mm or so: from 5 to 0.45 m/s.
_QUICKEST_FALL_US = const(420)
_FALLS = const(14)
_FALL_RATIO = 1.2

# Rarities are in 1/16 of a halving of the odds, beside a quick flat slap's.
_SLOWER_RARITY = const(6)  # for each slower fall, once it is no longer among the quickest
_QUICK_FALLS = const(2)
_FINGERS_RARITY = const(32)
_BRAKING_RARITY = const(43)
_STOPPING_RARITY = const(52)
_ROLLING_RARITY = const(110)

_FINGERS_SHARE = 0.54  # of the plateau: 60% of the hand, before the foam has settled
_FINGERS_LEEWAY_US = const(260)  # real fingers give more or less than that
_PALMS_US = (1200, 1900, 2700)  # how long the rest of the hand takes to follow
_BRAKINGS = (  # for how long, down to what share of its speed, how rarely, and with what leeway
    (1500, 1 / 3, _BRAKING_RARITY, 0),
    (2500, 1 / 3, _BRAKING_RARITY, 0),
    (3600, 1 / 3, _BRAKING_RARITY, 0),
    (2200, 0, _STOPPING_RARITY, 340),  # the last of a full stop hardly shows
    (3750, 0, _STOPPING_RARITY, 590),
)
_TIPS_SHARE = 0.22  # of the plateau, when a hand lands on its fingertips and rolls down
_ROLLS_US = (2800, 3500, 4400, 5500, 6900, 8600)
_ROLLING_LEEWAY = 0.31  # of the roll: real fingertips give more or less

LEAD_US = const(22_000)  # a row's times count from this long before the contact


def _flat_us(share: float, fall_us: float) -> float:
    return -fall_us * (1 / share - 1)


def _fingers_us(share: float, fall_us: float, palm_us: int) -> float:
    """The fingers land flat, and are the contact. The rest of the hand follows evenly."""
    if share < _FINGERS_SHARE:
        return _flat_us(share / _FINGERS_SHARE, fall_us)
    return palm_us * (share - _FINGERS_SHARE) / (1 - _FINGERS_SHARE)


def _braking_us(share: float, fall_us: float, brake_us: int, kept: float) -> float:
    """The hand slows evenly over its last `brake_us`."""
    air = -_flat_us(share, fall_us) / brake_us  # in what it would fall meanwhile, at full speed
    if air > (1 + kept) / 2:
        return -brake_us * (air + (1 - kept) / 2)
    root: float = (kept * kept + 2 * (1 - kept) * air) ** (1 / 2)
    return -brake_us * (root - kept) / (1 - kept)


def _catalogue() -> "array[int]":
    """A row is its times, its rarity, and how far such a landing's contact may stray."""
    rows = array("H")

    def add(times_us: "list[float]", rarity: int, leeway_us: int = 0) -> None:
        rows.extend(array("H", [round(LEAD_US + t_us) for t_us in times_us] + [rarity, leeway_us]))

    for fall in range(_FALLS):
        fall_us = _QUICKEST_FALL_US * _FALL_RATIO**fall
        slow = max(fall - _QUICK_FALLS, 0) * _SLOWER_RARITY
        add([_flat_us(share, fall_us) for share in SHARES], slow)
        for palm_us in _PALMS_US:
            times_us = [_fingers_us(share, fall_us, palm_us) for share in SHARES]
            add(times_us, slow + _FINGERS_RARITY, _FINGERS_LEEWAY_US)
        for brake_us, kept, rarity, leeway_us in _BRAKINGS:
            times_us = [_braking_us(share, fall_us, brake_us, kept) for share in SHARES]
            add(times_us, slow + rarity, leeway_us)
    for roll_us in _ROLLS_US:  # the fall is over by the first crossing
        times_us = [roll_us * (share - _TIPS_SHARE) / (1 - _TIPS_SHARE) for share in SHARES]
        add(times_us, _ROLLING_RARITY, round(roll_us * _ROLLING_LEEWAY))
    return rows


CATALOGUE = _catalogue()
