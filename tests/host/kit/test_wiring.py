from xml.etree import ElementTree

import pytest

from slap_firmware import pins
from slaptarget.kit.wiring import starter_wires, wiring_svg
from slaptarget.messages import LANGUAGES, words
from slaptarget.text import meter_name


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("kit", "gpios"), [("starter", pins.ESP32_TOUCH), ("full", pins.S3_BALANCED)]
)
def test_each_pads_wire_is_drawn_beside_the_firmwares_pin(kit, gpios, language):
    texts = [
        (text.text, float(text.get("x")), float(text.get("y")))
        for text in ElementTree.fromstring(wiring_svg(kit, language)).iterfind(".//{*}text")
    ]
    for pad, gpio in enumerate(gpios):
        label = words(language).say("wiring.pad", pad=meter_name(pad), pin=gpio)
        [(x, y)] = [(x, y) for text, x, y in texts if text == label]
        _, nearest = min((abs(x1 - x), text) for text, x1, y1 in texts if 0 < abs(y1 - y) < 2)
        assert nearest == str(gpio)


def test_no_two_of_the_starters_wires_share_a_pin():
    assert (
        len({(wire.is_left, wire.place) for seat in range(4) for wire in starter_wires(seat)}) == 12
    )
