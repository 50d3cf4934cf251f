"""What a virtual target can be told, as JSON lines on its standard input.

Pads are numbered as on the disc. With no `at_us`, an order takes effect at once.
"""

from typing import Literal

from msgspec import Struct


class Press(Struct, tag=True):
    """Hands that land together, and stay."""

    pads: tuple[int, ...]
    at_us: int | None = None


class Lift(Struct, tag=True):
    pads: tuple[int, ...]
    at_us: int | None = None


class RunUntil(Struct, tag=True):
    """Lets a stepped target's clock run on to this time."""

    at_us: int


class Damage(Struct, tag=True):
    pad: int
    fault: Literal["shorted", "open", "frozen"] | None


class Plug(Struct, tag=True):
    plugged: bool


class Crash(Struct, tag=True):
    """Raises an exception inside the firmware's loop."""


Order = Press | Lift | RunUntil | Damage | Plug | Crash


class Build(Struct):
    """How a virtual target is made, mistakes included. Its first line of input."""

    seed: int = 0
    stepped: bool = False  # the clock moves on `RunUntil` and never waits for the wall clock
    settings_path: str = ""
    swapped: tuple[tuple[int, int], ...] = ()  # pairs of pads with their wires crossed
    gains: dict[int, float] = {}
