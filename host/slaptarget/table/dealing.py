"""Turns the lobby's choices into the start of a game, with the cards that they call for."""

from random import Random
from typing import Any, get_args

from slaptarget import decks
from slaptarget.errors import Rejected
from slaptarget.games.events import Start
from slaptarget.games.interface import NO_CARDS, Deal
from slaptarget.games.listing import GAMES, game_of
from slaptarget.games.removal import Removal
from slaptarget.messages import Phrase
from slaptarget.table.lobby import Lobby
from slaptarget.table.target_status import TargetStatus


class Dealer:
    def __init__(self, recent: decks.RecentCards) -> None:
        self.family = {kind: decks.FamilyCards(kind) for kind in get_args(decks.Kind)}
        self.is_loading = False  # the files that were kept, at start-up
        self._recent = recent

    def cards_for(self, lobby: Lobby) -> decks.FamilyCards | None:
        return self.family.get(GAMES[lobby.game].deck_kind)

    def require_loaded(self) -> None:
        if self.is_loading:
            raise Rejected("cards_loading", Phrase("deck.loading"))

    def check(self, lobby: Lobby, target: TargetStatus) -> None:
        """Raises `Rejected` if this table cannot start."""
        game, players = GAMES[lobby.game], len(lobby.players)
        fewest, most = game.start_line.player_limits
        if players < fewest:
            raise Rejected("too_few_players", Phrase("table.too_few_players", fewest=fewest))
        if players > most:
            raise Rejected("too_many_players", Phrase("table.too_many_players", most=most))
        if game.needs_seats and not target.seats:
            raise Rejected("no_target", Phrase("table.no_target"))
        if game.needs_seats and players > target.seats:
            raise Rejected(
                "too_few_seats", Phrase("table.too_few_seats", needed=players, seats=target.seats)
            )
        game.check(lobby)
        if lobby.digital:
            self.require_loaded()
        # They stay in the lobby after a first try, and a game would wait for them for ever.
        opponents = [player.name for player in lobby.players if player.simulated]
        if opponents:
            if game.welcome_opponents is None:
                raise Rejected("opponents", Phrase("table.opponents_cannot_play", names=opponents))
            if not target.virtual:
                raise Rejected("opponents", Phrase("table.opponents_cannot_slap", names=opponents))
            if not lobby.digital:
                raise Rejected("opponents", Phrase("table.opponents_cannot_read", names=opponents))
        if missing := list(target.missing):
            raise Rejected("no_phone", Phrase("phones.missing", count=len(missing), names=missing))

    def deck_problem(self, lobby: Lobby) -> Rejected | None:
        """If "only ours" are too few for this table, or for the smallest that could play."""
        if not (lobby.digital and lobby.only_ours and (ours := self.cards_for(lobby))):
            return None
        game = GAMES[lobby.game]
        fewest, most = game.start_line.player_limits
        count = game.items_needed(lobby.options, min(max(len(lobby.players), fewest), most))
        enough = ours.written[:count] + ours.loaded[:count]  # all would hold up every view
        try:
            decks.Stock(ours.kind, enough).draw(count, Random())
        except Rejected as rejection:
            return rejection
        return None

    def deal(self, lobby: Lobby, first: int, seed: int, is_seated: bool = True) -> Start | Removal:
        game, ours = GAMES[lobby.game], self.cards_for(lobby)
        stock = NO_CARDS
        if ours is not None:
            builtin = decks.builtin_items(ours.kind, lobby.language, lobby.youngest_age)
            builtin = () if lobby.only_ours and ours else builtin
            stock = decks.Stock(ours.kind, builtin, ours.written, ours.loaded, self._recent.texts)
        names = ours.file_names if ours and lobby.digital else ""
        return game.deal(Deal(lobby, first, seed, stock, names or None, is_seated))

    def remember(self, state: Any) -> None:
        """Call as a game goes on: what has been heard is dealt last from then on."""
        self._recent.add(game_of(state.setup).cards_played(state))


def check_seats(setup: Start, target_seats: int) -> None:
    """Raises `Rejected` if a saved game's players would not fit round this target."""
    needed = max(map(setup.target_seat, range(len(setup.players)))) + 1
    if game_of(setup).needs_seats and 0 < target_seats < needed:
        cause = Phrase("table.too_few_seats", needed=needed, seats=target_seats)
        raise Rejected("too_few_seats", cause)
