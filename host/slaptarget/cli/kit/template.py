"""`slaptarget template`: the starter's pages, and the full-size drawings of a disc."""

from pathlib import Path

import click

from slaptarget.cli.output import language_option, refuse_to_replace, tell, user_language
from slaptarget.errors import UserError
from slaptarget.kit.boards import ESP32
from slaptarget.kit.disc import KITS, MAX_SEATS, MIN_SEATS, Disc
from slaptarget.kit.template.tiling import PAPERS_MM
from slaptarget.messages import Language, Phrase
from slaptarget.whole_file import write_whole


@click.command()
@click.option(
    "--kit",
    type=click.Choice(["starter", *KITS], case_sensitive=False),
    default="full",
    show_default=True,
    help="The starter of card and foil, or the disc of the full, carrier or small kit.",
)
@click.option(
    "--seats",
    type=click.IntRange(MIN_SEATS, MAX_SEATS),
    metavar="N",
    help=f"[default: the kit's most, {MAX_SEATS} or {ESP32.seats}]",
)
@click.option(
    "--paper",
    type=click.Choice(list(PAPERS_MM), case_sensitive=False),
    default="a4",
    show_default=True,
    help="The paper in your printer.",
)
@click.option("--cover", is_flag=True, help="Write the disc's coloured cover instead.")
@language_option
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The PDF to write.  [default: template-N-seats-PAPER.pdf, cover-... or starter-...]",
)
def command(
    kit: str,
    seats: int | None,
    paper: str,
    cover: bool,
    language: Language | None,
    output: Path | None,
) -> None:
    """Write the starter's pages, or a disc's cutting template or cover, as a PDF."""
    from slaptarget.kit.template.pdf import DiscPrint
    from slaptarget.kit.template.starter import starter_pdf

    board = ESP32 if kit == "starter" else KITS[kit].board
    seats, language = seats or board.seats, language or user_language()
    if seats > board.seats:
        limits = {"kit": Phrase(f"template.{kit}"), "least": MIN_SEATS, "most": board.seats}
        raise UserError(Phrase("template.wrong_seats", seats=seats, **limits))
    if kit == "starter" and cover:
        raise UserError(Phrase("starter.no_cover"))
    name = "starter" if kit == "starter" else "cover" if cover else "template"
    output = output or Path(f"{name}-{seats}-seats-{paper}.pdf")
    refuse_to_replace(output, b"%PDF", Phrase("template.a_pdf"), "--output")
    path = click.format_filename(output)
    if kit == "starter":
        write_whole(output, starter_pdf(seats, paper, language))
        tell(Phrase("starter.wrote", path=path, seats=seats))
    else:
        disc = Disc(seats, kit)
        pages = DiscPrint(disc, paper, language, cover)
        write_whole(output, pages.pdf())
        sheets = len(pages.sheets)
        tell(Phrase("template.wrote", path=path, cm=disc.across_cm, seats=seats, sheets=sheets))
    tell(Phrase("template.print_it"))
