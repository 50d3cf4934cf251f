"""The rooms that a family plays in. Every figure is an estimate."""

from dataclasses import dataclass, replace

from slaptarget.virtual.hand import COVER_MM, Landing


@dataclass(frozen=True, slots=True)
class LivingRoom:
    """A pair of numbers is a range to draw from."""

    return_pf: float = 1e6
    """From the board's ground to the earth."""
    charger_share: float = 0.0
    """Of the mains voltage, which a two-pin charger puts on the board's ground."""
    ripple_v: float = 0.0
    """A charger's switching moves the board's ground this far either way."""
    mains_v: float = 325.0
    """At its peak."""
    mains_hz: float = 50.0
    static_v: float = 20.0
    """Each body's charge wanders this far either way."""
    body_pf: tuple[float, float] = (60.0, 200.0)
    """To the earth, from a child to an adult."""
    ground_pf: float = 20.0
    """From a body to the disc's ring of ground."""
    cover_mm: float = COVER_MM
    """The air that the pads' cover is worth."""
    idle_pf: tuple[float, float] = (25.0, 50.0)
    """A pad with no hand."""
    crosstalk_share: float = 0.04
    """Of a hand's capacitance to its pad, which it also has to each pad beside it."""
    film_pf: tuple[float, float] = (250.0, 600.0)
    """A hand on the centre."""
    skin_pf: tuple[float, float] = (3000.0, 20_000.0)
    """A hand on another hand."""
    landings: tuple[Landing, ...] = ("flat", "fingers_first", "braking")
    speeds_m_s: tuple[float, float] = (0.8, 4.0)


_CHARGER = LivingRoom(return_pf=1000, charger_share=0.5)

LIVING_ROOMS = {
    "earthed": LivingRoom(),
    "battery": LivingRoom(return_pf=50),
    "charger": _CHARGER,
    "winter": replace(_CHARGER, static_v=500),
    "dry": replace(_CHARGER, skin_pf=(100, 2000)),
    "switching": replace(_CHARGER, ripple_v=1),
}


def living_room(room: str | LivingRoom) -> LivingRoom:
    return LIVING_ROOMS[room] if isinstance(room, str) else room
