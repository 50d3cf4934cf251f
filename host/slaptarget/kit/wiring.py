"""The picture of which wire goes to which pin. Pixels."""

from collections.abc import Collection
from typing import NamedTuple

from slap_firmware import pins
from slaptarget.kit.boards import ESP32, S3, Board
from slaptarget.messages import Language, Phrase, Words, words
from slaptarget.picture import INK, XY, Pen, Picture
from slaptarget.text import meter_name

PITCH = 17
WIDTH = 620
# Dark enough for small text, and near the colours that the seats have on the display.
SEAT_INKS = (
    *("#c2410c", "#2563eb", "#854d0e", "#15803d"),
    *("#be185d", "#9333ea", "#0e7490", "#4d7c0f"),
)
_METAL = "#cbd5e1"
_FIRST_PIN = (225, 56)
_PITCHES_APART = 10
_LEAD = 40


class Wire(NamedTuple):
    label: str
    colour: str
    is_left: bool
    place: int  # in its header


def pad_wires(board: Board) -> list[Wire]:
    return [
        Wire(
            Phrase("wiring.pad", pad=meter_name(pad), pin=gpio),
            SEAT_INKS[pad // 2],
            *board.position(gpio),
        )
        for pad, gpio in enumerate(board.gpios)
    ]


def starter_wires(seat: int) -> list[Wire]:
    """A mat's three, from the player's left."""
    left, right = pad_wires(ESP32)[2 * seat : 2 * seat + 2]
    # The board has too few GND pins, so the firmware holds two more low.
    pin = ("GND", "GND", *pins.ESP32_GROUNDS)[seat]
    header = ESP32.left_header if left.is_left else ESP32.right_header
    label = Phrase("wiring.ground", seat=seat + 1, pin=pin)
    return [left, left._replace(label=label, place=header.index(str(pin))), right]


def wiring_svg(kit: str, language: Language) -> str:
    """For the "starter" or the "full" kit."""
    board, wires = {
        "starter": (ESP32, [wire for seat in range(ESP32.seats) for wire in starter_wires(seat)]),
        "full": (S3, pad_wires(S3)),
    }[kit]
    picture = Picture(WIDTH, 130 + PITCH * len(board.left_header))
    picture.box((0, 0), picture.width, picture.height, "white")
    draw_wiring(picture, board, wires, words(language))
    caption = words(language).say(f"wiring.{kit}")
    picture.text((WIDTH / 2, picture.height - 42), caption, 14, "middle")
    return picture.svg()


def draw_wiring(picture: Picture, board: Board, wires: list[Wire], words: Words) -> None:
    used = {(wire.is_left, wire.place) for wire in wires}
    draw_board(picture, board, _FIRST_PIN, _PITCHES_APART, used, words)
    for label, colour, is_left, place in wires:
        x = _FIRST_PIN[0] + (0 if is_left else _PITCHES_APART * PITCH)
        y, outwards = _FIRST_PIN[1] + place * PITCH, -1 if is_left else 1
        picture.line((x, y), (x + outwards * _LEAD, y), pen=Pen(colour, 4))
        picture.dot((x, y), 5.5, colour, "white")
        at = (x + outwards * (_LEAD + 6), y)
        picture.text(at, words.of(label), 14, "end" if is_left else "start", colour, bold=True)


def draw_board(
    picture: Picture,
    board: Board,
    first_pin: XY,
    pitches_apart: int,
    used: Collection[tuple[bool, int]],
    words: Words,
) -> None:
    """`used` holds the positions of the pins whose names stand out."""
    left, top = first_pin
    width, height = pitches_apart * PITCH, len(board.left_header) * PITCH
    middle = left + width / 2
    picture.box((left - 8, top - 12), width + 16, height + 12, "#1e293b", radius=4)
    picture.box((middle - 40, top - 50), 80, 42, "#334155")
    picture.text((middle, top - 30), words.say("wiring.aerial"), 12, "middle", "white")
    picture.box((middle - 40, top - 8), 80, 110, _METAL, radius=3)
    picture.text((middle, top + 40), words.say("wiring.can"), 12, "middle")
    for is_left, header in ((True, board.left_header), (False, board.right_header)):
        x, inwards, anchor = (left, 9, "start") if is_left else (left + width, -9, "end")
        for place, name in enumerate(header):
            y, is_used = top + place * PITCH, (is_left, place) in used
            picture.dot((x, y), 4, "#facc15")
            ink = "white" if is_used else "#94a3b8"
            picture.text((x + inwards, y), name, 12, anchor, ink, is_used)
    for index, socket in enumerate(board.sockets):
        x = middle + 46 * (index - (len(board.sockets) - 1) / 2)
        picture.box((x - 20, top + height - 22), 40, 30, _METAL, INK, 3)
        picture.text((x, top + height - 7), socket, 11, "middle", bold=True)
