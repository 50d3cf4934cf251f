"""Turns orders into the players' movements, as quickly as real hands could follow them."""

import math
from dataclasses import replace

from slap_protocol import ticks
from slaptarget.virtual.orders import (
    Back,
    Join,
    Lift,
    Movement,
    Press,
    Rest,
    Straddle,
    Tap,
    ToCentre,
)
from slaptarget.virtual.players import SLEEVE_PF, Players
from slaptarget.virtual.touches import LEAD_US

_SHORTEST_STAY_US = 60_000  # a key can go down and up faster than a hand can


class Movements:
    """An order that asks for what is already so does nothing."""

    def __init__(self, players: Players) -> None:
        self._players = players
        self._on_pads: set[int] = set()
        self._on_centre: set[int] = set()
        self._free_us = [0] * len(players.gains)

    def obey(self, order: Movement, now_us: int) -> None:
        players = self._players
        lead_us = LEAD_US + (order.flight_us if isinstance(order, ToCentre) else 0)
        lead_us += LEAD_US * isinstance(order, Rest)  # it comes more slowly
        # Whatever the lap: the host counts them afresh when the firmware restarts.
        at_us = now_us + (lead_us if order.at_us is None else ticks.diff(order.at_us, now_us))
        match order:
            case Press(pads) | Rest(pads):
                land = players.press if isinstance(order, Press) else players.rest
                for pad in sorted(set(pads) - self._on_pads):
                    land(pad, self._move(pad, at_us))
                self._on_pads.update(pads)
            case Straddle(pads) if self._on_pads.isdisjoint(pads):
                players.straddle(pads, max([self._move(pad, at_us) for pad in pads]))
                self._on_pads.update(pads)
            case Lift(pads):
                for pad in sorted(set(pads) & self._on_pads):
                    players.lift(pad, self._move(pad, at_us))
                self._on_pads.difference_update(pads)
            case Tap(pads, _, for_us, gap_us):
                at_us = max([at_us, *(self._free_us[pad] for pad in pads)])
                for place, pad in enumerate(pads):
                    self.obey(Press((pad,), at_us + place * gap_us), now_us)
                    self.obey(Lift((pad,), at_us + place * gap_us + for_us), now_us)
            case ToCentre(pad) if pad not in self._on_centre:
                self._to_centre(order, at_us)
            case Back(pads):
                for pad in sorted(set(pads) & self._on_centre):
                    self._bring_back(order, pad, at_us)
            case Join(seats, _, for_us):
                players.join(seats, at_us, math.inf if for_us is None else at_us + for_us)

    def _to_centre(self, order: ToCentre, at_us: int) -> None:
        pad, flight_us = order.pad, order.flight_us
        at_us = self._move(pad, self._move(pad, at_us - flight_us) + flight_us)
        hand = replace(self._players.draw_hand(), hover_mm=order.feint_mm)
        self._players.to_centre(
            pad, at_us, flight_us, hand, SLEEVE_PF if order.sleeve else math.inf
        )
        self._on_pads.discard(pad)
        self._on_centre.add(pad)

    def _bring_back(self, order: Back, pad: int, at_us: int) -> None:
        at_us = self._move(pad, at_us)
        self._players.leave_centre(pad, at_us)
        self._on_centre.remove(pad)
        if order.rest:
            self.obey(Rest((pad,), at_us + order.flight_us), at_us)

    def _move(self, pad: int, at_us: int) -> int:
        """When the pad's hand can make its next move."""
        at_us = max(at_us, self._free_us[pad])
        self._free_us[pad] = at_us + _SHORTEST_STAY_US
        return at_us
