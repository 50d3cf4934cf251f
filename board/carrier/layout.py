"""The carrier's circuit, placed and routed from the firmware's pins and values.

x is 0 midway between the sockets, and y is 0 at their first pins. Every pole has a *row*, half a
pitch off the sockets' pins so that its track can pass between two of them. A signal runs from its
pin inwards on the front, along a *lane* of its own on the back, then out along its row in front.
No two rows share a height, so no two signals meet, whichever pins they use.
"""

from typing import NamedTuple

from board.carrier import catalogue
from board.carrier.catalogue import PIN_PITCH_MM, XY, Component, resistor
from board.carrier.design import GROUND, TRACK_MM, Design, Label, Via
from board.kits import LIGHTS_OHMS, PIEZO_OHMS
from slap_firmware import pins
from slap_firmware.scanners.balanced_counts import CENTRE_OHMS, RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import S3
from slaptarget.text import meter_name

LEFT, RIGHT = -1, 1
SOCKET_X = 4.5 * PIN_PITCH_MM

_LANE_PITCH_MM = 0.9
_POWER_MM = 0.4  # the widest that passes between two pins
# From the middle outwards, along a row.
_BUS_X, _RAIL_X, _SERIES_X, _DIODE_X, _LABEL_X = 15.3, 17, 21.5, 26, 30.6
_PLUG_X, _TERMINAL_X = 35.6, 41


class Row(NamedTuple):
    side: int
    number: int

    def at(self, outwards_mm: float, down_mm: float = 0) -> XY:
        return self.side * outwards_mm, (self.number + 0.5) * PIN_PITCH_MM + down_mm


# A two-pole terminal takes five rows. The left side uses the first and third, and the right the
# second and fourth. Seats follow the order in which their wires arrive under an upturned disc.
_GROUNDS = Row(LEFT, -10)
_SEATS = [*(Row(RIGHT, n) for n in (6, 1, -4, -9)), *(Row(LEFT, n) for n in (-5, 0, 5, 10))]
_PIEZO = Row(LEFT, 15)
_CENTRE = Row(RIGHT, 11)
_LIGHTS = Row(RIGHT, 16)
_RAIL_ROW = 4


def carrier() -> Design:
    return _Carrier().design


def pin_net(pin: int | str) -> str:
    return f"GPIO{pin}" if isinstance(pin, int) else pin


class _Carrier:
    def __init__(self) -> None:
        self.design = Design(top_left=(-46, -34), bottom_right=(46, 64))
        self._ends: dict[int | str, list[XY]] = {}  # where each pin's signal must go
        self._add_seats()
        self._add_terminal(catalogue.TERMINAL, _GROUNDS, {"SHEET": GROUND, "RING": GROUND})
        self._add_centre()
        self._add_piezo()
        self._add_lights()
        self._add_sockets()
        self._route_lanes()
        self._add_holes_and_names()

    def _add_seats(self) -> None:
        rail = pin_net(pins.S3_RAIL)
        rail_pads: dict[int, list[XY]] = {LEFT: [], RIGHT: []}
        for seat, first in enumerate(_SEATS):
            pads = [2 * seat, 2 * seat + 1][:: first.side]
            nets = {meter_name(pad): f"PAD_{meter_name(pad)}" for pad in pads}
            poles = self._add_terminal(catalogue.TERMINAL, first, nets)
            for pad, net, (row, pole) in zip(pads, nets.values(), poles, strict=True):
                gpio = S3.gpios[pad]
                _, top = self._stand(resistor(RAIL_OHMS), row.at(_RAIL_X), pin_net(gpio), rail)
                rail_pads[row.side].append(top)
                self._add_series(row, gpio, SERIES_OHMS, net, pole)
        for side, tops in rail_pads.items():
            tops.sort()
            vias = [self.design.drop(rail, top, side * (_BUS_X - _RAIL_X)) for top in tops]
            self.design.track(rail, *vias, side="back")
            end = Row(side, _RAIL_ROW).at(_RAIL_X)
            self.design.track(rail, end, next(top for top in tops if top[1] > end[1]))
            self._ends.setdefault(pins.S3_RAIL, []).append(end)

    def _add_centre(self) -> None:
        """The firmware finds a centre by the divider's path to ground, so a jumper makes it."""
        nets = {"GND": GROUND, "CENTRE": "CENTRE"}
        _, (row, pole) = self._add_terminal(catalogue.TERMINAL, _CENTRE, nets)
        self._add_series(row, pins.S3_CENTRE, CENTRE_OHMS, "CENTRE", pole)
        x, y = self._add_shunt(row, CENTRE_OHMS, "CENTRE", "CENTRE_LOW")
        pin, _ = self.design.place(catalogue.JUMPER, (x - 4, y), 270, "CENTRE_LOW", GROUND)
        self.design.track("CENTRE_LOW", (x, y), pin)
        self.design.labels.append(Label("CENTRE FITTED", (x - 5, y - 2.7), 1))

    def _add_piezo(self) -> None:
        nets = {"PIEZO": "PIEZO", "GND": GROUND}
        (row, pole), _ = self._add_terminal(catalogue.TERMINAL, _PIEZO, nets)
        self._add_series(row, pins.S3_REFERENCE, SERIES_OHMS, "PIEZO", pole)
        self.design.drop(GROUND, self._add_shunt(row, PIEZO_OHMS, "PIEZO", GROUND), row.side * 1.5)

    def _add_lights(self) -> None:
        """A WS2812 on 5 V may not take 3.3 V for high, so a buffer lifts the data."""
        design, data = self.design, pin_net(pins.S3_LIGHTS)
        nets = {"5V": "LIGHTS_5V", "DIN": "LIGHTS_DIN", "GND": GROUND}
        (power, supply), (row, pole), _ = self._add_terminal(catalogue.LIGHTS_SOCKET, _LIGHTS, nets)
        usb, fused = design.place(catalogue.FUSE, power.at(26), 0, "5V", "LIGHTS_5V")
        self._ends["5V"] = [usb]
        design.track("LIGHTS_5V", fused, supply, width_mm=2 * _POWER_MM)
        self._hang(catalogue.CAPACITOR, power.at(22.5), "5V")

        self._hang(resistor(RAIL_OHMS), row.at(15.3), data)  # keeps the strip dark during a boot
        self._ends[pins.S3_LIGHTS] = [row.at(15.3)]
        enable, into, ground, out, vcc = design.place(
            catalogue.BUFFER, row.at(19.3, -0.95), 0, GROUND, data, GROUND, "LIFTED", "5V"
        )
        design.track(data, row.at(15.3), row.at(16.25, -0.95), into)
        # Before the fuse, whose drop could take the buffer under its 4.5 V.
        design.track("5V", vcc, (vcc[0], usb[1]), width_mm=_POWER_MM)
        design.labels.append(Label("U1", row.at(19.3, 2.9), 1.2))
        design.track(GROUND, enable, row.at(19.3, -1.9), row.at(19.3))
        design.track(GROUND, ground, row.at(19.3), row.at(19.3, 1.2))
        design.vias.append(Via(GROUND, row.at(19.3, 1.2)))
        near, far = design.place(resistor(LIGHTS_OHMS), row.at(23.2), 0, "LIFTED", "LIGHTS_DIN")
        design.track("LIFTED", out, near)
        self._add_diode(row, "LIGHTS_DIN", far, pole)

    def _add_terminal(
        self, component: Component, first: Row, nets: dict[str, str]
    ) -> list[tuple[Row, XY]]:
        """`nets` gives each pole's label and net from the top down, and so does the result."""
        rows = [Row(first.side, first.number + 2 * pole) for pole in range(len(nets))]
        x = _TERMINAL_X if component is catalogue.TERMINAL else _PLUG_X
        # Wires enter from the edge, which puts pole 1 on top on the left, and below on the right.
        order = -first.side
        at = rows[::order][0].at(x)
        poles = self.design.place(component, at, 90 * first.side % 360, *[*nets.values()][::order])
        for row, name in zip(rows, nets, strict=True):
            self.design.labels.append(Label(name, row.at(_LABEL_X), 2 if len(name) < 3 else 1.3))
        return list(zip(rows, poles[::order], strict=True))

    def _add_series(self, row: Row, gpio: int, ohms: int, net: str, pole: XY) -> None:
        degrees = 0 if row.side == RIGHT else 180
        near, far = self.design.place(
            resistor(ohms), row.at(_SERIES_X), degrees, pin_net(gpio), net
        )
        self._ends[gpio] = [near]
        self._add_diode(row, net, far, pole)

    def _add_diode(self, row: Row, net: str, start: XY, pole: XY) -> None:
        """On the terminal's side of the resistor, where a spark meets it first."""
        self._hang(catalogue.SPARK_DIODE, row.at(_DIODE_X), net)
        self.design.track(net, start, row.at(_DIODE_X), pole, width_mm=_POWER_MM)

    def _add_shunt(self, row: Row, ohms: int, net: str, far_net: str) -> XY:
        near, far = self._stand(resistor(ohms), row.at(_DIODE_X, -1.9), net, far_net)
        self.design.track(net, row.at(_DIODE_X), near)
        return far

    def _stand(self, component: Component, on: XY, net: str, top_net: str) -> list[XY]:
        """Upright, with pad 1 at `on` and pad 2 above it."""
        return self.design.place(component, (on[0], on[1] + component.pads[0][0]), 90, net, top_net)

    def _hang(self, component: Component, on: XY, net: str) -> None:
        """Upright, with pad 1 at `on` and pad 2 below it, grounded."""
        at = (on[0], on[1] - component.pads[0][0])
        _, low = self.design.place(component, at, 270, net, GROUND)
        self.design.drop(GROUND, low, 1.4 if on[0] > 0 else -1.4)

    def _add_sockets(self) -> None:
        nets = {str(pin): pin_net(pin) for pin in self._ends} | {"G": GROUND}
        for side, header in ((LEFT, S3.left_header), (RIGHT, S3.right_header)):
            self.design.place(catalogue.SOCKET, (side * SOCKET_X, 0), 0, *map(nets.get, header))

    def _route_lanes(self) -> None:
        """The left socket's lanes are on the left, so that facing pins' tracks stop short."""
        places = {pin: S3.position(pin) for pin in self._ends}
        in_order = sorted(places, key=lambda pin: (not places[pin][0], places[pin][1]))
        for lane, pin in enumerate(in_order):
            net, (is_left, index) = pin_net(pin), places[pin]
            width_mm = _POWER_MM if pin == "5V" else TRACK_MM
            x = (lane - (len(in_order) - 1) / 2) * _LANE_PITCH_MM
            start = (-SOCKET_X if is_left else SOCKET_X, index * PIN_PITCH_MM)
            down, up = (x, start[1]), (x, self._ends[pin][0][1])
            self.design.track(net, start, down, width_mm=width_mm)
            self.design.track(net, down, up, side="back", width_mm=width_mm)
            self.design.vias += [Via(net, down), Via(net, up)]
            for end in self._ends[pin]:
                self.design.track(net, up, end, width_mm=width_mm)

    def _add_holes_and_names(self) -> None:
        for x in (-30, 30):
            for y in (-30, 60):
                self.design.place(catalogue.MOUNTING_HOLE, (x, y), 0)
        self.design.vias += [Via(GROUND, (x, y)) for x in (-20, 0, 20) for y in (-27, 57)]
        self.design.labels += [
            Label("slaptarget carrier 1", (0, -30), 2.5),
            Label("AERIAL", (0, -4), 2),
            Label("3V3", (-7.5, 0), 1.2),
            Label("ESP32-S3", (0, 24), 2),
            Label("DevKitC-1", (0, 28), 2),
            Label("USB", (0, 60), 2),
            Label("LIGHTS", (40, 58.5), 1.3),
        ]
