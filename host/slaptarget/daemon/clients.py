"""The connected screens: what each is shown, and which one speaks."""

import secrets
from collections.abc import Mapping
from itertools import count

import msgspec

from slaptarget.daemon.secret_holder import SecretHolder
from slaptarget.views.lobby import Message
from slaptarget.views.public import PublicView
from slaptarget.views.secret import Secret
from slaptarget.web.client import Client


class _You(msgspec.Struct):
    trusted: bool
    is_voice: bool
    join_url: str | None
    secret: Secret | None
    player: str | None  # whose own phone it is
    ages: Mapping[str, int]
    error: Message | None
    error_id: int


class Clients:
    def __init__(self) -> None:
        self.run = secrets.token_hex(4)  # by which a client tells a restart from a repeat
        self._clients: list[Client] = []
        self._voices: list[Client] = []
        self._open_sheets: set[Client] = set()
        self.holder = SecretHolder()
        self._errors: dict[Client, tuple[Message, int]] = {}
        self._error_ids = count(1)

    @property
    def controllers(self) -> list[Client]:
        return [
            client for client in self._clients if client.trusted and client.role == "controller"
        ]

    @property
    def someone_can_decide(self) -> bool:
        return bool(self.controllers or self._open_sheets)

    @property
    def someone_is_deciding(self) -> bool:
        return bool(self._open_sheets)

    @property
    def voice(self) -> Client | None:
        return self._voices[0] if self._voices else None

    def join(self, client: Client) -> None:
        self._clients.append(client)

    def leave(self, client: Client) -> None:
        self._clients.remove(client)
        self._errors.pop(client, None)
        self.offer_voice(client, can_speak=False)
        self.note_sheet(client, is_open=False)

    def note_sheet(self, client: Client, is_open: bool) -> None:
        (self._open_sheets.add if is_open else self._open_sheets.discard)(client)

    def offer_voice(self, client: Client, can_speak: bool) -> None:
        if can_speak and client not in self._voices:
            self._voices.append(client)
        elif not can_speak and client in self._voices:
            self._voices.remove(client)

    def tell_error(self, client: Client, error: Message) -> None:
        if client in self._clients:  # a command can fail after its sender has gone
            self._errors[client] = (error, next(self._error_ids))

    def show(
        self, view: PublicView, secret: Secret | None, join_url: str | None, ages: Mapping[str, int]
    ) -> None:
        public = msgspec.json.encode(view)
        for client in self._clients:
            if client.role == "feed":
                client.post(public)
                continue
            you = _You(
                client.trusted,
                client is self.voice,
                join_url if client.trusted else None,
                secret if client is self.holder.client else None,
                client.player,
                ages if client.trusted and view.lobby else {},
                *self._errors.get(client, (None, 0)),
            )
            client.post(b'{"view":%b,"you":%b}' % (public, msgspec.json.encode(you)))
