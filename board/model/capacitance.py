"""Estimates of a pad's capacitance, from the disc's dimensions. None has been measured."""

from board.kits import TOP_FOAM_MM
from slaptarget.kit.disc import PAD_DEPTH_MM, PAD_WIDTH_MM, RING_WIDTH_MM, Disc

PAD_CM2 = PAD_WIDTH_MM * PAD_DEPTH_MM / 100
BOARD_PF = 11.0  # 2 for the pin, 3 for the board's track, 6 for a jumper and breadboard rows
BETWEEN_PADS_PF = 3.0  # mostly between their wires

_FOREARMS_PF = 5.0  # to the ground sheet, with no wrist on the ring
_HEEL_MM = 70
_AIR_PF_A_MM = 0.008854
_FOAM_PERMITTIVITY = 1.3
EDGE_PF_A_MM = 0.015  # from a pad to the ground beside it
WIRE_PF_A_MM = 0.015  # a thin wire, centimetres from the sheet and from other wires


def idle_parts_pf(disc: Disc, foam_mm: float = TOP_FOAM_MM) -> dict[str, float]:
    # The field to the sheet spreads a foam's thickness beyond each edge of the pad.
    sheet_mm2 = (PAD_WIDTH_MM + 2 * foam_mm) * (PAD_DEPTH_MM + 2 * foam_mm)
    return {
        "Pin, board, jumper and breadboard": BOARD_PF,
        f"{disc.wire_mm // 10} cm of wire": disc.wire_mm * WIRE_PF_A_MM,
        "Pad to the ground sheet": _AIR_PF_A_MM * _FOAM_PERMITTIVITY * sheet_mm2 / foam_mm,
        "Pad to two strips and the ring": (2 * PAD_DEPTH_MM + PAD_WIDTH_MM) * EDGE_PF_A_MM,
    }


def idle_pf(disc: Disc, foam_mm: float = TOP_FOAM_MM) -> float:
    return sum(idle_parts_pf(disc, foam_mm).values())


def ground_pf(wrists: int) -> float:
    """From a body to the disc's ground, with this many wrists on the ring."""
    return _FOREARMS_PF + wrists * hand_pf(_HEEL_MM * RING_WIDTH_MM / 100, air_mm=1.75)


def hand_pf(area_cm2: float, air_mm: float) -> float:
    """A flat hand over a cover that is worth `air_mm` of air."""
    return _AIR_PF_A_MM * 100 * min(area_cm2, PAD_CM2) / air_mm
