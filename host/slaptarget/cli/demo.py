"""`slaptarget demo`"""

from pathlib import Path

import click

from slaptarget.cards import Language
from slaptarget.cli.game_output import Commentary
from slaptarget.cli.output import json_option, language_option, refuse_to_replace, user_language
from slaptarget.demo import demo_setup, play_demo
from slaptarget.errors import UserError
from slaptarget.games.announcements import Announcement
from slaptarget.games.events import Event, Style
from slaptarget.games.listing import GAMES
from slaptarget.games.match import Match
from slaptarget.messages import Phrase
from slaptarget.recordings import pad_log
from slaptarget.recordings.journal import Journal, beside
from slaptarget.virtual.living_room import LIVING_ROOMS


@click.command()
@click.option("--game", type=click.Choice(list(GAMES)), default="declic")
@click.option("--seats", type=int, default=4, show_default=True, help="How many play.")
@click.option(
    "--seed",
    type=click.IntRange(-(2**53), 2**53),
    metavar="N",
    default=1,
    help="The same seed gives the same game.",
)
@click.option(
    "--style",
    type=click.Choice(["pads", "pile"]),
    default="pads",
    help="Déclic!?: slap your own pads, or pile up on the centre.",
)
@click.option("--no-centre", is_flag=True, help="Play the pile on a target that has no centre.")
@click.option("--room", type=click.Choice(list(LIVING_ROOMS)), default="earthed", show_default=True)
@click.option("--fast", is_flag=True, help="Do not wait for the wall clock.")
@click.option("--record", type=click.Path(dir_okay=False, path_type=Path), help="Write it here.")
@language_option
@json_option
def command(
    game: str,
    seats: int,
    seed: int,
    fast: bool,
    record: Path | None,
    language: Language | None,
    as_json: bool,
    style: Style,
    no_centre: bool,
    room: str,
) -> None:
    """Watch simulated hands play a whole game."""
    language = user_language()
    match = Match(demo_setup(game, seats, seed, language, style))
    if style != "pads" and "style" not in GAMES[game].options.__struct_fields__:
        raise UserError(f"{game} has no {style} style")
    commentary = Commentary(match, language, as_json)
    journal = pads = None
    if record:
        refuse_to_replace(record, b'"simulated": true', Phrase("table.a_demo"), "--record")
        pads_path = beside(record, pad_log.ENDING)
        refuse_to_replace(pads_path, pad_log.MARK, Phrase("table.a_demo"), "--record")
        record.write_bytes(b"")
        pads_path.unlink(missing_ok=True)
        pads = pad_log.PadLog(record)
        journal = Journal(record)
        journal.append([match.setup])

    def sink(lines: list[Event], said: list[Announcement]) -> None:
        if journal:
            journal.append(lines)
        commentary.say(said)

    commentary.say(match.opening)
    centre = style == "pile" and not no_centre
    play_demo(match, sink, not fast, room, centre, pads.note if pads else lambda entry: None)
    commentary.sum_up()
    if journal and pads:
        pads.close()
        journal.close()
        if journal.problem:
            raise UserError(f"the recording is incomplete: {journal.problem}")
