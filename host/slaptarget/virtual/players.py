"""The physical simulator: players round a disc in a living room. Movements in, a scene out.

It comes from physics and estimates. No real hand or room has been recorded.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from slaptarget.virtual import touches
from slaptarget.virtual.hand import COVER_MM, LIFT_MM_PER_US, Hand, plate_pf
from slaptarget.virtual.living_room import LivingRoom
from slaptarget.virtual.network import Network
from slaptarget.virtual.scene import STEP_US, Floats, Ints, Scene
from slaptarget.virtual.touches import IN_RANGE_US, Touch

FLIGHT_US = 175_000
"""An ordinary one, from a pad to the centre."""
SLEEVE_PF = 30.0
LAP_PF = 1000.0

_PART_US = 200_000
_PAD_CM2 = 72.0  # the kit's, 80 by 90 mm
_ELBOW_PF = 5.0  # to the next body
_BODY_TO_MAINS_PF = 2.0
_PAD_TO_MAINS_PF = 0.02
_PAD_TO_EARTH_PF = 0.05
_STATIC_PERIOD_US = (20e6, 60e6)
_FAR_MM = IN_RANGE_US * LIFT_MM_PER_US  # from here on, a hand is part of its body
_REST_M_S = (0.4, 0.8)
_REST_FOAM_MM = (1.0, 2.4)  # a palm that is not slapped down leaves air under it
_FIDGET_SHARE = 0.1
_FIDGET_PERIOD_US = (200e3, 600e3)


@dataclass(slots=True)
class _PadTouch(Touch):
    seat: int = 0
    fidget_period_us: float = math.inf


@dataclass(slots=True)
class _PileTouch(Touch):
    """`pad` is the one that the hand left."""

    left_us: int = 0
    film_pf: float = 0.0
    skin_pf: float = 0.0
    sleeve_pf: float = math.inf

    def busy_spans(self) -> Iterator[tuple[float, float]]:
        yield self.left_us, self.contact_us
        yield from Touch.busy_spans(self)


@dataclass(frozen=True, slots=True)
class _Join:
    seats: tuple[int, int]
    pf: float
    from_us: int
    until_us: float


class Players:
    """Seat s has pads 2s and 2s + 1. The same seed and movements always give the same scene."""

    def __init__(self, pad_count: int, seed: int, room: LivingRoom, centre: bool = False) -> None:
        self.room = room
        self.gains = [1.0] * pad_count
        """Multiplies what a pad feels of every hand. Below 1, it is a weak pad."""
        self.lags_us = [0] * pad_count
        """How late a pad feels its hands, as under loose foam."""
        self.static_v: dict[int, float] = {}
        """By seat, in place of the room's."""
        self._centre = centre
        self._seats = range((pad_count + 1) // 2)
        self._random = Random(f"players {seed}")
        self._idle_pf = np.array([self._random.uniform(*room.idle_pf) for _ in range(pad_count)])
        self._on_pads: list[_PadTouch] = []
        self._pile: list[_PileTouch] = []
        self._joins: list[_Join] = []
        self.change_seats()

    def change_seats(self) -> None:
        """Other people sit down."""
        uniform = self._random.uniform
        self._body_pf = [uniform(*self.room.body_pf) for _ in self._seats]
        self._static_waves = [(uniform(*_STATIC_PERIOD_US), uniform(0, 1)) for _ in self._seats]

    def draw_hand(self) -> Hand:
        hand = Hand.draw(self._random, self._random.choice(self.room.landings))
        return replace(hand, speed_m_s=self._random.uniform(*self.room.speeds_m_s))

    def press(self, pad: int, contact_us: int, hand: Hand | None = None) -> None:
        """A hand slaps the pad, and stays until it is lifted."""
        self._land(pad, contact_us, hand or self.draw_hand(), pad // 2)

    def rest(self, pad: int, contact_us: int, hand: Hand | None = None) -> None:
        """A hand is laid on the pad, and its pressure wanders until it is lifted."""
        uniform = self._random.uniform
        area_cm2 = (hand or self.draw_hand()).area_cm2
        laid = Hand(area_cm2, uniform(*_REST_M_S), foam_mm=uniform(*_REST_FOAM_MM))
        self._land(pad, contact_us, laid, pad // 2, uniform(*_FIDGET_PERIOD_US))

    def straddle(self, pads: tuple[int, int], contact_us: int) -> None:
        """One large hand slaps two pads at the same moment, half on each."""
        half = replace(self.draw_hand(), area_cm2=self._random.uniform(35, 50))
        for pad in pads:
            self._land(pad, contact_us, half, pads[0] // 2)

    def lift(self, pad: int, t_us: int) -> None:
        """Lifts whatever has landed on the pad by then."""
        touches.lift(self._on_pads, pad, t_us)

    def to_centre(
        self,
        pad: int,
        contact_us: int,
        flight_us: int = FLIGHT_US,
        hand: Hand | None = None,
        sleeve_pf: float = math.inf,
    ) -> None:
        """The pad's hand leaves it, and slaps the centre or the top of the pile.

        A hand with a `hover_mm` is a feint. Cloth passes `sleeve_pf` below and above the hand.
        """
        left_us, uniform = contact_us - flight_us, self._random.uniform
        self.lift(pad, left_us)
        hand = replace(hand or self.draw_hand(), bounce_us=0)  # the next hand pins it down
        landed_pf = uniform(*self.room.film_pf), uniform(*self.room.skin_pf)
        touch = _PileTouch(pad, hand, contact_us, math.inf, left_us, *landed_pf, sleeve_pf)
        self._pile.append(touch)
        self._pile.sort(key=lambda touch: touch.contact_us)

    def leave_centre(self, pad: int, t_us: int) -> None:
        touches.lift(self._pile, pad, t_us)

    def join(
        self, seats: tuple[int, int], from_us: int, until_us: float = math.inf, pf: float = LAP_PF
    ) -> None:
        """Two bodies touch: a child on a lap, or hands that meet in the air."""
        self._joins.append(_Join(seats, pf, from_us, until_us))

    def contacts_us(self, pad: int) -> list[int]:
        """Of the hands that are on the pad, near it or still to come."""
        return [touch.contact_us for touch in self._on_pads if touch.pad == pad]

    def busy_spans(self) -> list[tuple[float, float]]:
        moving = [*self._on_pads, *(self._pile if self._centre else ())]
        return [span for touch in moving for span in touch.busy_spans()]

    def forget(self, before_us: int) -> None:
        """No scene will be asked for before this time."""
        gone_us = before_us - IN_RANGE_US - max(self.lags_us)
        self._on_pads = [touch for touch in self._on_pads if touch.lift_us > gone_us]
        self._pile = [touch for touch in self._pile if touch.lift_us > gone_us]
        self._joins = [join for join in self._joins if join.until_us > gone_us]

    def scenes(self, from_us: int, until_us: int) -> Iterator[Scene]:
        """In parts, each of which starts with the last row of the one before."""
        for start_us in range(from_us, until_us, _PART_US):
            end_us = min(start_us + _PART_US, until_us)
            yield self.scene(np.arange(start_us, end_us + STEP_US, STEP_US))

    def scene(self, t_us: Ints) -> Scene:
        """A row's current is right only if the rows beside it are close."""
        room, time_us = self.room, t_us.astype(np.float64)
        network = Network(len(t_us), len(self._seats), len(self.gains), room.return_pf)
        mains_v = room.mains_v * np.sin(math.tau * room.mains_hz * time_us / 1e6)
        network.lift_ground(room.charger_share * mains_v)
        self._add_bodies(network, time_us, mains_v)
        self._add_hands_on_pads(network, time_us)
        self._add_pile(network, time_us)
        response = network.solve()
        charge_pc = response.stray_pc + _PAD_TO_MAINS_PF * mains_v[:, None]
        return Scene(
            t_us,
            self._idle_pf + response.pf,
            np.gradient(charge_pc, time_us, axis=0),
            response.centre_pf if self._centre else None,
            room.ripple_v * response.earth_pf if room.ripple_v else None,
        )

    def _land(
        self, pad: int, contact_us: int, hand: Hand, seat: int, fidget_period_us: float = math.inf
    ) -> None:
        hand = replace(hand, area_cm2=min(hand.area_cm2, _PAD_CM2), cover_mm=self.room.cover_mm)
        self._on_pads.append(_PadTouch(pad, hand, contact_us, math.inf, seat, fidget_period_us))

    def _add_bodies(self, network: Network, t_us: Floats, mains_v: Floats) -> None:
        for seat, body_pf in enumerate(self._body_pf):
            network.join(seat, network.earth, body_pf + _BODY_TO_MAINS_PF)
            network.join(seat, (seat + 1) % len(self._seats), _ELBOW_PF)
            network.to_ground(seat, self.room.ground_pf)
            period_us, phase = self._static_waves[seat]
            wandering_v = self.room.static_v * np.sin(math.tau * (t_us / period_us + phase))
            static_pc = body_pf * self.static_v.get(seat, wandering_v)
            network.charge(seat, static_pc + _BODY_TO_MAINS_PF * mains_v)
        for pad in range(len(self.gains)):
            network.to_pad(network.earth, pad, _PAD_TO_EARTH_PF)
        for join in self._joins:
            touching = (join.from_us <= t_us) & (t_us < join.until_us)
            network.join(*join.seats, np.where(touching, join.pf, 0))

    def _add_hands_on_pads(self, network: Network, t_us: Floats) -> None:
        pad_count = len(self.gains)
        for touch in self._on_pads:
            felt_us = t_us - self.lags_us[touch.pad]
            if touch.hand.height_mm(felt_us[-1] - touch.contact_us, 0.0) > _FAR_MM:
                continue
            pf = _near(touch.hand, touch.hand.pad_pf(*_since(touch, felt_us)))
            pf *= 1 + _FIDGET_SHARE * np.sin(math.tau * felt_us / touch.fidget_period_us)
            network.to_pad(touch.seat, touch.pad, self.gains[touch.pad] * pf)
            for pad in {(touch.pad - 1) % pad_count, (touch.pad + 1) % pad_count} - {touch.pad}:
                network.to_pad(touch.seat, pad, self.room.crosstalk_share * self.gains[pad] * pf)

    def _add_pile(self, network: Network, t_us: Floats) -> None:
        """Each hand comes down on the highest that is there before it, or else on the centre."""
        for place, touch in enumerate(self._pile):
            height_mm = touch.hand.height_mm(*_since(touch, t_us))
            air_pf = _near(touch.hand, plate_pf(touch.hand.area_cm2, COVER_MM + height_mm))
            near_pf = np.where(height_mm > 0, air_pf, touch.sleeve_pf).clip(max=touch.sleeve_pf)
            for lower in reversed(self._pile[:place]):
                if not lower.hand.hover_mm and touch.contact_us < lower.lift_us:
                    is_under = t_us < lower.lift_us
                    pf = near_pf.clip(max=min(touch.skin_pf, lower.sleeve_pf))
                    network.join(touch.pad // 2, lower.pad // 2, pf * is_under)
                    near_pf = np.where(is_under, 0, near_pf)
            if self._centre:
                network.to_centre(touch.pad // 2, near_pf.clip(max=touch.film_pf))


def _since(touch: Touch, t_us: Floats) -> tuple[Floats, Floats]:
    return t_us - touch.contact_us, np.maximum(t_us - touch.lift_us, 0)


def _near(hand: Hand, pf: Floats) -> Floats:
    """Less what the hand has from afar, so that it comes into range without a step."""
    return np.maximum(pf - plate_pf(hand.area_cm2, _FAR_MM), 0)
