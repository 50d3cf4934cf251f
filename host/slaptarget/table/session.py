"""Leads the table from the lobby to a game, to the podium and round again, by `states.MOVES`."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import UNSET
from msgspec.structs import replace

from slap_protocol.reports import Arrival, Heartbeat, Hello, Hit, Release, Report
from slaptarget.decks import Deck
from slaptarget.errors import Rejected
from slaptarget.games import events
from slaptarget.games.announcements import Announcement, AwaitingPhones
from slaptarget.games.listing import GAMES
from slaptarget.games.match import Match
from slaptarget.games.removal import Removal
from slaptarget.link.keeper import Disconnected, LinkNews
from slaptarget.messages import Phrase
from slaptarget.recordings.journal import Journal, SavedGame
from slaptarget.recordings.pad_log import Entry, PadLog
from slaptarget.table import commands
from slaptarget.table.data_folder import Storage
from slaptarget.table.dealing import Dealer, check_seats
from slaptarget.table.lobby import Lobby
from slaptarget.table.referee import Dropped, Referee
from slaptarget.table.replaying_referee import ReplayingReferee, replay_boot_id
from slaptarget.table.states import MOVES, Aside, InLobby, Move, Playing, Removing, State
from slaptarget.table.taps import Taps
from slaptarget.table.target_status import TargetStatus
from slaptarget.whole_file import file_problem

_PODIUM_US = 6_000_000  # before a slap means "rematch" rather than "hooray"

Announce = Callable[[Sequence[Announcement], Sequence[str]], None]  # with the players' names


class Session:
    """Whatever it cannot do raises `Rejected`. `changed` is for the owner to reset."""

    def __init__(self, storage: Storage, lobby: Lobby, announce: Announce) -> None:
        self.state: State = InLobby()
        self.scene = secrets.token_hex(4)  # new with each state, and each run
        self.lobby = lobby
        self.board = TargetStatus()  # the disc, real or virtual
        self.phones = TargetStatus()
        self.dealer = Dealer(storage.recent)
        self.storage = storage
        self.warnings: list[str] = []
        self.saved = storage.last_game(self.warnings)  # the one that the lobby offers
        self.is_first_run = self.saved is None and not lobby.players  # and nothing is chosen yet
        self.games_begun = 0
        self.changed = True
        self.announce = announce
        self._second = 0
        self._taps = Taps()

    @property
    def table(self) -> Lobby:
        return self.state.table if isinstance(self.state, Playing | Removing) else self.lobby

    @property
    def target(self) -> TargetStatus:
        """The one that is listened to. A game is all phones or all disc."""
        return self.board if isinstance(self.state, Aside) else self._target_of(self.table)

    @property
    def referee(self) -> Referee | None:
        return self.state.referee if isinstance(self.state, Playing) else None

    @property
    def step(self) -> str:
        seat = self.state.removal.seat if isinstance(self.state, Removing) else 0
        return f"{self.scene}.{self.referee.step if self.referee else seat}"

    @property
    def rematch_armed(self) -> bool:
        referee = self.referee
        if referee is None or self.state.mode != "podium" or self.target is self.phones:
            return False
        return referee.clock.t_us - referee.match.t_us >= _PODIUM_US

    @property
    def offers_opponents(self) -> bool:
        has_any = GAMES[self.lobby.game].welcome_opponents is not None
        return self.target.virtual and has_any and 0 < len(self.lobby.players) < 3

    def require(self, move: Move) -> None:
        if move not in MOVES[self.state.mode]:
            is_for_the_lobby = move in ("edit", "open", "resume")
            key = "daemon.only_in_the_lobby" if is_for_the_lobby else "table.not_now"
            raise Rejected("stale", Phrase(key))

    def note_screens(
        self, has_controller: bool, held: bool, shown: bool, host_ns: int, is_deciding: bool = False
    ) -> None:
        """Call before each view is made, with whether a phone holds the secret and has shown it."""
        if isinstance(state := self.state, Playing):
            referee = state.referee
            referee.has_controller, referee.is_deciding = has_controller, is_deciding
            referee.secret_watch.note(held or state.needs_no_phone, shown or state.needs_no_phone)
            if event := referee.secret_watch.pause_or_resume():
                referee.submit(event, None, host_ns)

    def on_link(self, news: LinkNews, host_ns: int) -> None:
        if isinstance(news, Hello) and self.lobby.phones and self.state.mode == "lobby":
            self.edit_lobby(commands.SetOptions(phones=False))  # they mean to play on it
        self._on_news(self.board, news, host_ns)

    def on_phones(self, news: LinkNews, host_ns: int) -> None:
        """Their clock is the host's, so the referee can place a command exactly among the hands."""
        if isinstance(news, Heartbeat | Hit | Release):
            host_ns = news.device_us * 1000
        self._on_news(self.phones, news, host_ns)
        is_awaited = self.target is self.phones and self.phones.missing
        if isinstance(news, Disconnected) and self.referee and is_awaited:
            players = self.referee.match.setup.players
            self.announce([AwaitingPhones(tuple(map(players.index, self.phones.missing)))], players)

    def _on_news(self, source: TargetStatus, news: LinkNews, host_ns: int) -> None:
        slapped = source.is_new_slap(news)
        self.changed |= source.update(news)
        if source is not self.target:
            return
        match self.state, news:
            case InLobby(), _ if slapped:
                self.lobby.claim(self.target.last_slaps[-1].pad // 2)
            case Aside(flow=flow), report if isinstance(report, Report):
                flow.on_report(report)
            case Playing(referee=referee), Disconnected():
                referee.on_target_lost()
            case Playing(referee=referee), report if isinstance(report, Report):
                referee.on_report(report, host_ns)
                self.changed |= isinstance(report, Release | Arrival)
                if slapped and self.rematch_armed:
                    try:
                        self._deal()
                    except Rejected:
                        self.leave()  # the lobby shows what is wrong

    def tick(self, host_ns: int) -> None:
        """Call often. Views are refreshed each second of a game, for the countdown's sake."""
        match self.state:
            case Aside(flow=flow):
                flow.tick(host_ns)
                self.changed = True
            case Playing(referee=referee):
                referee.tick(host_ns)
                self.dealer.remember(referee.match.state)
                second = referee.clock.t_us // 1_000_000
                self.changed |= second != self._second
                self._second = second

    def use_deck(self, key: str, deck: Deck) -> None:
        self.dealer.family[deck.kind].load(key, deck)
        self.lobby.game = next(name for name, game in GAMES.items() if game.deck_kind == deck.kind)
        self.lobby.digital = self.changed = True

    def edit_lobby(self, command: commands.LobbyCommand) -> None:
        self.require("edit")
        match command:
            case commands.SetOptions():
                self.lobby.set_options(command)
                self.is_first_run &= command.digital is UNSET
            case commands.AddPlayer():
                self.lobby.add(command.name, command.age)
            case commands.EditPlayer():
                self.lobby.edit(command)
            case commands.RemovePlayer():
                self.lobby.remove(command.name)
            case commands.ClearSeats():
                self.lobby.clear_seats()
            case commands.SuggestTeams():
                self.lobby.suggest_teams()
            case commands.AddOpponents() if self.offers_opponents:
                self.lobby.add_opponents()
        self.storage.save_lobby(self.lobby)

    def obey(
        self, command: commands.StepCommand, host_ns: int, on_dropped: Dropped | None = None
    ) -> None:
        """A decision waits for the watermark, and `on_dropped` hears if it comes to nothing."""
        match command, self.state:
            case commands.Decide() | commands.DrawLots() as decision, Playing() as playing:
                self._decide(playing, decision, host_ns, on_dropped)
            case _ if command.step != self.step:
                raise Rejected("stale", Phrase("table.moved_on"))
            case commands.StartGame(), _:
                self._deal()
            case commands.ResumeGame(), _ if self.saved:
                self.resume(self.saved)
            case commands.ToLobby(), _:
                self.leave()
            case commands.RemoveWords(positions=positions), Removing() as removing:
                removing.removal.remove(positions)
                if removing.removal.done:
                    self._begin("remove", removing.removal.start(), removing.table)
            case commands.SkipRemoval(), Removing() as removing:
                self._begin("remove", removing.removal.start(), removing.table)
            case commands.Decide(event={"type": "undo"}), Removing() as removing:
                if removing.removal.seat:
                    removing.removal.go_back()
                else:
                    self._go_back(removing.came_from)
            case _:
                raise Rejected("stale", Phrase("table.not_now"))

    def open(self, aside: Aside) -> None:
        self._enter("open", aside)

    def leave(self) -> None:
        self._enter("leave", InLobby())

    def start_as_in(self, setup: events.Start, pad_log: Sequence[Entry] = ()) -> None:
        """A new game with a recording's players and cards, which no phone need show.

        If the target is that recording's replay, its pad log gives what no target can send.
        """
        self.require("start")
        check_seats(setup, self.board.seats)
        setup = replace(setup, simulated=False, phones=False)
        if not (self.board.hello and self.board.hello.boot_id == replay_boot_id(setup)):
            pad_log = ()
        playing = self._begin("start", setup, self.lobby.table_of(setup), pad_log)
        playing.needs_no_phone = True

    def resume(self, saved: SavedGame) -> None:
        """Goes on with a game, or shows its result."""
        self.require("resume")
        setup = saved.match.setup
        playing = self._reopen("resume", saved)
        ours = self.dealer.cards_for(playing.table)
        is_gone = setup.deck and not (ours and setup.deck in ours.file_names)
        if is_gone and not self.dealer.is_loading:
            self.warnings.append(Phrase("table.deck_is_gone", name=setup.deck))

    def close(self) -> None:
        if isinstance(state := self.state, Playing):
            self.dealer.remember(state.referee.match.state)
            state.journal.close()

    def _decide(
        self,
        playing: Playing,
        command: commands.DrawLots | commands.Decide,
        host_ns: int,
        on_dropped: Dropped | None,
    ) -> None:
        referee = playing.referee
        if (meant := self._taps.meaning(command, referee, self.scene, host_ns)) is None:
            return
        event, step = meant
        if isinstance(event, events.Resume) and self._lacks_target(referee.match):
            raise Rejected("no_target", Phrase("table.no_target"))
        if isinstance(event, events.Undo):
            if playing.came_from and playing.is_empty:
                self._go_back(playing.came_from)
                return
            playing.came_from = None  # or one undo too many would leave the game
        referee.submit(event, step, host_ns, on_dropped)

    def _target_of(self, table: Lobby) -> TargetStatus:
        return self.phones if table.slaps_on_phones else self.board

    def _lacks_target(self, match: Match) -> bool:
        return match.game.needs_seats and not self.target.hello

    def _deal(self) -> None:
        self.require("start")
        podium = self.state if isinstance(self.state, Playing) else None
        table = podium.table if podium else self.lobby
        target = self._target_of(table)
        self.dealer.check(table, target)
        if GAMES[table.game].needs_seats:
            table.seat_everyone(target.seats)
        names = [player.name for player in table.players]
        if podium:
            self.dealer.remember(podium.referee.match.state)
            first = (podium.referee.match.setup.first + 1) % len(names)
            podium.came_from = None  # or the evening's games would all stay in memory
        elif table.first in names:
            first = names.index(table.first)
        else:
            first = secrets.randbelow(len(names))
        is_seated = not (table.slaps_on_phones or target.virtual)
        dealt = self.dealer.deal(table, first, secrets.randbits(48), is_seated)
        self.storage.save_lobby(self.lobby)
        self.is_first_run = False
        if isinstance(dealt, Removal):
            self._enter("start", Removing(dealt, table, self.state))
        else:
            self._begin("start", dealt, table)

    def _begin(
        self, move: Move, setup: events.Start, table: Lobby, pad_log: Sequence[Entry] = ()
    ) -> Playing:
        journal, came_from = self.storage.new_journal(events.name_of(setup)), self.state
        journal.append([setup])
        playing = self._play(move, Match(setup), journal, table, pad_log)
        playing.came_from, playing.is_new = came_from, True
        self.games_begun += 1
        self.announce(playing.referee.match.opening, setup.players)
        return playing

    def _go_back(self, state: State) -> None:
        match state:
            case Playing():
                self._reopen("back", state.saved, state.table)
            case Removing(removal=removal):
                if removal.done:
                    removal.go_back()
                self._enter("back", state)
            case _:
                self._enter("back", InLobby())

    def _reopen(self, move: Move, saved: SavedGame, table: Lobby | None = None) -> Playing:
        match = saved.match
        table = table or self.lobby.table_of(match.setup)
        check_seats(match.setup, self._target_of(table).seats)
        try:
            journal = self.storage.reopen_journal(saved)
        except OSError as error:
            raise Rejected("cannot_resume", file_problem(saved.path, error)) from None
        playing = self._play(move, match, journal, table)
        referee = playing.referee
        referee.interrupt()
        if match.deadline_us() or referee.policy.draw_lots():  # the table needs a moment first
            referee.submit(events.Pause(0), None, 0)
        elif self._lacks_target(match):
            referee.submit(events.Pause(0, target_lost=True), None, 0)
        return playing

    def _play(
        self,
        move: Move,
        match: Match,
        journal: Journal,
        table: Lobby,
        pad_log: Sequence[Entry] = (),
    ) -> Playing:
        def note_if_played() -> None:
            if not (playing.is_played or match.state.finished):
                playing.is_played = True
                self.storage.note_last_game(journal.path)

        def sink(lines: list[events.Event], said: list[Announcement]) -> None:
            journal.append(lines)
            note_if_played()
            self.changed = True
            self.announce(said, match.setup.players)

        target, note = self._target_of(table), PadLog(journal.path).note
        referee = (
            ReplayingReferee(match, sink, pad_log, note)
            if pad_log
            else Referee(match, sink, target.hello is not None, target.has_centre, note)
        )
        playing = Playing(referee, journal, table)
        self._enter(move, playing)
        note_if_played()
        self.warnings = []
        return playing

    def _enter(self, move: Move, state: State) -> None:
        self.require(move)
        assert state.mode in MOVES[self.state.mode][move]
        self.close()
        if isinstance(self.state, Playing):
            self._put_away(self.state)
        self.state, self.scene = state, secrets.token_hex(4)
        self.target.last_slaps = []
        self.changed = True

    def _put_away(self, game: Playing) -> None:
        if game.is_empty:
            self.games_begun -= 1
            with suppress(OSError):
                self.storage.delete_game(game.journal.path)
            if self.saved:
                self.storage.note_last_game(self.saved.path)
        elif game.is_played or (self.saved and self.saved.path == game.journal.path):
            self.saved = game.saved
        if game.is_played:
            self.lobby.learn_from(game.table)
