"""Everything that `make board` writes, by path."""

from pathlib import Path

from board import breadboard, parts, wiring
from board.kits import FULL, SMALL
from board.layers import layers
from board.markdown import filled, table
from board.model_tables import model_tables
from board.schematic import schematic
from slaptarget.kit.disc import MAX_SEATS, MIN_SEATS, Disc, short_name

FOLDER = Path(__file__).parent


def drawings() -> dict[Path, str]:
    svgs = {
        "layers": layers(),
        "schematic-full": schematic(FULL),
        "schematic-small": schematic(SMALL),
        "wiring-full": wiring.full_kit(),
        "wiring-small": wiring.small_kit(),
    }
    return {FOLDER / "drawings" / f"{name}.svg": svg for name, svg in svgs.items()}


def guide() -> dict[Path, str]:
    tables = {
        "sizes": _sizes(),
        "holes": _holes(),
        "full-kit": parts.full_kit(),
        "small-kit": parts.small_kit(),
    }
    return _pages(tables, "README.md", "parts.md")


def model_page(ngspice: str = "ngspice") -> dict[Path, str]:
    return _pages(model_tables(ngspice), "pad-model.md")


def _pages(tables: dict[str, str], *names: str) -> dict[Path, str]:
    paths = [FOLDER / name for name in names]
    return {path: filled(path.read_text(encoding="utf-8"), tables) for path in paths}


def _sizes() -> str:
    discs = [Disc(seats) for seats in range(MIN_SEATS, MAX_SEATS + 1)]
    return table(
        ["Seats", *(str(disc.seats) for disc in discs)],
        [
            ["Disc, cm across", *(disc.radius_mm // 5 for disc in discs)],
            ["Each wire, cm", *(disc.wire_mm // 10 for disc in discs)],
        ],
    )


def _holes() -> str:
    header = ("Pad", "Pin", "Jumper", "Pull-up", "Series resistor", "Pad's wire")
    rows = [
        (
            short_name(channel.pad),
            FULL.gpios[channel.pad],
            "{} to {}".format(*channel.link),
            f"+ to {channel.pull_up}",
            "{} to {}".format(*channel.series),
            channel.wire,
        )
        for channel in breadboard.channels()
    ]
    return table(header, rows)
