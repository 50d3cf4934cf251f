"""A step before a game: each player in turn secretly strikes out some of the words dealt."""

from msgspec.structs import replace

from slaptarget.errors import Rejected
from slaptarget.games.events import Start
from slaptarget.messages import Phrase


class Removal:
    def __init__(self, setup: Start, words: tuple[str, ...], count: int) -> None:
        players = len(setup.players)
        self.setup = setup
        self.count = count
        self.seat = 0
        self._dealt = [words[seat::players] for seat in range(players)]
        self._hands = list(self._dealt)

    @property
    def hand(self) -> tuple[str, ...]:
        return self._hands[self.seat]

    @property
    def done(self) -> bool:
        return self.seat == len(self._hands)

    def remove(self, positions: frozenset[int]) -> None:
        if len(positions) != self.count or not positions <= set(range(len(self.hand))):
            raise Rejected("wrong_removal", Phrase("table.wrong_removal", count=self.count))
        self._hands[self.seat] = tuple(w for i, w in enumerate(self.hand) if i not in positions)
        self.seat += 1

    def go_back(self) -> None:
        self.seat -= 1
        self._hands[self.seat] = self._dealt[self.seat]

    def start(self) -> Start:
        """Players who have not had their go lose the extra cards unseen."""
        words = [
            word
            for seat, hand in enumerate(self._hands)
            for word in (hand if seat < self.seat else hand[: -self.count])
        ]
        return replace(self.setup, words=tuple(words))
