"""A page's keys and the computer's players, on a perfect target."""

from msgspec.structs import replace

from slaptarget.bots import VirtualTable
from slaptarget.bots.dry_run import DryRun
from slaptarget.games.declic.questions import open_question
from slaptarget.virtual.living_room import LIVING_ROOMS
from slaptarget.virtual.movements import Movements
from slaptarget.virtual.orders import Tap
from slaptarget.virtual.players import Players
from tests.support import events
from tests.support.games import MS, SECOND, cards, declic


class Keyboard(DryRun):
    def __init__(self, setup, has_centre=True):
        super().__init__(setup, has_centre)
        self.virtual = VirtualTable(self._obey)
        self.wait(3 * SECOND)

    def _obey(self, movement):
        self.order(replace(movement, at_us=movement.at_us or self.now_us + 200 * MS))

    def wait(self, for_us):
        for _ in range(for_us // (100 * MS)):
            self.virtual.follow(self.referee)
            self.run_until(self.now_us + 100 * MS)

    def key(self, pad, for_us=100 * MS, then_us=SECOND):
        self.virtual.bot.press_keys((pad,), down=True)
        self.wait(for_us)
        self.virtual.bot.press_keys((pad,), down=False)
        self.wait(then_us)

    def play(self, *slaps):
        self.key(1, for_us=2 * SECOND, then_us=500 * MS)
        for pad in slaps:
            self.key(pad, then_us=100 * MS)
        self.wait(4 * SECOND)

    @property
    def verdict(self):
        last = self.match.state.last
        return last and (last.winner, last.payer)


def test_in_a_pile_the_hands_rest_and_a_key_sends_one_to_the_centre():
    table = Keyboard(declic(3, style="pile"))
    assert table.referee.gestures.hands_up == ()
    table.play(3, 4)
    table.key(1)
    assert (table.verdict, table.referee.gestures.hands_up) == ((1, 2), ())


def test_a_stray_key_before_the_reading_does_not_cost_its_slap():
    table = Keyboard(declic(3, style="pile"))
    table.key(3, then_us=0)
    table.play(3, 5)
    table.key(1)
    assert table.verdict == (1, None)


def test_after_an_undo_the_readers_keys_give_the_truth():
    table = Keyboard(declic(3, style="pile"))
    table.play(3, 4)
    table.key(1)
    table.submit(events.Undo(0))
    table.wait(SECOND)
    table.key(0)
    assert table.verdict == (2, 1)


def test_a_robots_sentence_is_read_for_it_and_a_key_answers_the_question():
    robots = {"read_for": (0, 2), "simulated_seats": (0, 2)}
    table = Keyboard(declic(3, style="pile", cards=cards(True), **robots), has_centre=False)
    table.wait(4 * SECOND)
    table.submit(events.Open(0))
    table.key(3, then_us=10 * SECOND)
    assert open_question(table.match.state).winner == 1
    table.key(3)
    assert table.verdict[0] == 1


def test_an_opponent_answers_each_sentence_once_and_takes_its_time():
    table = Keyboard(declic(3, cards=cards(True), read_for=(0,), simulated_seats=(0, 2)))
    table.wait(4 * SECOND)
    table.submit(events.Open(0))
    open_us = table.now_us
    table.wait(6 * SECOND)
    [hit] = [line for line in table.journal if isinstance(line, events.Hit)]
    assert (hit.seat, hit.t_us - open_us >= 900 * MS) == (2, True)


def test_an_order_keeps_its_delay_when_the_host_has_lost_count_of_the_clocks_laps():
    players, now_us = Players(4, 0, LIVING_ROOMS["earthed"]), 2**30 + 5 * SECOND
    Movements(players).obey(Tap((1,), 7 * SECOND), now_us)
    assert players.contacts_us(1) == [now_us + 2 * SECOND]
