"""`slaptarget play`"""

import asyncio
import re
from contextlib import AsyncExitStack, closing
from pathlib import Path

import click

from slaptarget.announce.piper import Piper
from slaptarget.announce.speech import Speech
from slaptarget.cli.output import language_option, user_language, warn
from slaptarget.cli.serving import open_browser, page_options, run_until_stopped
from slaptarget.daemon.log import background_log
from slaptarget.daemon.wiring import Daemon
from slaptarget.decks import read_deck
from slaptarget.errors import UserError
from slaptarget.link.connection import connect
from slaptarget.messages import Language, Phrase, words
from slaptarget.recordings.lines import open_recording
from slaptarget.recordings.pad_log import read_pad_log
from slaptarget.recordings.saved_games import default_folder
from slaptarget.table.data_folder import Storage
from slaptarget.table.lobby import Lobby
from slaptarget.virtual.living_room import LIVING_ROOMS
from slaptarget.virtual.orders import Build
from slaptarget.web.access import is_loopback
from slaptarget.web.server import Address

_PATH = click.Path(path_type=Path)


@click.command()
@click.option("--port", metavar="PORT_OR_URL", help="The target's serial port; else it is sought.")
@click.option("--virtual", is_flag=True, help="Use the virtual target: keys and on-screen pads.")
@click.option("--no-centre", is_flag=True, help="A virtual target with pads only, and no pile.")
@click.option(
    "--room",
    type=click.Choice(list(LIVING_ROOMS)),
    default="earthed",
    show_default=True,
    help="The electrical surroundings of the virtual target.",
)
@page_options
@click.option(
    "--lan/--no-lan",
    default=None,
    help="Let phones on the home network join, or not. By default, as the lobby last chose.",
)
@click.option("--advertise", metavar="HOST[:PORT]", help="The address to put in the QR code.")
@click.option("--data", type=_PATH, metavar="DIR", help="Where games are saved.")
@click.option("--deck", "deck_paths", type=_PATH, metavar="FILE", multiple=True, help="Your deck.")
@click.option("--start", type=_PATH, metavar="RECORDING", help="Skip the lobby: set up as in it.")
@click.option("--resume", is_flag=True, help="Skip the lobby if the last game is unfinished.")
@language_option
@click.option(
    "--voice",
    type=lambda text: Path(text) if Path(text).is_file() else text,
    metavar="NAME_OR_FILE",
    help="Speak with this Piper voice, such as en_US-ljspeech-medium. Needs slaptarget[voice].",
)
@click.option("--mute", is_flag=True, help="Never speak through this computer's own synthesiser.")
def command(
    port: str | None,
    virtual: bool,
    http: tuple[str, int],
    lan: bool | None,
    advertise: str | None,
    data: Path | None,
    deck_paths: tuple[Path, ...],
    start: Path | None,
    language: Language | None,
    no_browser: bool,
    voice: Path | str | None,
    mute: bool,
    origins: tuple[str, ...],
    resume: bool,
    no_centre: bool,
    room: str,
) -> None:
    """Run the daemon: the target, the rules, the display and the voice."""
    check_options(port, virtual, advertise, lan, http[0])
    if start and resume:
        raise UserError(Phrase("daemon.either", one="--start", other="--resume"))
    decks = [read_deck(path, user_language()) for path in deck_paths]
    recording = open_recording(start, warn) if start else None
    opening = (recording.setup, read_pad_log(recording, warn) or ()) if recording else None
    folder = data or default_folder()
    piper = Piper(str(voice)) if voice else None

    async def serve() -> None:
        async with AsyncExitStack() as stack:
            if piper:
                stack.callback(piper.close)
            storage = stack.enter_context(closing(Storage(folder)))
            lobby = storage.load_lobby() or Lobby(language=user_language())
            lobby.language = language or lobby.language
            lobby.clear_seats()  # people sit elsewhere on another evening
            log = stack.enter_context(background_log(lobby.language))
            address, speech = Address(*http, advertise, origins), None if mute else Speech()
            daemon = Daemon(storage, lobby, address, speech, log)
            daemon.voice.chosen = piper
            if piper and not piper.speaks(lobby.language):
                log.warning(words(lobby.language).say("speech.other_language", voice=voice))
            daemon.link.virtual_build = Build(room=room, centre=not no_centre)
            daemon.start_when_connected = opening
            stack.callback(daemon.link.close)
            stack.push_async_callback(daemon.server.stop)
            connection = await asyncio.to_thread(connect, port) if port else None
            await daemon.server.start(storage.load_lan() if lan is None else lan)
            url = daemon.server.url
            log.info(words(lobby.language).say("log.display_at", address=url, folder=folder))
            for number, deck in enumerate(decks):
                daemon.session.use_deck(f"argument_{number}", deck)
                for note in deck.notes:
                    log.warning(f"{deck.name}: {note}")
            if resume:
                daemon.resume_unfinished_game()
            if not no_browser:
                open_browser(url)
            if virtual:
                await daemon.link.use_virtual()
            else:
                daemon.link.keep(connection)
            await daemon.run()

    run_until_stopped(serve())


def check_options(
    port: str | None, virtual: bool, advertise: str | None, lan: bool | None, host: str
) -> None:
    if port and virtual:
        raise UserError(Phrase("daemon.either", one="--port", other="--virtual"))
    if advertise and not re.fullmatch(r"[\w.-]+(:\d{1,5})?", advertise):
        raise UserError(Phrase("daemon.bad_advertise", text=advertise))
    if lan is False and not is_loopback(host):
        raise UserError(Phrase("daemon.either", one="--no-lan", other=f"--http {host}"))
