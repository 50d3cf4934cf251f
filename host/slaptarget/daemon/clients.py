"""The connected screens: what each is shown, and which one speaks."""

import secrets
from collections.abc import Mapping
from operator import attrgetter

import msgspec

from slaptarget.daemon.secret_holder import SecretHolder
from slaptarget.views.public import PublicView
from slaptarget.views.secret import Secret
from slaptarget.web.sockets import Client


class _You(msgspec.Struct):
    trusted: bool
    is_voice: bool
    join_url: str | None
    secret: Secret | None
    player: str | None  # whose own phone it is
    ages: Mapping[str, int]
    error: object
    error_id: int


class Clients:
    def __init__(self) -> None:
        self.run = secrets.token_hex(4)  # by which a client tells a restart from a repeat
        self.all: list[Client] = []
        self.holder = SecretHolder()

    @property
    def controllers(self) -> list[Client]:
        return [client for client in self.all if client.trusted and client.role == "controller"]

    @property
    def voice(self) -> Client | None:
        offering = (client for client in self.all if client.voice_since_ns)
        return min(offering, key=attrgetter("voice_since_ns"), default=None)

    def show(
        self, view: PublicView, secret: Secret | None, join_url: str | None, ages: Mapping[str, int]
    ) -> None:
        public = msgspec.json.encode(view)
        for client in self.all:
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
                client.error,
                client.error_id,
            )
            client.post(b'{"view":%b,"you":%b}' % (public, msgspec.json.encode(you)))
