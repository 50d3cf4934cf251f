"""The circuit diagram of the full kit: a row a seat, then the optional parts."""

from board.breadboard import EXTRAS, PADS, Branch
from board.kits import ohms
from board.pictures.figure import Figure
from slap_firmware.pins import S3_RAIL
from slaptarget.kit.boards import S3
from slaptarget.picture import INK, XY

_HALF_BOARD = 90
_ROW = 80
_PLATE_X = 360


def schematic() -> Figure:
    picture = Figure(f"Full kit: {S3.name}, powered by USB", 900, 1030)
    with picture.placed((450, 80)):
        picture.box((-_HALF_BOARD, -20), 2 * _HALF_BOARD, 11 * _ROW + 40, "none", INK)
        _draw_lead(picture, 1, 0, f"pin {S3_RAIL}", "rail")
        for index, branch in enumerate(PADS + EXTRAS):
            _draw_branch(picture, 1 if index % 2 else -1, _ROW * (1 + index // 2), branch)
        _draw_lead(picture, 1, 10 * _ROW, "5V", "lights, 5V")
        _draw_lead(picture, -1, 11 * _ROW, "GND", "sheet, ring, strips")
        _draw_lead(picture, 1, 11 * _ROW, "GND", "piezo, black; lights")
    return picture


def _draw_branch(picture: Figure, side: int, y: float, branch: Branch) -> None:
    name = branch.name if branch in PADS else next(iter(branch.wires))
    _draw_lead(picture, side, y, f"pin {branch.gpio}", name)
    for ends, value in branch.resistors.items():
        columns = {hole.column for hole in ends}
        if not columns & {"+", "-"}:
            _draw_resistor(picture, (side * 160, y), value)
            continue
        # The rail's joins the pin, and one to ground joins the far side of the series resistor.
        x, to = (110, "rail") if "+" in columns else (215, "GND")
        picture.dot((side * x, y), 3, INK)
        picture.line((side * x, y), (side * x, y - 32), (side * (x + 100), y - 32))
        _draw_resistor(picture, (side * (x + 50), y - 32), value)
        picture.dot((side * (x + 100), y - 32), 3, "white", INK)
        picture.text((side * (x + 122), y - 32), to, anchor="middle")


def _draw_lead(picture: Figure, side: int, y: float, pin: str, name: str) -> None:
    picture.text((side * (_HALF_BOARD - 30), y), pin, anchor="middle")
    picture.line((side * _HALF_BOARD, y), (side * _PLATE_X, y))
    picture.box((side * _PLATE_X - 75, y - 13), 150, 26, "#fed7aa", INK)
    picture.text((side * _PLATE_X, y), name, anchor="middle")


def _draw_resistor(picture: Figure, at: XY, value: int) -> None:
    picture.box((at[0] - 30, at[1] - 10), 60, 20, "white", INK)
    picture.text(at, ohms(value), anchor="middle")
