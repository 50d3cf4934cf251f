"""Simulated traces with their true contacts: readings in which many hands land together.

`python -m slaptarget.bench.traces.rooms FOLDER` writes one of each room.
"""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import click

from slaptarget.bench.traces.truth import Contact, write_truth
from slaptarget.capture.trace import Scan, write_trace
from slaptarget.virtual.hand import Hand
from slaptarget.virtual.pads import CONDITIONS, Conditions, PadSimulator

_FIRST_READING_US = 560_000
_READING_US = 270_000
_HANDS = 7
_SPREAD_US = 6000
_HOLD_US = (60_000, 120_000)
_HOVER_MM = (20, 50)
_JITTER_US = 15
_LATE_SHARE = 0.002
_LATE_US = 750


@dataclass(frozen=True, slots=True)
class IdealTrace:
    """In each reading, seven hands land within 6 ms and one only hovers; fewer on few pads."""

    room: Conditions
    seed: int
    readings: int = 20
    pad_count: int = 16
    """Cut to as many as the room's scanner takes."""

    @property
    def _pads(self) -> int:
        return min(self.pad_count, self.room.most_pads)

    def contacts(self) -> list[Contact]:
        return [contact for contact, hand, _ in self._plan() if not hand.hover_mm]

    def scans(self) -> Iterator[Scan]:
        pads = PadSimulator(self._pads, self.seed, self.room)
        random = Random(f"scans {self.seed}")
        waiting = self._plan()[::-1]
        t_us = 0
        while t_us < _FIRST_READING_US + self.readings * _READING_US:
            while waiting and waiting[-1][0].t_us < t_us + _READING_US:
                contact, hand, lift_us = waiting.pop()
                pads.press(contact.pad, contact.t_us, hand)
                pads.lift(contact.pad, lift_us)
            counts = array("H", [0] * self._pads)
            pads.counts(t_us, counts)
            yield Scan(t_us, counts)
            t_us += self.room.scan_us + random.randint(-_JITTER_US, _JITTER_US)
            if random.random() < _LATE_SHARE:
                t_us += _LATE_US

    def write(self, folder: Path, name: str) -> tuple[Path, Path]:
        """Returns the paths of NAME.csv.gz and NAME.truth.csv."""
        trace, truth = folder / f"{name}.csv.gz", folder / f"{name}.truth.csv"
        write_trace(trace, self.scans())
        write_truth(truth, self.contacts())
        return trace, truth

    def _plan(self) -> list[tuple[Contact, Hand, int]]:
        """Each hand in time order, with when it lifts."""
        random = Random(f"plan {self.seed}")
        plan = []
        for reading in range(self.readings):
            start_us = _FIRST_READING_US + reading * _READING_US + random.randrange(20_000)
            pads = random.sample(range(self._pads), min(_HANDS + 1, self._pads))
            for place, pad in enumerate(pads):
                hand = Hand.draw(random, random.choice(self.room.landings))
                if place > 0 and place == len(pads) - 1:
                    hand = replace(hand, hover_mm=random.uniform(*_HOVER_MM), bounce_us=0)
                contact_us = start_us + random.randrange(_SPREAD_US)
                contact = Contact(reading, pad, contact_us, round(hand.area_cm2))
                plan.append((contact, hand, contact_us + random.randint(*_HOLD_US)))
        return sorted(plan, key=lambda entry: entry[0].t_us)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--readings", default=20, show_default=True, type=click.IntRange(1, 10_000))
def _write_rooms(folder: Path, seed: int, readings: int) -> None:
    """Write a simulated trace and its truth file for each room."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, room in CONDITIONS.items():
        click.echo(IdealTrace(room, seed, readings).write(folder, f"simulated_{name}")[0])


if __name__ == "__main__":
    _write_rooms()
