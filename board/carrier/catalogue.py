"""The parts that the carrier is made of: makers' numbers, KiCad footprints, and their pads."""

from dataclasses import dataclass

from board.kits import ohms
from slaptarget.kit.boards import S3

XY = tuple[float, float]  # millimetres, y downwards

PIN_PITCH_MM = 2.54
POLE_PITCH_MM = 5.08


@dataclass(frozen=True)
class Component:
    letter: str
    value: str
    maker: str
    number: str
    footprint: str  # library:name
    pads: tuple[XY, ...]  # pad 1 first, as in the footprint
    through_hole: bool = False


def _pair(apart_mm: float) -> tuple[XY, ...]:
    return (-apart_mm / 2, 0), (apart_mm / 2, 0)


def _poles(count: int) -> tuple[XY, ...]:
    return tuple((pole * POLE_PITCH_MM, 0) for pole in range(count))


def _pins(count: int) -> tuple[XY, ...]:
    return tuple((0, pin * PIN_PITCH_MM) for pin in range(count))


# A value that the firmware changes has no entry, and stops the build until someone finds its part.
_RESISTORS = {
    220_000: ("RC0805FR-07220KL", "0805"),
    330: ("RC0805FR-07330RL", "0805"),
    # Larger, since a spark lands across these.
    10_000: ("RC1206FR-0710KL", "1206"),
    3300: ("RC1206FR-073K3L", "1206"),
}
_RESISTOR_SIZES = {"0805": ("R_0805_2012Metric", 1.825), "1206": ("R_1206_3216Metric", 2.925)}


def resistor(value: int) -> Component:
    number, size = _RESISTORS[value]
    footprint, apart_mm = _RESISTOR_SIZES[size]
    name = ohms(value).replace(" ", "").replace("kΩ", "k").replace("Ω", "R")
    return Component("R", name, "Yageo", number, f"Resistor_SMD:{footprint}", _pair(apart_mm))


# About 3 pF. The commoner PESD5V0S1BA adds 35 pF, as much as a whole pad.
SPARK_DIODE = Component(
    "D",
    "ESD 5V 3pF bidirectional",
    "Nexperia",
    "PESD5V0U1BA,115",
    "Diode_SMD:D_SOD-323",
    _pair(2.1),
)
FUSE = Component(
    "F", "0.5A resettable", "Bourns", "MF-NSMF050-2", "Fuse:Fuse_1206_3216Metric", _pair(2.8)
)
CAPACITOR = Component(
    "C", "100nF", "Samsung", "CL21B104KBCNNNC", "Capacitor_SMD:C_0805_2012Metric", _pair(1.9)
)
# Pads: enable (low), input, ground, output, supply.
BUFFER = Component(
    "U",
    "74AHCT1G125",
    "Texas Instruments",
    "SN74AHCT1G125DBVR",
    "Package_TO_SOT_SMD:SOT-23-5",
    ((-1.1375, -0.95), (-1.1375, 0), (-1.1375, 0.95), (1.1375, 0.95), (1.1375, -0.95)),
)
SOCKET = Component(
    "J",
    "Socket 1x22 2.54mm",
    "Sullins",
    "PPTC221LFBN-RC",
    "Connector_PinSocket_2.54mm:PinSocket_1x22_P2.54mm_Vertical",
    _pins(len(S3.left_header)),
    through_hole=True,
)
JUMPER = Component(
    "JP",
    "Header 1x2 2.54mm",
    "Sullins",
    "PREC002SAAN-RC",
    "Connector_PinHeader_2.54mm:PinHeader_1x02_P2.54mm_Vertical",
    _pins(2),
    through_hole=True,
)
# Wires enter these two from the footprint's +y side.
TERMINAL = Component(
    "J",
    "Screw terminal 2-way 5.08mm",
    "Phoenix Contact",
    "1715721",
    "TerminalBlock_Phoenix:TerminalBlock_Phoenix_MKDS-1,5-2-5.08_1x02_P5.08mm_Horizontal",
    _poles(2),
    through_hole=True,
)
LIGHTS_SOCKET = Component(
    "J",
    "Pluggable header 3-way 5.08mm",
    "Phoenix Contact",
    "1757255",
    "Connector_Phoenix_MSTB:PhoenixContact_MSTBA_2,5_3-G-5,08_1x03_P5.08mm_Horizontal",
    _poles(3),
    through_hole=True,
)
MOUNTING_HOLE = Component("H", "M3", "", "", "MountingHole:MountingHole_3.2mm_M3", ())
