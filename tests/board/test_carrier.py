"""Reads the committed KiCad board without KiCad, and traces it against the firmware.

`make check-carrier` shows that its copper joins what its nets say, and nothing else.
"""

import csv
import math
import re
from itertools import pairwise
from typing import NamedTuple

import pytest

from board.carrier.layout import carrier
from board.outputs import FOLDER
from slap_firmware import pins
from slap_firmware.scanners.balanced_counts import CENTRE_OHMS, RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import S3
from slaptarget.text import meter_name

TEXT = (FOLDER / "carrier/kicad/carrier.kicad_pcb").read_text(encoding="utf-8")
ORDER = FOLDER / "carrier/order"
XY = r"(-?[\d.]+) (-?[\d.]+)"
LEFT, TOP, RIGHT, BOTTOM = map(
    float, re.search(rf"gr_rect \(start {XY}\) \(end {XY}", TEXT).groups()
)
STALE = "run `make carrier`"


class Part(NamedTuple):
    reference: str
    value: str
    footprint: str
    degrees: int
    pads: list
    nets: list


def read_part(text):
    x, y, degrees = (float(n or 0) for n in re.search(rf"\(at {XY} ?(-?\d+)?", text).groups())
    turn = complex(math.cos(math.radians(degrees)), -math.sin(math.radians(degrees)))
    pads, nets = [], []
    for pad in sorted(
        re.findall(r'\(pad "(\d+)"(.*?)\(tstamp', text, re.S), key=lambda p: int(p[0])
    ):
        at = complex(x, y) + turn * complex(*map(float, re.search(rf"\(at {XY}", pad[1]).groups()))
        pads.append((round(at.real, 4), round(at.imag, 4)))
        nets.append(net[1] if (net := re.search(r'\(net \d+ "(.*?)"', pad[1])) else None)
    reference, value = (
        re.search(rf'fp_text {key} "(.*?)"', text)[1] for key in ("reference", "value")
    )
    return Part(reference, value, text.split('"')[1], int(degrees) % 360, pads, nets)


PARTS = [read_part(text) for text in TEXT.split("\n  (footprint ")[1:]]
SOCKETS = sorted((part for part in PARTS if "PinSocket" in part.footprint), key=lambda p: p.pads)
TERMINALS = [part for part in PARTS if "Phoenix" in part.footprint]
LABELS = [
    (name, float(x), float(y)) for name, x, y in re.findall(rf'gr_text "(.*?)" \(at {XY}', TEXT)
]
HEADER = [
    (name, net)
    for socket, names in zip(SOCKETS, (S3.left_header, S3.right_header), strict=True)
    for name, (_, net) in zip(
        names, sorted(zip(socket.pads, socket.nets, strict=True)), strict=True
    )
]


def pin(name):
    """The net under the development board's pin of that name."""
    [net] = {net for each, net in HEADER if each == str(name)}
    assert net
    return net


def terminal(name):
    """The net of the pole that is level with that label, and nearest to it."""
    poles = [pole for part in TERMINALS for pole in zip(part.pads, part.nets, strict=True)]
    [net] = {
        net
        for label, x, y in LABELS
        for (pole_x, pole_y), net in poles
        if label == name and abs(pole_y - y) < 0.01 and abs(pole_x - x) < 12
    }
    return net


def joined(net):
    """Each two-legged part on a net, as its value and the net at its other end."""
    legged = [part for part in PARTS if len(part.nets) == 2 and part not in TERMINALS]
    return sorted((p.value, p.nets[1 - p.nets.index(net)]) for p in legged if net in p.nets)


def kilohms(ohms):
    return f"{ohms / 1000:g}k"


GROUND = pin("G")
DIODE = ("ESD 5V 3pF bidirectional", GROUND)


@pytest.mark.parametrize(("pad", "gpio"), list(enumerate(pins.S3_BALANCED)))
def test_each_pads_terminal_reaches_the_firmwares_pin(pad, gpio):
    wire, series = terminal(meter_name(pad)), kilohms(SERIES_OHMS)
    assert joined(wire) == [(series, pin(gpio)), DIODE]
    assert joined(pin(gpio)) == [(series, wire), (kilohms(RAIL_OHMS), pin(pins.S3_RAIL))]


def test_only_the_firmwares_pins_are_used_and_no_two_are_joined():
    extras = (pins.S3_RAIL, pins.S3_CENTRE, pins.S3_LIGHTS, pins.S3_REFERENCE, "5V", "G")
    used = {name for name, net in HEADER if net}
    assert used == set(map(str, pins.S3_BALANCED + extras))
    assert len(set(map(pin, used))) == len(used)
    assert len(joined(pin(pins.S3_RAIL))) == len(pins.S3_BALANCED)
    assert {terminal(name) for name in ("SHEET", "RING", "GND")} == {GROUND}


def test_the_centres_divider_reaches_ground_through_the_jumper():
    half, centre, drive = kilohms(CENTRE_OHMS), terminal("CENTRE"), pin(pins.S3_CENTRE)
    [low] = {net for _, net in joined(centre)} - {drive, GROUND}
    assert set(joined(centre)) == {(half, drive), (half, low), DIODE}
    assert joined(low) == [(half, centre), ("Header 1x2 2.54mm", GROUND)]


def test_the_piezo_is_bled_and_kept_from_its_pin():
    series = (kilohms(SERIES_OHMS), pin(pins.S3_REFERENCE))
    assert joined(terminal("PIEZO")) == [series, ("220k", GROUND), DIODE]


def test_the_lights_are_fused_and_buffered():
    [buffer] = [part for part in PARTS if part.value == "74AHCT1G125"]
    enable, into, ground, out, supply = buffer.nets
    assert (enable, into, ground, supply) == (GROUND, pin(pins.S3_LIGHTS), GROUND, pin("5V"))
    assert joined(terminal("DIN")) == [("330R", out), DIODE]
    assert joined(supply) == [("0.5A resettable", terminal("5V")), ("100nF", GROUND)]
    assert joined(terminal("5V")) == [("0.5A resettable", supply)]


def test_it_fits_the_development_board_and_the_cheapest_panel():
    assert max(RIGHT - LEFT, BOTTOM - TOP) <= 100
    assert re.findall(r'\(\d+ "(\w+\.Cu)" signal', TEXT) == ["F.Cu", "B.Cu"]
    assert sum("MountingHole" in part.footprint for part in PARTS) == 4
    left, right = (socket.pads for socket in SOCKETS)
    for index, (near, far) in enumerate(zip(left, right, strict=True)):
        assert (far[0] - near[0], far[1] - left[0][1]) == pytest.approx((22.86, 2.54 * index))


def test_wires_enter_every_terminal_from_the_edge():
    for part in TERMINALS:  # their mouths are on the footprint's +y side
        assert part.degrees == (270 if part.pads[0][0] < (LEFT + RIGHT) / 2 else 90)


def test_the_committed_board_is_the_generators():
    design = carrier()

    def moved(at):
        return (
            round(at[0] - design.top_left[0] + LEFT, 4),
            round(at[1] - design.top_left[1] + TOP, 4),
        )

    assert sorted(PARTS) == sorted(
        Part(
            part.reference,
            part.component.value,
            part.component.footprint,
            part.degrees,
            [*map(moved, part.pads)],
            [*part.nets],
        )
        for part in design.parts
    ), STALE
    segments = re.findall(rf"\(segment \(start {XY}\) \(end {XY}", TEXT)
    assert sorted(tuple(round(float(n), 4) for n in ends) for ends in segments) == sorted(
        moved(start) + moved(end)
        for track in design.tracks
        for start, end in pairwise(track.points)
    ), STALE
    assert sorted(LABELS) == sorted((label.text, *moved(label.at)) for label in design.labels), (
        STALE
    )


def rows(name):
    return list(csv.DictReader((ORDER / name).read_text(encoding="utf-8").splitlines()))


def test_a_house_that_matches_by_the_comment_gets_the_3_pf_diode():
    [diodes] = [row for row in rows("parts.csv") if row["Designator"].startswith("D")]
    assert diodes["Comment"] == "PESD5V0U1BA,115"


def test_the_board_house_is_told_of_every_part_and_where_it_lies():
    fitted = {part.reference: part for part in PARTS if part.pads}
    listed = [
        name for row in rows("parts.csv") for name in row["Designator"].split(",") if row["MPN"]
    ]
    assert (
        sorted(listed)
        == sorted(row["Designator"] for row in rows("placement.csv"))
        == sorted(fitted)
    )
    for row in rows("placement.csv"):
        xs, ys = zip(*fitted[row["Designator"]].pads, strict=True)
        middle = (min(xs) + max(xs)) / 2 - LEFT, BOTTOM - (min(ys) + max(ys)) / 2
        given = [float(row[axis].removesuffix("mm")) for axis in ("Mid X", "Mid Y")]
        assert given == pytest.approx(middle, abs=0.001)


def test_the_drill_file_shares_the_placement_files_origin():
    drilled = re.findall(r"^X(\S+)Y(\S+)", (ORDER / "gerbers/carrier-PTH.drl").read_text(), re.M)
    for x, y in (pad for part in SOCKETS + TERMINALS for pad in part.pads):
        assert (
            min(math.dist((x - LEFT, BOTTOM - y), [*map(float, hole)]) for hole in drilled) < 0.001
        )
