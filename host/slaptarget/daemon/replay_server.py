"""Plays a recording on the display, at a chosen speed."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec

from slaptarget.announce.voice import Voice
from slaptarget.daemon.announcer import Announcer
from slaptarget.daemon.clients import Clients
from slaptarget.daemon.playback import Playback
from slaptarget.errors import UserError
from slaptarget.games.announcements import Announcement
from slaptarget.messages import Language, Phrase
from slaptarget.recordings.lines import Recording
from slaptarget.table import commands
from slaptarget.views.lobby import TargetView
from slaptarget.views.public import PublicView, Surroundings
from slaptarget.web.client import Client


class ReplayServer:
    """A `Backend` that only watches. It starts when the first page connects."""

    max_command_bytes = commands.MAX_BYTES
    max_deck_bytes = 0

    def __init__(
        self, recording: Recording, language: Language, tell: Callable[[str], None]
    ) -> None:
        self._playback = Playback(recording, language)
        self._voice = Voice(None, lambda ago_us: None)
        self._announcer = Announcer(self._voice, tell)
        self._clients = Clients()
        self._watched = asyncio.Event()

    async def play(self, speed: float) -> None:
        """To the end. Called again, it waits for a restart."""
        await self._watched.wait()
        await self._playback.play(speed, self._announce)

    async def control(self, action: str) -> None:
        self._playback.control(action)
        self._publish()

    def state(self) -> bytes:
        return msgspec.json.encode(self._view())

    def join(self, client: Client) -> None:
        self._clients.join(client)
        self._watched.set()
        self._publish()

    def leave(self, client: Client) -> None:
        self._clients.leave(client)

    def command(self, client: Client, message: str) -> None:
        with suppress(commands.Rejected):
            if isinstance(command := commands.parse(message), commands.OfferVoice):
                self._clients.offer_voice(client, command.can_speak)
                self._publish()

    def photo_finish(self) -> None:
        """A recording holds no raw scans."""

    async def upload_deck(self, data: bytes, name: str) -> None:
        raise UserError(Phrase("daemon.only_a_replay"))

    def _announce(self, announcements: Sequence[Announcement]) -> None:
        self._announcer.gather(announcements, self._playback.players)
        self._announcer.speak(self._playback, self._playback.language)
        self._publish()

    def _publish(self) -> None:
        self._voice.use_browser(self._clients.voice)
        self._clients.show(self._view(), None, None, {})

    def _view(self) -> PublicView:
        voice = self._voice
        surroundings = Surroundings(
            run=self._clients.run, captions=voice.captions, speaker=voice.speaker
        )
        return surroundings.around(self._playback.view(TargetView("searching")))
