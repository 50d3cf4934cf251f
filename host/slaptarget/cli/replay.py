"""`slaptarget replay`"""

import math
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import click
from click.core import ParameterSource

from slaptarget.cli.game_output import Commentary
from slaptarget.cli.output import (
    json_option,
    language_option,
    print_json,
    tell,
    user_language,
    warn,
)
from slaptarget.cli.serving import open_browser, page_options, run_until_stopped
from slaptarget.daemon.log import background_log
from slaptarget.errors import CheckFailed, UserError
from slaptarget.messages import Language, Phrase, words
from slaptarget.recordings.lines import Recording, open_recording
from slaptarget.recordings.replay import Replay
from slaptarget.recordings.saved_games import default_folder, last_journal


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@json_option
@language_option
@click.option("--show", is_flag=True, help="Play it on the display.")
@click.option(
    "--wire",
    type=click.Choice(["socket", "pty"]),
    is_flag=False,
    flag_value="socket",
    help="Act as a target that sends it, for a daemon under test.",
)
@click.option(
    "--speed",
    type=click.FloatRange(0.01, 1000),
    help="For --show and --wire: 2 is twice as fast. Alone, it means --show.",
)
@page_options
def command(
    file: Path | None,
    as_json: bool,
    language: Language | None,
    show: bool,
    wire: Literal["socket", "pty"] | None,
    speed: float | None,
    http: tuple[str, int],
    no_browser: bool,
    origins: tuple[str, ...],
) -> None:
    """Run a recording through the rules.

    With no FILE, or with a data folder, it takes the game played last.
    """
    if speed is not None and math.isnan(speed):
        raise UserError(Phrase("daemon.speed_not_a_number"))
    show = show or (speed is not None and wire is None)
    if show and (wire or as_json):
        raise UserError(Phrase("daemon.one_way_to_replay"))
    recording = open_recording(_journal(file), warn)
    language = language or recording.language or user_language()
    if wire:
        _send(recording, wire, speed or 1.0, as_json)
    elif show:
        source = click.get_current_context().get_parameter_source("http")
        any_port = source is ParameterSource.DEFAULT
        shown = _show(recording, language, speed or 1.0, http, any_port, origins, no_browser)
        run_until_stopped(shown)
    else:
        _replay(recording, language, as_json)


def _journal(given: Path | None) -> Path:
    if given and not given.is_dir():
        return given
    folder = given or default_folder()
    if (path := last_journal(folder)) is None:
        raise UserError(Phrase("daemon.no_games", folder=folder))
    warn(Phrase("daemon.replaying", path=path))
    return path


def _replay(recording: Recording, language: Language, as_json: bool) -> None:
    replay = Replay(recording, warn)
    commentary = Commentary(replay.match, language, as_json)
    commentary.say(replay.match.opening)
    for _, said in replay:
        commentary.say(said)
    commentary.sum_up()
    for difference in replay.differences:
        warn(difference)
    if replay.differences:
        raise CheckFailed(Phrase("recording.differences", count=replay.difference_count))


def _send(
    recording: Recording, wire: Literal["socket", "pty"], speed: float, as_json: bool
) -> None:
    from slaptarget.bench.wire.playback import Opening, serve_recording
    from slaptarget.bench.wire.sender import Cue

    def introduce(opening: Opening) -> None:
        players = recording.setup.players
        tell(f"The target is at {opening.port}")
        tell(f"The game is for {', '.join(players)}; {players[recording.setup.first]} starts.")
        tell("Its hands are sent as recorded." if opening.from_pads else "Its hands are acted out.")
        for note in opening.notes:
            tell(note)
        if opening.cues:
            tell("Pads cannot do these. Do each when it is asked for:")
        for cue in opening.cues:
            tell(f"  {cue}")
        tell(f"Run: {opening.command}")

    def ask(cue: Cue) -> None:
        within_s = (cue.to_us - cue.from_us) / 1e6
        if as_json:
            print_json({"cue": cue.text, "within_s": within_s})
        else:
            tell(f"Within {within_s:.1f} s, {cue.text}")

    serve_recording(recording, wire, speed, warn, print_json if as_json else introduce, ask)
    if as_json:
        print_json(Replay(recording, lambda warning: None).run().summary())
    else:
        tell("The daemon has the whole recording.")


async def _show(
    recording: Recording,
    language: Language,
    speed: float,
    http: tuple[str, int],
    any_port: bool,
    origins: tuple[str, ...],
    no_browser: bool,
) -> None:
    from slaptarget.daemon.wiring import Daemon
    from slaptarget.table.data_folder import Storage
    from slaptarget.table.lobby import Lobby
    from slaptarget.web.server import Address

    say, lobby = words(language).say, Lobby(language=language)
    with (
        TemporaryDirectory() as folder,  # so that it can run beside the family's own daemon
        closing(Storage(Path(folder))) as storage,
        background_log(language) as log,
    ):
        daemon = Daemon(storage, lobby, Address(*http, origins=origins), None, log)
        daemon.past.show(recording, language, "show", speed)
        server = daemon.server
        try:
            await server.start(lan=False, any_port=any_port)
            log.info(say("log.replay_at", address=server.url))
            for link in server.links[:1]:  # its token dies with the replay
                log.info(say("phones.watch_at", address=link.watch))
            if not no_browser:
                open_browser(server.url)
            await daemon.is_watched.wait()
            await daemon.run(speed)
        finally:
            await server.stop()
