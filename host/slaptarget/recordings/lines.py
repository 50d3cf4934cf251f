"""Reads and writes the lines of a recording: JSON Lines, a start and then events."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

import msgspec

from slaptarget.errors import BadInput
from slaptarget.games import events
from slaptarget.games.listing import GAMES, any_event, any_start
from slaptarget.messages import LANGUAGES, Language, Phrase
from slaptarget.text import encoding_of

MAX_BYTES = 50_000_000
MAX_LINE_CHARACTERS = 1_000_000  # a start line holds the cards that were dealt

_WHOLE_FLOATS_AS_INTS = msgspec.json.Decoder(
    float_hook=lambda text: int(number) if (number := float(text)).is_integer() else number
)
_Line = TypeVar("_Line")


def encode_line(line: events.Start | events.Event) -> bytes:
    return msgspec.json.format(msgspec.json.encode(line), indent=0) + b"\n"


class Recording:
    """Iterating gives each event, with its line number. A malformed line is `BadInput`."""

    def __init__(self, data: bytes, name: object, warn: Callable[[str], None]) -> None:
        self.name = name
        self.torn = False  # whether a last line that was cut short has been dropped
        self._data = data
        self._warn = warn
        if len(data) > MAX_BYTES:
            raise BadInput(name, Phrase("recording.too_large", limit=MAX_BYTES // 1_000_000))
        number, line = next(self._lines(), (0, ""))
        if not line:
            raise BadInput(name, Phrase("recording.empty"))
        self.setup = self._parse_start(number, line)

    @property
    def language(self) -> Language | None:
        """The one that it was played in, if it says so and there is a catalogue for it."""
        return self.setup.language if self.setup.language in LANGUAGES else None

    def __iter__(self) -> Iterator[tuple[int, events.Event]]:
        decoder = msgspec.json.Decoder(any_event())
        last_us, seats = 0, len(self.setup.players)
        for number, line in islice(self._lines(), 1, None):
            try:
                event = _decode(decoder, line)
                event.check_seats(seats)
            except (ValueError, RecursionError, msgspec.DecodeError) as error:
                if not line.endswith("\n") and not _is_json(line):
                    if not self.torn:
                        self._warn(Phrase("recording.torn", source=self.name, line=number))
                    self.torn = True
                    return
                raise BadInput(self.name, _cause(error), number) from None
            if event.t_us < last_us:
                cause = Phrase("recording.time_goes_back", before=last_us, after=event.t_us)
                raise BadInput(self.name, cause, number)
            last_us = event.t_us
            yield number, event

    def _parse_start(self, number: int, line: str) -> events.Start:
        try:
            fields = msgspec.json.decode(line)
            if not isinstance(fields, dict) or fields.get("type") != "start":
                raise ValueError(Phrase("recording.no_start"))
            version = fields.get("format")
            if isinstance(version, int | float) and version != events.FORMAT:
                raise ValueError(Phrase("recording.format", ours=events.FORMAT, theirs=version))
            if fields.get("game") not in list(GAMES):
                raise ValueError("`game` must be " + " or ".join(f'"{name}"' for name in GAMES))
            setup: events.Start = _decode(msgspec.json.Decoder(any_start()), line)
            return setup
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise BadInput(self.name, _cause(error), number) from None

    def _lines(self) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(text_lines(self._data), 1):
            if len(line) > MAX_LINE_CHARACTERS and line[MAX_LINE_CHARACTERS] != "\n":
                cause = Phrase("recording.line_too_long", limit=MAX_LINE_CHARACTERS)
                raise BadInput(self.name, cause, number)
            if line.strip():
                yield number, line


def open_recording(path: Path, warn: Callable[[str], None]) -> Recording:
    with path.open("rb") as file:
        return Recording(file.read(MAX_BYTES + 1), path, warn)


def as_written_here(data: bytes, drop_last_line: bool) -> bytes:
    """The same lines in UTF-8, each ended with a line feed. Only an unended one is dropped."""
    written = io.BytesIO()
    for line in text_lines(data):
        if line.endswith("\n") or not drop_last_line:
            written.write(line.removesuffix("\n").encode() + b"\n")
    return written.getvalue()


def text_lines(data: bytes) -> Iterator[str]:
    """A line past the limit comes in pieces, so that it is never all in memory."""
    # The start line decides, so that damage further on cannot garble the players' names.
    start = re.split(rb"\}[\r\n]", data[:MAX_LINE_CHARACTERS], maxsplit=1)[0]
    text = io.TextIOWrapper(io.BytesIO(data), encoding_of(start), errors="replace")
    return iter(partial(text.readline, MAX_LINE_CHARACTERS + 1), "")


def _decode(decoder: msgspec.json.Decoder[_Line], line: str) -> _Line:
    try:
        return decoder.decode(line)
    except msgspec.ValidationError:  # scripts and people also write 1000000 as 1000000.0 or 1e6
        decoded: _Line = msgspec.convert(_WHOLE_FLOATS_AS_INTS.decode(line), decoder.type)
        return decoded


def _is_json(line: str) -> bool:
    try:
        msgspec.json.decode(line)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _cause(error: Exception) -> Phrase:
    if error.args and isinstance(error.args[0], Phrase):
        return error.args[0]
    if isinstance(error, RecursionError):
        return Phrase("recording.too_deep")
    if isinstance(error, msgspec.DecodeError) and not isinstance(error, msgspec.ValidationError):
        return Phrase("recording.not_json", text=str(error).removeprefix("JSON is malformed: "))
    return Phrase("recording.bad_line", text=str(error).replace("$.", "")[:200])
