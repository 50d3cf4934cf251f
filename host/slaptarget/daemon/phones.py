"""Whose phone each controller is, if it is a player's own. Those can stand for the target."""

import time

from slap_protocol import codes
from slaptarget.errors import Rejected
from slaptarget.link.phone import Phone, PhoneTarget
from slaptarget.messages import Phrase
from slaptarget.table import commands
from slaptarget.table.commands import clean_name
from slaptarget.table.session import Session
from slaptarget.web.sockets import Client

_SEATS = codes.MAX_PADS // 2
_CLOCK_STEP_US = round(time.get_clock_info("monotonic").resolution * 1e6)  # 16 ms on Windows


class Phones:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._target = PhoneTarget()
        self._phones: dict[Client, Phone] = {}
        self._excused: set[str] = set()  # the game goes on without them, until they are back

    def claim(self, client: Client, typed: str | None) -> None:
        """A new name joins the lobby. A name is free while no phone answers for it."""
        session = self._session
        if client.role != "controller":
            raise Rejected("stale", Phrase("table.not_now"))
        if client.player:
            session.require("edit")
        if typed is None:
            self.release(client)
            return
        name = clean_name(typed)
        names = {player.name.casefold(): player.name for player in session.table.players}
        if name.casefold() not in names:
            session.edit_lobby(commands.AddPlayer(name))
        name = names.get(name.casefold(), name)
        for holder in [one for one in self._phones if one.player == name]:
            if holder is not client and not self._phones[holder].is_silent(_now_us()):
                raise Rejected("failed", Phrase("phones.taken", name=name))
            self.release(holder)
        client.player, self._phones[client] = name, Phone(_now_us())

    def release(self, client: Client) -> None:
        client.player = None
        self._phones.pop(client, None)

    def hear(self, client: Client, answer: commands.Touches) -> None:
        """It names no seat, so a phone can slap only for the player that it has claimed."""
        if phone := self._phones.get(client):
            phone.hear(answer.ping, answer.now_us, answer.touches, _now_us() + _CLOCK_STEP_US)

    def play_without(self, names: frozenset[str]) -> None:
        self._excused |= names & set(self._session.phones.missing)

    def tick(self) -> None:
        """Call often."""
        session, table, now_us = self._session, self._session.table, _now_us()
        names = [player.name for player in table.players]
        for client in [one for one in self._phones if one.player not in names]:
            self.release(client)
        if table.slaps_on_phones and table.claiming and len(names) <= _SEATS:
            table.seat_everyone(_SEATS)
        live = {one.player: it for one, it in self._phones.items() if not it.is_silent(now_us)}
        missing = tuple(name for name in names if name not in live)
        session.changed |= missing != session.phones.missing
        session.phones.missing = missing
        awaited = set(missing) if table.slaps_on_phones and session.state.mode == "game" else set()
        self._excused &= awaited
        seated = {
            p.seat: live[p.name] for p in table.players if p.name in live and p.seat is not None
        }
        for news in self._target.news(seated, awaited == self._excused, now_us):
            session.on_phones(news, now_us * 1000)


def _now_us() -> int:
    return time.monotonic_ns() // 1000
