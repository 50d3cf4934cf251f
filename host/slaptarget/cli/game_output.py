"""How `demo` and `replay` show a game in the terminal."""

from collections.abc import Sequence

from slaptarget.cards import Language
from slaptarget.cli.output import print_json, tell
from slaptarget.games.announcements import Announcement, Phrasebook
from slaptarget.games.match import Match


class Commentary:
    """With `as_json` it prints only the summary."""

    def __init__(self, match: Match, language: Language, as_json: bool) -> None:
        self._match = match
        self._phrasebook = Phrasebook(language, match.setup.players)
        self._as_json = as_json

    def say(self, announcements: Sequence[Announcement]) -> None:
        if announcements and not self._as_json:
            minutes, seconds = divmod(self._match.t_us // 1_000_000, 60)
            phrases = " ".join(map(self._phrasebook.phrase, announcements))
            tell(f"{minutes:2}:{seconds:02}  {phrases}")

    def sum_up(self) -> None:
        if self._as_json:
            print_json(self._match.summary())
            return
        state = self._match.state
        scores = zip(state.setup.players, state.points, strict=True)
        title = "voice.final_score" if state.finished else "voice.unfinished"
        tell(self._phrasebook.words.say(title, scores=", ".join(f"{n} {p}" for n, p in scores)))
