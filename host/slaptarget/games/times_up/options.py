"""What the lobby lets a table choose for Time's Up!."""

from typing import Literal

from msgspec import Struct


class TimesUpOptions(Struct):
    deck_size: Literal[30, 40, 50] = 30
    colour: Literal["blue", "yellow"] = "blue"
    removal: Literal[0, 2, 4] = 2  # words that each player strikes out
    no_pass: bool = False
    neighbours: bool = False  # it applies only to 5 or 7 players
