"""One bot a game: the hands of the demo, the computer's players and a replay over the wire."""

from typing import Any

from slaptarget.bots.bot import Bot, Order
from slaptarget.bots.declic import DeclicBot
from slaptarget.bots.times_up import TimesUpBot
from slaptarget.games.events import Start, name_of
from slaptarget.table.referee import Referee

_BOTS: dict[str, type[Bot[Any]]] = {"declic": DeclicBot, "times_up": TimesUpBot}


def bot_for(setup: Start, order: Order, plays_everyone: bool = False) -> Bot[Any]:
    return _BOTS.get(name_of(setup), Bot)(order, setup.seed, plays_everyone)


class VirtualTable:
    """Gives the virtual target's hands to the bot of whichever game is on the table."""

    def __init__(self, order: Order) -> None:
        self.bot: Bot[Any] = Bot(order)
        self._order = order
        self._referee: Referee | None = None

    def follow(self, referee: Referee | None) -> None:
        """Call often."""
        if referee is not self._referee:
            self.bot.leave()
            self._referee = referee
            self.bot = bot_for(referee.match.setup, self._order) if referee else Bot(self._order)
        if referee and (device_us := referee.clock.device_us(referee.clock.t_us)) is not None:
            self.bot.follow(referee.match.state, device_us)
