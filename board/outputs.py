"""Everything that `make board` writes, by path."""

from pathlib import Path

from board import breadboard, parts
from board.carrier import assembly
from board.carrier.layout import carrier
from board.kits import ohms
from board.markdown import filled, table
from board.model.tables import model_tables
from board.pictures import bench_steps, disc_steps, wiring
from board.pictures.carrier import carrier_board, mounting
from board.pictures.layers import layers
from board.pictures.schematic import extras_schematic, schematic
from slap_firmware.scanners.balanced_counts import RAIL_OHMS, SERIES_OHMS
from slaptarget.kit.boards import S3
from slaptarget.kit.disc import MAX_SEATS, MIN_SEATS, Disc
from slaptarget.text import meter_name

FOLDER = Path(__file__).parent


def drawings() -> dict[Path, str]:
    svgs = {
        "starter": bench_steps.starter(),
        "layers": layers(),
        "schematic-full": schematic(),
        "schematic-extras": extras_schematic(),
        "wiring-full": wiring.full_kit(),
        "wiring-extras": wiring.extras(),
        "wiring-carrier": carrier_board(),
        "carrier-mounting": mounting(),
        "wiring-small": wiring.small_kit(),
        "step-software": bench_steps.software(),
        "step-pad": bench_steps.pad(),
        "step-template": disc_steps.template(),
        "step-cutting": disc_steps.cutting(),
        "step-copper": disc_steps.copper(),
        "step-cover": disc_steps.cover(),
        "step-centre": bench_steps.centre(),
        "step-underside": disc_steps.underside(),
        "step-lights": disc_steps.lights(),
        "step-check": disc_steps.check(),
        "step-piezo": bench_steps.piezo(),
    }
    return {FOLDER / "drawings" / f"{name}.svg": svg for name, svg in svgs.items()}


def guide() -> dict[Path, str]:
    tables = {
        "sizes": _sizes(),
        "holes": _holes(),
        "extras": _extras(),
        "full-kit": parts.full_kit(),
        "optional": parts.optional(),
        "carrier-kit": parts.carrier_kit(),
        "small-kit": parts.small_kit(),
    }
    return _pages(tables, "README.md", "parts.md", "carrier/README.md")


def carrier_lists() -> dict[Path, str]:
    folder, design = FOLDER / "carrier" / "order", carrier()
    return {
        folder / "parts.csv": assembly.parts_csv(design),
        folder / "placement.csv": assembly.placement_csv(design),
    }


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
            ["Lights round the edge", *map(parts.lights, discs)],
        ],
    )


def _holes() -> str:
    header = ("Pad", "Pin", "Jumper", ohms(RAIL_OHMS), ohms(SERIES_OHMS), "Pad's wire")
    rows = [
        (
            meter_name(channel.pad),
            S3.gpios[channel.pad],
            *map(_between, (channel.link, channel.rail, channel.series)),
            channel.wire,
        )
        for channel in breadboard.channels()
    ]
    return table(header, rows)


def _extras() -> str:
    rows = [
        (
            extra.name.capitalize(),
            extra.gpio,
            _between(extra.link),
            "; ".join(
                f"{ohms(value)}: {_between(ends)}" for ends, value in extra.resistors.items()
            ),
            "; ".join(f"{name.rpartition(' ')[2]}: {hole}" for name, hole in extra.wires.items()),
        )
        for extra in breadboard.extras()
    ]
    return table(("Part", "Pin", "Jumper", "Resistors", "Its wires"), rows)


def _between(ends: breadboard.Ends) -> str:
    return "{} to {}".format(*ends)
