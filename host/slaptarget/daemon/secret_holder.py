"""Which phone has the secret. It stays there until its key changes or that phone goes."""

from collections.abc import Sequence

from slaptarget.errors import Rejected
from slaptarget.messages import Phrase
from slaptarget.table.commands import Ready
from slaptarget.views.secret import SecretOffer
from slaptarget.web.sockets import Client


class SecretHolder:
    def __init__(self) -> None:
        self.client: Client | None = None
        self._key: str | None = None
        self._phone: str | None = None  # what the last holder calls itself, even once it has gone
        self._reports_shown = False
        self._shown_step: str | None = None

    def follow(self, offer: SecretOffer | None, controllers: Sequence[Client]) -> None:
        """Call before each view, with the controllers that are connected."""
        key = offer.key if offer else None
        if key != self._key:  # so an undo shows no old secret to a phone that has changed hands
            self.client, self._key, self._phone = None, key, None
        if self.client not in controllers:
            owners = (client for client in controllers if offer and client.player == offer.holder)
            self.client, self._reports_shown = next(owners, None), True
            if self.client:
                self._phone = None

    def ask(self, client: Client, ready: Ready) -> None:
        if ready.key is None:
            if client is self.client:
                self.client = None
            return
        if ready.key != self._key or client.role != "controller":
            return
        is_back = client is self.client or (ready.phone is not None and ready.phone == self._phone)
        if ready.again and not is_back and (self.client or self._phone):
            return  # nobody tapped, so nobody needs an answer
        if self.client and not (is_back or ready.take_over):
            raise Rejected("refused", Phrase("table.secret_is_held"))
        self.client, self._phone, self._reports_shown = client, ready.phone, ready.phone is not None

    def note_shown(self, client: Client, step: str) -> None:
        if client is self.client:
            self._shown_step = step

    def has_shown(self, step: str) -> bool:
        """A program that does not say what it has shown is taken to show all that it is sent."""
        return self.client is not None and (self._shown_step == step or not self._reports_shown)
