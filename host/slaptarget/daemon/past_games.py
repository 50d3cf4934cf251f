"""What the lobby can do with the games that were saved: list, resume, watch again, delete."""

from collections.abc import Callable
from pathlib import Path

from slaptarget.daemon.data_folder import Storage
from slaptarget.daemon.history import History, records
from slaptarget.daemon.playback import Playback, Watching
from slaptarget.daemon.saved_games import GAMES_FOLDER, journals, load_game, open_journal
from slaptarget.daemon.saved_games import game_id as id_of
from slaptarget.errors import UserError
from slaptarget.messages import Phrase
from slaptarget.table.session import Announce, Session
from slaptarget.table.states import Aside
from slaptarget.web.server import NotFound, WebServer
from slaptarget.whole_file import file_problem


class PastGames:
    def __init__(
        self,
        storage: Storage,
        session: Session,
        announce: Announce,
        publish: Callable[[], None],
    ) -> None:
        self._storage = storage
        self._session = session
        self._announce = announce
        self._publish = publish
        self._history = History(storage.folder)

    @property
    def playback(self) -> Playback | None:
        match self._session.state:
            case Aside(flow=Watching(playback=playback)):
                return playback
        return None

    def add_routes(self, server: WebServer) -> None:
        server.add_action("GET", "/api/games", self._list)
        server.add_action("DELETE", "/api/games/{game_id:[^/]+}", self._delete)
        server.add_action("POST", "/api/games/{game_id:[^/]+}/resume", self._resume)
        server.add_action("POST", "/api/games/{game_id:[^/]+}/watch", self._watch)
        server.add_action("POST", "/api/replay/{action}", self._control)

    async def _list(self) -> dict[str, object]:
        games = await self._history.games()
        return {"games": games, "players": records(games)}

    async def _resume(self, game_id: str) -> None:
        self._session.resume(load_game(self._find(game_id), []))
        self._publish()

    async def _delete(self, game_id: str) -> None:
        session, path = self._session, self._find(game_id, must_be_whole=False)
        try:
            self._storage.delete_game(path)
        except OSError as error:
            raise UserError(file_problem(path, error)) from None
        if session.saved and session.saved.path == path:
            session.saved = None
        session.warnings = [warning for warning in session.warnings if str(path) not in warning]
        self._publish()

    async def _watch(self, game_id: str) -> None:
        recording = open_journal(self._find(game_id), [])
        language = recording.language or self._session.lobby.language
        playback = Playback(recording, language, can_close=True)
        self._session.open(Aside("replay", Watching(playback, self._session, self._announce)))

    async def _control(self, action: str) -> None:
        if action == "close":
            if self.playback:
                self._session.leave()
        elif playback := self.playback:
            playback.control(action)
        else:
            raise NotFound(Phrase("daemon.no_replay"))
        self._publish()

    def _find(self, game_id: str, must_be_whole: bool = True) -> Path:
        """Among the folder's own names, so that no path is ever taken from a request."""
        games = self._storage.folder / GAMES_FOLDER
        if (name := next((one for one in journals(games) if id_of(one) == game_id), None)) is None:
            raise NotFound(Phrase("daemon.no_such_game"))
        self._session.require("edit")
        if must_be_whole and self._storage.is_behind(games / name):
            raise UserError(Phrase("daemon.not_yet_written"))
        return games / name
