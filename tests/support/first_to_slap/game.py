"""A third game, to prove that one needs no change to a shared file: three slaps win."""

from msgspec import Struct
from msgspec.structs import replace

from slaptarget.games.announcements import Announcement, GameOver
from slaptarget.games.events import Hit, Start
from slaptarget.games.gestures import Gestures
from slaptarget.games.interface import Game, Refused, leaders

POINTS_TO_WIN = 3
REST_US = 1_000_000


class FirstToSlapStart(Start, frozen=True, tag="first_to_slap"):
    target_seats: tuple[int, ...] = ()

    player_limits = (2, 8)

    def target_seat(self, seat):
        return self.target_seats[seat] if self.target_seats else seat


class State(Struct, frozen=True):
    setup: FirstToSlapStart
    points: tuple[int, ...]
    winners: tuple[int, ...] = ()
    rests_until_us: int | None = None

    turn = None

    @property
    def finished(self):
        return bool(self.winners)


class Scored(Announcement, frozen=True):
    seat: int

    is_verdict = True

    def phrase(self, book):
        return book.say("wins", self.seat)


class Rules:
    def start(self, setup):
        return State(setup, (0,) * len(setup.players)), []

    def deadline_us(self, state):
        return state.rests_until_us

    def reach_deadline(self, state):
        return replace(state, rests_until_us=None), []

    def apply(self, state, event):
        if not isinstance(event, Hit) or state.finished or state.rests_until_us:
            raise Refused("nobody may slap now")
        points = tuple(score + (seat == event.seat) for seat, score in enumerate(state.points))
        state = replace(state, points=points, rests_until_us=event.t_us + REST_US)
        state, said = self.end(state) if POINTS_TO_WIN in points else (state, [])
        return state, [Scored(event.seat), *said]

    def is_step(self, state, event):
        return True

    def whose_turn(self, state):
        return []

    def end(self, state):
        return replace(state, winners=leaders(state.points)), [GameOver(leaders(state.points))]

    def summary(self, state):
        return {"finished": state.finished, "winners": state.winners, "points": state.points}


class Slaps(Gestures):
    def press(self, pad, t_us, uncertainty_us):
        seats = self.state.setup.target_seats
        if pad // 2 not in seats:
            return []
        return [Hit(t_us, seats.index(pad // 2), "right", uncertainty_us)]


class View(Struct, tag="first_to_slap", tag_field="name"):
    phase: str
    players: tuple[str, ...]
    points: tuple[int, ...]
    winners: tuple[int, ...]


def view(state, t_us, last_said):
    phase = "finished" if state.finished else "slapping"
    return View(phase, state.setup.players, state.points, state.winners)


def deal(given):
    seats = tuple(player.seat for player in given.choices.players)
    return FirstToSlapStart(**given.common, target_seats=seats)


FIRST_TO_SLAP = Game(
    start_line=FirstToSlapStart, rules=Rules(), gestures=Slaps, view=view, deal=deal
)
