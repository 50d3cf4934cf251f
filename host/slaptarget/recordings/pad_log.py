"""A pad log: all that a game's referee was given, kept beside the journal that it made of it.

The journal says what the hands meant. This says what they did, so that a game can be judged again.
Times are game time, and docs/recordings.md describes each line.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from slap_protocol import codes, reports, ticks
from slaptarget.errors import BadInput, read_at_most
from slaptarget.games import events
from slaptarget.games.listing import any_event
from slaptarget.recordings.journal import beside, prepare_to_append
from slaptarget.recordings.lines import Recording, text_lines

ENDING = ".pads"
MARK = b'{"type": "open"'
MAX_BYTES = 5_000_000  # some 70,000 hands
MAX_DAYS = 7  # of game time, which a replay goes through half a second at a time
_MAX_US = MAX_DAYS * 86_400_000_000

Pad = Annotated[int, Meta(ge=0, lt=codes.MAX_PADS)]
Uncertainty = Annotated[int, Meta(ge=0, le=ticks.MASK)]
Cause = Literal["lost", "reset", "unplugged", "resumed"]


class _Entry(Struct, frozen=True, gc=False, tag_field="type"):
    t_us: events.Microseconds


class Open(_Entry, frozen=True, tag="open"):
    """The game begins, or is resumed from its journal. Only here may time go back."""

    has_target: bool
    has_centre: bool = False
    format: Literal[1] = 1


class Watch(_Entry, frozen=True, tag="watch"):
    """The pads are followed from here on, until a gap or a pause."""

    pads_down: tuple[Pad, ...] = ()


class Press(_Entry, frozen=True, tag="press"):
    pad: Pad
    uncertainty_us: Uncertainty


class Release(_Entry, frozen=True, tag="release"):
    pad: Pad


class Arrival(_Entry, frozen=True, tag="arrival"):
    pad: Pad
    uncertainty_us: Uncertainty


class Gap(_Entry, frozen=True, tag="gap"):
    """The pads went unwatched: events were lost, the target restarted or went, or the host did."""

    cause: Cause
    has_centre: bool = False  # after it


class Command(_Entry, frozen=True, tag="command", omit_defaults=True):
    """From a phone or the voice, whether or not the rules then took it."""

    event: Any  # an `events.Event` of any game
    was_waiting: bool = False  # for the watermark, when the gap before it came


class Screens(_Entry, frozen=True, tag="screens"):
    """What the gestures are told about the phones."""

    has_controller: bool = False
    is_deciding: bool = False
    secret_is_unopened: bool = False


class Wait(_Entry, frozen=True, tag="wait"):
    """No hand moved until now, and the referee decided something from that."""


Hand = Press | Release | Arrival
Entry = Open | Watch | Hand | Gap | Command | Screens | Wait
Note = Callable[[Entry], None]


def hand_of(report: reports.Hit | reports.Release | reports.Arrival, t_us: int) -> Hand:
    if isinstance(report, reports.Release):
        return Release(t_us, report.pad)
    kind = Press if isinstance(report, reports.Hit) else Arrival
    return kind(t_us, report.pad, report.uncertainty_us)


def report_of(hand: Hand, device_us: int) -> reports.Hit | reports.Release | reports.Arrival:
    if isinstance(hand, Release):
        return reports.Release(hand.pad, device_us)
    kind = reports.Hit if isinstance(hand, Press) else reports.Arrival
    return kind(hand.pad, device_us, hand.uncertainty_us)


class PadLog:
    """Appends to the pad log of a journal. It gives up in silence, as no game depends on it.

    A game that never had a target leaves no file, nor does one whose beginning has no log.
    """

    def __init__(self, journal: Path) -> None:
        self._path = beside(journal, ENDING)
        self._unwritten = b""
        self._has_file = False
        self._is_closed = journal.exists() and not journal.is_file()  # a pipe, or a device

    def note(self, entry: Entry) -> None:
        if self._is_closed:
            return
        self._unwritten += msgspec.json.format(msgspec.json.encode(entry), indent=0) + b"\n"
        try:
            if isinstance(entry, Open) and self._path.exists():
                prepare_to_append(self._path, torn=True)
                self._has_file = True
            elif entry.t_us > (0 if isinstance(entry, Open) else _MAX_US):
                self.close()
            elif isinstance(entry, Watch) and not self._has_file:
                self._path.touch()
                self._has_file = True
            if self._has_file and not self._is_closed:
                self._write()
        except OSError:
            self.close()

    def close(self) -> None:
        self._is_closed = True

    def _write(self) -> None:
        """The file is not held open, and one that has been deleted is not begun again."""
        with self._path.open("r+b") as file:
            if file.seek(0, os.SEEK_END) + len(self._unwritten) > MAX_BYTES:
                self.close()
            else:
                file.write(self._unwritten)
        self._unwritten = b""


def read_pad_log(recording: Recording, warn: Callable[[str], None]) -> list[Entry] | None:
    """None if the recording has none, or only one that lacks part of the game. Raises BadInput."""
    path = beside(Path(str(recording.name)), ENDING)
    if not path.is_file():
        return None
    entries = list(_entries(path, read_at_most(path, MAX_BYTES), len(recording.setup.players)))
    if _covers(entries, until_us=max((event.t_us for _, event in recording), default=0)):
        return entries
    warn(f"{path}: it lacks part of the game, so only the journal is used")
    return None


def _entries(path: Path, data: bytes, seats: int) -> Iterator[Entry]:
    decoder: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)
    last_us, played_us, is_open = 0, 0, False
    for number, line in enumerate(text_lines(data), 1):
        if not line.strip():
            continue
        try:
            entry = decoder.decode(line)
            if isinstance(entry, Command):
                entry = replace(entry, event=msgspec.convert(entry.event, any_event()))
                entry.event.check_seats(seats)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            if not line.endswith("\n"):  # torn by a crash
                return
            raise BadInput(path, f"not a line of a pad log ({str(error)[:200]})", number) from None
        if isinstance(entry, Open):
            is_open = True
        elif not is_open:
            raise BadInput(path, "a pad log begins with an `open` line", number)
        elif entry.t_us < last_us:
            raise BadInput(path, f"t_us goes back from {last_us} to {entry.t_us}", number)
        played_us += max(entry.t_us - last_us, 0)
        if played_us > _MAX_US:
            raise BadInput(path, f"the game lasts more than {MAX_DAYS} days", number)
        last_us = entry.t_us
        yield entry


def _covers(entries: Sequence[Entry], until_us: int) -> bool:
    """A full disk, the size limit or a power cut leaves a log that the journal has outrun."""
    reached_us = 0
    for entry in entries:
        if isinstance(entry, Open) and entry.t_us > reached_us:
            return False
        reached_us = entry.t_us
    return reached_us >= until_us and any(isinstance(entry, Watch) for entry in entries)
