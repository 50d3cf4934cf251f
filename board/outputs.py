"""Everything that `make board` writes, by path."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from board import breadboard, parts
from board.carrier import assembly
from board.kits import ohms
from board.model.tables import model_tables
from board.pictures import carrier, disc_steps, layers, schematic, small_steps, wiring
from slaptarget.kit.disc import MAX_SEATS, MIN_SEATS, Disc

FOLDER = Path(__file__).parent
Table = Iterable[Sequence[object]]  # its header, then its rows

_SLOT = re.compile(r"(<!-- make board: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_DRAWINGS = {
    "starter": small_steps.starter,
    "layers": layers.layers,
    "schematic": schematic.schematic,
    "wiring-full": wiring.full_kit,
    "wiring-extras": wiring.extras,
    "wiring-small": wiring.small_kit,
    "wiring-carrier": carrier.carrier_board,
    "carrier-mounting": carrier.mounting,
    "step-software": small_steps.software,
    "step-pad": small_steps.pad,
    "step-centre": small_steps.centre,
    "step-piezo": small_steps.piezo,
    "step-template": disc_steps.template,
    "step-cutting": disc_steps.cutting,
    "step-copper": disc_steps.copper,
    "step-cover": disc_steps.cover,
    "step-underside": disc_steps.underside,
    "finished": disc_steps.finished,
}


def drawings() -> dict[Path, str]:
    return {FOLDER / "drawings" / f"{name}.svg": draw().svg() for name, draw in _DRAWINGS.items()}


def guide() -> dict[Path, str]:
    pads, extras = map(_holes, (breadboard.PADS, breadboard.EXTRAS))
    return (
        _page("disc.md", sizes=_sizes())
        | _page("full-kit.md", pads=pads, extras=extras)
        | _page("parts.md", full=parts.full_kit(), small=parts.small_kit())
    )


def model_page() -> dict[Path, str]:
    return _page("pad-model.md", **model_tables())


def order_lists() -> dict[Path, str]:
    lists = {"parts.csv": assembly.parts(), "placement.csv": assembly.placement()}
    return {FOLDER / "carrier" / "order" / name: _csv(table) for name, table in lists.items()}


def _page(name: str, **tables: Table) -> dict[Path, str]:
    """With each `<!-- make board: NAME -->` slot holding the table of that name."""
    old = (FOLDER / name).read_text(encoding="utf-8")
    new = _SLOT.sub(lambda slot: f"{slot[1]}\n{_markdown(tables[slot[2]])}\n{slot[3]}", old)
    return {FOLDER / name: new}


def _markdown(table: Table) -> str:
    header, *rows = (f"| {' | '.join(map(str, row))} |\n" for row in table)
    return header + "|---" * (header.count("|") - 1) + "|\n" + "".join(rows)


def _csv(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(table)
    return text.getvalue()


def _sizes() -> Table:
    discs = [Disc(seats) for seats in range(MIN_SEATS, MAX_SEATS + 1)]
    yield "Seats", *(disc.seats for disc in discs)
    yield "Disc, cm across", *(disc.across_cm for disc in discs)
    yield "Each wire, cm", *(disc.wire_mm // 10 for disc in discs)
    yield "Lights round the edge", *map(parts.lights, discs)


def _holes(branches: list[breadboard.Branch]) -> Table:
    yield "Part", "Pin", "Jumper", "Resistors", "Wire"
    for name, gpio, (start, end), resistors, wires in branches:
        legs = (f"{ohms(value)}: {one} to {other}" for (one, other), value in resistors.items())
        leads = [f"{lead.removeprefix(f'{name}, ')}: {hole}" for lead, hole in wires.items()]
        plugs = leads if len(leads) > 1 else map(str, wires.values())
        yield (
            name.removeprefix("pad "),
            gpio,
            f"{start} to {end}",
            "; ".join(legs),
            "; ".join(plugs),
        )
