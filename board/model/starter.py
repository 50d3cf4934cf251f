"""The starter's mats, as a room of the simulator with the `touch` scanner. All are estimates."""

from dataclasses import replace

import numpy as np

from board.model.capacitance import EDGE_PF_A_MM, WIRE_PF_A_MM, hand_pf
from slaptarget.kit.disc import PAD_DEPTH_MM, PAD_WIDTH_MM
from slaptarget.kit.template.mat import CARD_MM, WIRE_MM
from slaptarget.virtual.circuits import Touch
from slaptarget.virtual.hand import Hand
from slaptarget.virtual.living_room import LIVING_ROOMS, LivingRoom
from slaptarget.virtual.players import Players

_CARD_PERMITTIVITY = 2.5
_CORRUGATED_PERMITTIVITY = 1.3
_PAGE_MM = 0.05  # as air
_BETWEEN_LAYERS_MM = 0.3  # of air, where card and page are taped only at the edge
_PIN_PF = 10  # what the firmware takes a bare touch pin to be
_WRIST_CM2 = 20  # a child's, with the heel of the hand
_UNDER_WRIST_MM = 1  # of air
_FOREARM_PF = 2  # over the ground, without touching the mat
_CHILD_PF = 60

# The air that each cover is worth. The card may be a fifth thinner or thicker than it should be.
THINNEST = _PAGE_MM + 0.8 * CARD_MM / _CARD_PERMITTIVITY
THICKEST = _PAGE_MM + 1.2 * CARD_MM / _CARD_PERMITTIVITY + _BETWEEN_LAYERS_MM
COVERS = {
    "The page alone": _PAGE_MM,
    f"**{0.8 * CARD_MM:g} mm of card**": THINNEST,
    f"**{1.2 * CARD_MM:g} mm of card, in loose layers**": THICKEST,
    "2 mm of card, in loose layers": _PAGE_MM + 2 / _CARD_PERMITTIVITY + _BETWEEN_LAYERS_MM,
    "3 mm of corrugated card": _PAGE_MM + 3 / _CORRUGATED_PERMITTIVITY,
}
# The pin, the wire, and the two edges beside the ground. The table may add 5 pF more.
IDLE_PF = _PIN_PF + WIRE_MM * WIRE_PF_A_MM + (PAD_WIDTH_MM + PAD_DEPTH_MM) * EDGE_PF_A_MM

CHILD = Hand(area_cm2=35, foam_mm=1.2)  # keeps 0.6 mm of air under the palm
ADULT = Hand(area_cm2=100, foam_mm=0)  # pressed quite flat


def room(name: str, cover_mm: float, wrist_down: bool = True) -> LivingRoom:
    wrist_pf = hand_pf(_WRIST_CM2, cover_mm + _UNDER_WRIST_MM) if wrist_down else 0
    return replace(
        LIVING_ROOMS[name],
        cover_mm=cover_mm,
        ground_pf=_FOREARM_PF + wrist_pf,
        idle_pf=(IDLE_PF, IDLE_PF + 5),
    )


def children_in(room: LivingRoom) -> LivingRoom:
    return replace(room, body_pf=(_CHILD_PF, _CHILD_PF))


def added_counts(room: LivingRoom, hand: Hand) -> tuple[int, int]:
    """The least and the most that a lone resting hand adds, over five cycles of the mains."""
    players, circuit = Players(8, 0, room), Touch(8)
    players.press(0, 0, hand)

    def counts(from_us: int) -> list[int]:
        scene = players.scene(np.arange(from_us, from_us + 102_000, 100))
        starts_us = np.arange(from_us, from_us + 100_000, 1000)
        return sorted(map(int, circuit.measure(scene.at, starts_us).counts[:, 0]))

    idle, (least, *_, most) = counts(-500_000)[50], counts(100_000)
    return least - idle, most - idle
