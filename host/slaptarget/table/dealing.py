"""Turns the lobby's choices into the start of a game, with the deck that they call for."""

import copy
from typing import Any

from slaptarget import decks
from slaptarget.errors import UserError
from slaptarget.games.choices import Player, builtin_deck
from slaptarget.games.events import Start
from slaptarget.games.interface import Deal
from slaptarget.games.listing import GAMES, game_of
from slaptarget.games.refusals import Rejected
from slaptarget.games.removal import Removal
from slaptarget.messages import Phrase
from slaptarget.table.lobby import Lobby
from slaptarget.table.target_status import TargetStatus


class Dealer:
    def __init__(self, recent: decks.RecentCards) -> None:
        self.own_decks: dict[decks.Kind | None, decks.Deck] = {}
        self._recent = recent
        self._last_trial: tuple[Lobby, decks.Deck] | None = None
        self._trial_problem: Rejected | None = None

    def own_deck(self, lobby: Lobby) -> decks.Deck | None:
        return self.own_decks.get(GAMES[lobby.game].deck_kind)

    def use_builtin_deck(self, lobby: Lobby) -> None:
        self.own_decks.pop(GAMES[lobby.game].deck_kind, None)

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
        # They stay in the lobby after a first try, and a game would wait for them for ever.
        opponents = [player.name for player in lobby.players if player.simulated]
        if opponents and game.needs_seats:
            if not target.virtual:
                raise Rejected("opponents", Phrase("table.opponents_cannot_slap", names=opponents))
            if not lobby.digital:
                raise Rejected("opponents", Phrase("table.opponents_cannot_read", names=opponents))
        if missing := list(target.missing):
            raise Rejected("no_phone", Phrase("phones.missing", count=len(missing), names=missing))

    def deck_problem(self, lobby: Lobby) -> Rejected | None:
        """If the family's deck is too small for this table, or for the smallest that could play."""
        if not lobby.digital or (deck := self.own_deck(lobby)) is None:
            return None
        table = copy.deepcopy(lobby)
        fewest, most = GAMES[lobby.game].start_line.player_limits
        table.players = [Player(str(n)) for n in range(min(max(len(lobby.players), fewest), most))]
        table.suggest_teams()
        table.first = None
        if (table, deck) != self._last_trial:  # a large deck takes too long to deal for every view
            self._last_trial, self._trial_problem = (table, deck), None
            try:
                self.deal(table, first=0, seed=0)
            except Rejected as rejection:
                self._trial_problem = rejection
        return self._trial_problem

    def deal(self, lobby: Lobby, first: int, seed: int) -> Start | Removal:
        game, own_deck, deck = GAMES[lobby.game], self.own_deck(lobby), None
        if lobby.digital and game.deck_kind:
            deck = own_deck or builtin_deck(game.deck_kind, lobby.language)
        given = Deal(lobby, first, seed, deck, self._recent.texts(), bool(own_deck))
        try:
            return game.deal(given)
        except UserError as error:
            raise Rejected("deck_too_small", error.args[0]) from None

    def remember(self, state: Any) -> None:
        """The cards of this game that were played are dealt last next time."""
        if played := game_of(state.setup).cards_played(state):
            self._recent.add(played)


def check_seats(setup: Start, target_seats: int) -> None:
    """Raises `Rejected` if a saved game's players would not fit round this target."""
    needed = max(map(setup.target_seat, range(len(setup.players)))) + 1
    if game_of(setup).needs_seats and 0 < target_seats < needed:
        cause = Phrase("table.too_few_seats", needed=needed, seats=target_seats)
        raise Rejected("too_few_seats", cause)
