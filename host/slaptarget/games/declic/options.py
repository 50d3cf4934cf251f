"""What the lobby lets a table choose for Déclic!?."""

from msgspec import Struct

from slaptarget.games.events import Style


class DeclicOptions(Struct):
    style: Style | None = None  # until one is chosen, `pads`
    host_reads: bool = False
