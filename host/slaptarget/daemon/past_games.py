"""What the lobby can do with the games that were saved: list, resume, watch again, delete."""

from dataclasses import dataclass
from pathlib import Path

from slap_protocol.reports import Report
from slaptarget.daemon.history import History, records
from slaptarget.daemon.playback import Playback
from slaptarget.errors import UserError
from slaptarget.messages import Language, Phrase
from slaptarget.recordings.lines import Recording
from slaptarget.recordings.saved_games import GAMES_FOLDER, journals, load_game, open_journal
from slaptarget.recordings.saved_games import game_id as id_of
from slaptarget.table.session import Session
from slaptarget.table.states import MOVES, Aside, Mode
from slaptarget.views.lobby import target_view
from slaptarget.views.public import PublicView
from slaptarget.web.server import NotFound, WebServer
from slaptarget.whole_file import file_problem


@dataclass
class _Watching:
    """A recording on the table's screens, as a `Flow` beside the lobby."""

    playback: Playback
    session: Session
    speed: float
    host_ns: int | None = None

    def on_report(self, report: Report) -> None:
        """The pads play no part."""

    def tick(self, host_ns: int) -> None:
        before_ns, self.host_ns = self.host_ns or host_ns, host_ns
        said = self.playback.advance(round((host_ns - before_ns) / 1000 * self.speed))
        self.session.announce(said, self.playback.players)

    def view(self) -> PublicView:
        return self.playback.view(target_view(self.session))


class PastGames:
    def __init__(self, session: Session, server: WebServer) -> None:
        self._session = session
        self._storage = session.storage
        self._history = History(session.storage.folder)
        server.add_action("GET", "/api/games", self._list)
        server.add_action("DELETE", "/api/games/{game_id:[^/]+}", self._delete)
        server.add_action("POST", "/api/games/{game_id:[^/]+}/resume", self._resume)
        server.add_action("POST", "/api/games/{game_id:[^/]+}/watch", self._watch)
        server.add_action("POST", "/api/replay/{action}", self._control)

    @property
    def playback(self) -> Playback | None:
        match self._session.state:
            case Aside(flow=_Watching(playback=playback)):
                return playback
        return None

    def show(self, recording: Recording, language: Language, mode: Mode, speed: float = 1) -> None:
        playback = Playback(recording, language, can_close="leave" in MOVES[mode])
        self._session.open(Aside(mode, _Watching(playback, self._session, speed)))

    async def _list(self) -> dict[str, object]:
        games = await self._history.games()
        return {"games": games, "players": records(games)}

    async def _resume(self, game_id: str) -> None:
        self._session.resume(load_game(self._find(game_id), []))

    async def _delete(self, game_id: str) -> None:
        session, path = self._session, self._find(game_id, must_be_whole=False)
        try:
            self._storage.delete_game(path)
        except OSError as error:
            raise UserError(file_problem(path, error)) from None
        if session.saved and session.saved.path == path:
            session.saved = None
        session.warnings = [warning for warning in session.warnings if str(path) not in warning]
        session.changed = True

    async def _watch(self, game_id: str) -> None:
        recording = open_journal(self._find(game_id), [])
        self.show(recording, recording.language or self._session.lobby.language, "replay")

    async def _control(self, action: str) -> None:
        if action == "close":
            if self.playback:
                self._session.leave()
        elif playback := self.playback:
            playback.control(action)
        else:
            raise NotFound(Phrase("daemon.no_replay"))

    def _find(self, game_id: str, must_be_whole: bool = True) -> Path:
        """Among the folder's own names, so that no path is ever taken from a request."""
        games = self._storage.folder / GAMES_FOLDER
        if (name := next((one for one in journals(games) if id_of(one) == game_id), None)) is None:
            raise NotFound(Phrase("daemon.no_such_game"))
        self._session.require("edit")
        if must_be_whole and self._storage.is_behind(games / name):
            raise UserError(Phrase("daemon.not_yet_written"))
        return games / name
