import re
from xml.etree import ElementTree

import pytest

from board import breadboard, outputs, parts
from board.kits import LIGHTS_OHMS, ohms
from board.model.spice import WINDOW_US
from slap_firmware import pins
from slap_firmware.lights import KIT_LIGHTS, MOST_LIGHTS
from slap_firmware.scanners.balanced_counts import CENTRE_OHMS, RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import ESP32, S3
from slaptarget.kit.disc import KITS as HOUSINGS
from slaptarget.kit.disc import Disc
from slaptarget.text import meter_name

KITS = [("full", pins.S3_BALANCED), ("small", pins.ESP32_TOUCH)]
NUMBER = r"\d+(?:\.\d+)?"
SVG = "{http://www.w3.org/2000/svg}"


def labels(drawing):
    """Each text of a committed drawing, with its position."""
    root = ElementTree.parse(outputs.FOLDER / "drawings" / f"{drawing}.svg")
    return [
        ("".join(text.itertext()), float(text.get("x")), float(text.get("y")))
        for text in root.iter(f"{SVG}text")
    ]


def test_the_committed_drawings_and_tables_are_current():
    for path, text in (outputs.drawings() | outputs.guide() | outputs.order_lists()).items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale: run `make board`"


def test_the_committed_model_figures_are_current(ngspice):
    [(path, fresh)] = outputs.model_page().items()
    committed = path.read_text(encoding="utf-8")
    assert re.sub(NUMBER, "", committed) == re.sub(NUMBER, "", fresh), "run `make board`"
    for old, new in zip(re.findall(NUMBER, committed), re.findall(NUMBER, fresh), strict=True):
        last_digit = 10 ** -len(old.partition(".")[2])  # another ngspice may round the other way
        assert abs(float(old) - float(new)) < 1.5 * last_digit, "run `make board`"


@pytest.mark.parametrize("kit", [S3, ESP32], ids=["full", "small"])
def test_every_pin_is_on_a_header_once(kit):
    names = kit.left_header + kit.right_header
    assert [names.count(str(gpio)) for gpio in kit.gpios] == [1] * len(kit.gpios)
    assert len(kit.left_header) == len(kit.right_header)


def test_the_schematic_joins_each_pad_to_the_firmwares_pin():
    texts, gpios = labels("schematic"), pins.S3_BALANCED
    pin_at = {(x < 0, y): text for text, x, y in texts if text.startswith("pin ")}
    drawn = {text: pin_at[x < 0, y] for text, x, y in texts if text.startswith("pad ")}
    assert drawn == {f"pad {meter_name(pad)}": f"pin {gpio}" for pad, gpio in enumerate(gpios)}


@pytest.mark.parametrize(("kit", "gpios"), KITS)
def test_the_wiring_picture_names_the_firmwares_pins(kit, gpios):
    drawn = {text for text, _, _ in labels(f"wiring-{kit}") if text.startswith("pad ")}
    assert drawn == {f"pad {meter_name(pad)}, pin {gpio}" for pad, gpio in enumerate(gpios)}


def joined_to(hole):
    """The breadboard's metal strip behind a hole."""
    return hole.column if hole.column in "+-" else (hole.column <= "e", hole.row)


def board_pins():
    headers = zip(breadboard.FIRST_PINS, (S3.left_header, S3.right_header), strict=True)
    return {
        joined_to(breadboard.Hole(column, row)): name
        for (column, first_row), header in headers
        for row, name in enumerate(header, first_row)
    }


def test_the_breadboard_makes_the_schematics_circuit():
    pin_on = board_pins()
    pin, rail = map(joined_to, breadboard.RAIL_JUMPER)
    assert (pin_on[pin], rail) == (str(pins.S3_RAIL), "+")
    assert {pin_on[joined_to(hole)] for hole in breadboard.GROUNDS.values()} == {"G"}
    strips = list(pin_on)
    for channel, gpio in zip(breadboard.PADS, pins.S3_BALANCED, strict=True):
        assert pin_on[joined_to(channel.jumper[0])] == str(gpio)
        to_rail, series = channel.resistors
        assert [*channel.resistors.values()] == [RAIL_OHMS, SERIES_OHMS]
        assert joined_to(to_rail[0]) == "+"
        pin_side = {channel.jumper[1], to_rail[1], series[0]}
        pad_side = {series[1], *channel.wires.values()}
        assert (len(pin_side), len(pad_side)) == (3, 2)  # one leg a hole
        for holes in (pin_side, pad_side):
            [strip] = {joined_to(hole) for hole in holes}
            strips.append(strip)
    assert len(set(strips)) == len(strips)  # nothing else is joined


def test_the_breadboard_makes_the_extras_circuits():
    pin_on = board_pins()
    pin, rail = map(joined_to, breadboard.GROUND_JUMPER)
    assert (pin_on[pin], rail) == ("G", "-")
    circuits = {}
    for extra in breadboard.EXTRAS:
        pin, row = map(joined_to, extra.jumper)
        names = pin_on | {row: pin_on[pin], "-": "G"}

        def name(hole, names=names):
            return names.get(joined_to(hole)) or f"row {hole.row} {joined_to(hole)[0]}"

        [out] = {name(hole) for hole in extra.wires.values()} - {"G", "5V"}
        circuits[extra.name] = {
            tuple(name(hole).replace(out, "out") for hole in ends): value
            for ends, value in extra.resistors.items()
        }
    assert circuits == {
        "centre": {(str(pins.S3_CENTRE), "out"): CENTRE_OHMS, ("out", "G"): CENTRE_OHMS},
        "piezo": {(str(pins.S3_REFERENCE), "out"): SERIES_OHMS, ("out", "G"): RAIL_OHMS},
        "lights": {(str(pins.S3_LIGHTS), "out"): 330},
    }


def test_no_hole_takes_two_legs_and_no_extra_shares_a_pads_row():
    holes = [*breadboard.RAIL_JUMPER, *breadboard.GROUND_JUMPER, *breadboard.GROUNDS.values()]
    for branch in breadboard.PADS + breadboard.EXTRAS:
        holes += [*branch.jumper, *branch.wires.values(), *sum(branch.resistors, ())]
    pad_rows = {pad.jumper[1].row for pad in breadboard.PADS}
    for extra in breadboard.EXTRAS:
        assert all(abs(extra.jumper[1].row - row) > 1 for row in pad_rows)
    assert len(set(holes)) == len(holes)


def test_the_firmware_can_drive_every_discs_lights_and_expects_the_smallests():
    assert parts.lights(Disc(2)) == KIT_LIGHTS
    assert parts.lights(Disc(8)) <= MOST_LIGHTS


def prose(page):
    text = (outputs.FOLDER / page).read_text(encoding="utf-8")
    return re.sub(r"<!-- make.*?end -->", "", text, flags=re.S)


def test_the_guide_names_the_holes_that_the_picture_uses():
    links = (breadboard.RAIL_JUMPER[0], breadboard.GROUND_JUMPER[0])
    holes = {breadboard.FIRST_PINS[0], *links, *breadboard.GROUNDS.values()}
    assert set(re.findall(r"\b[a-j]\d\d\b", prose("full-kit.md"))) == set(map(str, holes))


@pytest.mark.parametrize("page", ["parts.md", "pad-model.md"])
def test_the_prose_names_the_firmwares_resistors(page):
    assert ohms(RAIL_OHMS) in prose(page)
    assert ohms(SERIES_OHMS) in prose(page)


def test_the_written_lists_and_limits_are_the_designs():
    assert f"{ohms(LIGHTS_OHMS)} resistor" in prose("parts.md")
    assert f"| {parts.lights(Disc(8)) / 30:.1f} m | Light strip" in prose("parts.md")
    assert "{} × {} mm".format(*HOUSINGS["carrier"].roof_mm) in prose("carrier/README.md")
    assert f"an edge {WINDOW_US:g} µs" in prose("pad-model.md")


def test_every_step_has_a_picture_and_every_picture_is_used():
    steps = re.findall(r"^## \d+\..*?(?=^## |\Z)", prose("disc.md"), flags=re.S | re.M)
    assert len(steps) == 9
    assert all("![" in step for step in steps)
    pages = ("README.md", "disc.md", "full-kit.md", "piezo.md", "carrier/README.md")
    used = set(re.findall(r"drawings/(.+?)\)", "".join(map(prose, pages))))
    assert used == {path.name for path in (outputs.FOLDER / "drawings").iterdir()}
