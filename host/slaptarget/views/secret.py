"""What one player alone may see, and only after saying that they are ready."""

import os
from zlib import crc32

from msgspec import Struct

from slaptarget.games.interface import Secret as Secret
from slaptarget.table.session import Session
from slaptarget.table.states import Playing, Removing


class SecretOffer(Struct):
    """Public: whose secret is waiting. The key changes whenever the phone should change hands."""

    key: str
    holder: str
    opened: bool = False  # a phone has shown it, so play may begin
    held: bool = False  # a phone has it now, and keeps it


def current_secret(session: Session, held: bool = False) -> tuple[SecretOffer, Secret] | None:
    match session.state:
        case Removing(removal):
            key, holder = f"{session.scene}.{removal.seat}", removal.setup.players[removal.seat]
            return SecretOffer(key, holder, held=held), Secret(words=removal.hand)
        case Playing(referee, journal) if secret := referee.match.secret:
            # By the game's file, so that a phone finds its card again after a restart.
            key = f"{crc32(os.fsencode(journal.path.name)):x}.{secret[0]}"
            holder = referee.match.setup.players[referee.match.state.turn]
            return SecretOffer(key, holder, not referee.secret_watch.is_unopened, held), secret[1]
    return None
