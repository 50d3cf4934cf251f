"""Wires the link, the session, the voice and the pages together, on one event loop."""

import asyncio
import time
from collections.abc import Coroutine, Sequence
from functools import partial
from itertools import count
from logging import Logger

import msgspec

from slap_protocol.reports import Hello, Report
from slap_protocol.requests import read_meters
from slaptarget.announce.speech import Speech
from slaptarget.announce.voice import Speaker, Voice
from slaptarget.bots import VirtualTable
from slaptarget.daemon.clients import Clients
from slaptarget.daemon.kept_cards import KeptCards
from slaptarget.daemon.past_games import PastGames
from slaptarget.daemon.phones import Phones
from slaptarget.daemon.photos import Photos
from slaptarget.daemon.schema import view_schema
from slaptarget.daemon.target_link import Lights, TargetLink
from slaptarget.daemon.target_setup import TargetSetup
from slaptarget.daemon.terminal_log import TerminalLog
from slaptarget.errors import Rejected, UserError
from slaptarget.games import events
from slaptarget.link.keeper import LinkNews
from slaptarget.messages import Phrase, words
from slaptarget.recordings.pad_log import Entry
from slaptarget.table import commands
from slaptarget.table.data_folder import Storage
from slaptarget.table.lobby import Lobby
from slaptarget.table.session import Session
from slaptarget.table.target_status import TOUCH_SCANNERS
from slaptarget.views.lobby import Message
from slaptarget.views.public import PublicView, session_view
from slaptarget.views.secret import Secret, current_secret
from slaptarget.web.server import Address, WebServer
from slaptarget.web.sockets import Client

_TICK_S = 0.1
_UPKEEP_S = 1.0


class Daemon:
    max_command_bytes = commands.MAX_BYTES

    def __init__(
        self, storage: Storage, lobby: Lobby, address: Address, speech: Speech | None, log: Logger
    ) -> None:
        """Call on the event loop."""
        self.voice = Voice(speech, log.info, self._on_narrated, self._on_unheard)
        self._terminal = TerminalLog(log, lobby.language)
        self.session = Session(storage, lobby, self.voice.gather)
        self.server = WebServer(self, address, storage.load_token(), lambda: lobby.language)
        self.link = TargetLink(self.session.board, self._on_link)
        self.start_when_connected: tuple[events.Start, Sequence[Entry]] | None = None
        self.is_watched = asyncio.Event()  # once a page has connected
        self._storage = storage
        self._clients = Clients()
        self._error_ids = count(1)
        self._phones = Phones(self.session)
        self._photos = Photos(self.session, self.link.send)
        self._lights = Lights(self.link.send)
        self._virtual_table = VirtualTable(self.link.order)
        self._cards = KeptCards(self.session, self.server)
        self.past = PastGames(self.session, self.server)
        self._setup = TargetSetup(self.session, self.link, self.server)
        self._tasks: set[asyncio.Task[None]] = set()
        self.server.add_action("POST", "/api/token", self._renew_token)
        self.server.add_action("GET", "/api/schema", view_schema)

    async def run(self, speed: float = 1) -> None:
        """Until cancelled. A fast replay needs more views than a game."""
        upkeep_s = 0.0
        try:
            while True:
                if time.monotonic() >= upkeep_s:
                    upkeep_s = time.monotonic() + _UPKEEP_S
                    self._keep_up()
                self._tick()
                await asyncio.sleep(_TICK_S / min(max(speed, 1), 5))
        finally:
            self.voice.close()
            self.session.close()
            if not self._storage.retry():
                self._terminal.warn(Phrase("log.never_saved"))

    def resume_unfinished_game(self) -> None:
        saved = self.session.saved
        if saved and not saved.match.state.finished:
            try:
                self.session.resume(saved)
            except Rejected as error:
                self.session.warnings.append(Phrase("daemon.last_game_damaged", error=error))

    def state(self) -> bytes:
        return msgspec.json.encode(self._view())

    def join(self, client: Client) -> None:
        self._clients.all.append(client)
        self.is_watched.set()
        self._publish()

    def leave(self, client: Client) -> None:
        self._clients.all.remove(client)
        self._phones.release(client)
        self._publish()

    def command(self, client: Client, message: str) -> None:
        try:
            command = commands.parse(message)
            if isinstance(command, commands.Touches):  # too many to make a view for each
                self._phones.hear(client, command)
                return
            self._obey(client, command)
        except Rejected as rejection:
            self._reject(client, rejection)
        self._publish()

    def photo_finish(self) -> str | None:
        return self._photos.svg()

    def _obey(self, client: Client, command: commands.Command) -> None:
        match command:
            case commands.Stepped():
                self.session.obey(command, time.monotonic_ns(), partial(self._reject, client))
            case commands.Ready():
                self._clients.holder.ask(client, command)
            case commands.Shown(step):
                self._clients.holder.note_shown(client, step)
            case commands.Claim(name):
                self._phones.claim(client, name)
            case commands.PlayWithout(names):
                self._phones.play_without(names)
            case commands.Deciding(is_open):
                client.is_deciding = is_open
            case commands.OfferVoice(can_speak):
                since_ns = client.voice_since_ns or time.monotonic_ns()
                client.voice_since_ns = since_ns if can_speak else None
            case commands.Spoken(caption_id):
                if client is self._clients.voice:
                    self.voice.spoken(caption_id)
            case commands.SetLan(lan):
                self._in_background(client, self._set_lan(lan))
            case commands.UseVirtualTarget():
                if self.session.board.hello is None:
                    self._in_background(client, self.link.use_virtual())
            case commands.MoveHands(pads, down):
                self._virtual_table.bot.press_keys(pads, down)
            case commands.UseBuiltinDeck():
                self._cards.forget_files()
            case commands.Calibrate() | commands.SetUp():
                self._setup.obey(command, client.local)
            case _ if isinstance(command, commands.LobbyCommand):
                self.session.edit_lobby(command)

    async def _set_lan(self, lan: bool) -> None:
        await self.server.set_lan(lan)
        self._storage.keep_lan(lan)

    async def _renew_token(self) -> None:
        await self.server.change_token(self._storage.renew_token())
        self._terminal.tell(Phrase("log.token_renewed"))
        self._publish()

    def _reject(self, client: Client, error: UserError) -> None:
        client.error = self._message(error.code if isinstance(error, Rejected) else "failed", error)
        client.error_id = next(self._error_ids)
        self.session.changed = True

    def _message(self, code: str, text: object) -> Message:
        return Message(code, words(self.session.lobby.language).of(text))

    def _in_background(self, client: Client, work: Coroutine[None, None, None]) -> None:
        async def run() -> None:
            try:
                await work
            except UserError as error:
                self._reject(client, error)
            self._publish()

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _on_link(self, batch: Sequence[LinkNews]) -> None:
        session, host_ns = self.session, time.monotonic_ns()
        for news in batch:
            self._terminal.note_link(news)
            session.on_link(news, host_ns)
            if isinstance(news, Report):
                self._photos.on_report(news)
            if isinstance(news, Hello) and news.scanner in TOUCH_SCANNERS:
                self.link.send(read_meters())  # they show which seats are built
            if isinstance(news, Hello) and self.start_when_connected:
                opening, self.start_when_connected = self.start_when_connected, None
                try:
                    session.start_as_in(*opening)
                except Rejected as rejection:
                    session.warnings.append(rejection.args[0])
        if session.changed:
            self._publish()

    def _keep_up(self) -> None:
        """What changes without telling us: the disk and the network."""
        warnings = self._storage.warnings
        self._storage.retry()
        has_moved = self.server.lan and self.server.find_lan_address()
        self.session.changed |= has_moved or warnings != self._storage.warnings

    def _tick(self) -> None:
        host_ns = time.monotonic_ns()
        self._phones.tick()
        self._setup.follow()
        self.session.tick(host_ns)
        if self.link.virtual and not self.link.virtual.is_running:
            self.link.forget_virtual_target()
        self._virtual_table.follow(self.session.referee)
        if self.session.changed:
            self._publish()
        self._lights.tick(host_ns)

    def _on_narrated(self, ago_us: int) -> None:
        if referee := self.session.referee:
            referee.end_narration(time.monotonic_ns(), ago_us)

    def _on_unheard(self, speaker: Speaker) -> None:
        if speaker == "browser" and (frozen := self._clients.voice):
            frozen.voice_since_ns = None
        self._publish()

    def _publish(self) -> None:
        session = self.session
        self._phones.tick()
        secret = self._follow_secret()
        session.changed = False
        language = (self.past.playback or session.lobby).language
        ahead = secret.sentence if secret else None
        self.voice.follow(session.scene, language, self._clients.voice, ahead)
        self._virtual_table.follow(session.referee)
        view = self._view()
        self._clients.show(view, secret, self.server.join_url, session.lobby.ages)
        self._terminal.note_view(view, self.server.join_url)
        self._photos.keep()
        self._lights.wanted = view.lights
        self._lights.tick(time.monotonic_ns())

    def _follow_secret(self) -> Secret | None:
        session, clients, holder = self.session, self._clients, self._clients.holder
        offer, _ = current_secret(session) or (None, None)
        holder.follow(offer, clients.controllers)
        held, shown = holder.client is not None, holder.has_shown(session.step)
        is_deciding = any(client.is_deciding for client in clients.all)
        can_decide = is_deciding or bool(clients.controllers)
        session.note_screens(can_decide, held, shown, time.monotonic_ns(), is_deciding)
        _, secret = current_secret(session) or (None, None)  # the clock may have been let go
        return secret

    def _view(self) -> PublicView:
        view = session_view(self.session, secret_is_held=self._clients.holder.client is not None)
        lost_decks = self._cards.lost.values() if view.lobby else ()
        view.warnings += tuple(self._message("deck_lost", text) for text in lost_decks)
        view.run, view.controllers = self._clients.run, len(self._clients.controllers)
        view.captions, view.speaker = self.voice.captions, self.voice.speaker
        view.lan, view.photo_finish = self.server.lan, self._photos.address()
        return view
