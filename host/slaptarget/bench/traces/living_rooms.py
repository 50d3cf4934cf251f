"""Simulated scenes with their true contacts: a family plays some readings in a living room.

`python -m slaptarget.bench.traces.living_rooms FOLDER` writes one of each room and style.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click

from slaptarget.bench.traces.scanning import DEFAULT_SCANNER, scan_scene
from slaptarget.bench.traces.scene_file import write_scene
from slaptarget.bench.traces.truth import Contact, write_truth
from slaptarget.capture.trace import Scan
from slaptarget.virtual.circuits import Circuit
from slaptarget.virtual.living_room import LIVING_ROOMS, LivingRoom, living_room
from slaptarget.virtual.players import Players
from slaptarget.virtual.scene import Scene
from slaptarget.virtual.touches import IN_RANGE_US

_QUIET_US = 500_000
_SPREAD_US = 6000  # of the slaps on pads
_HOLD_US = (60_000, 120_000)
_REST_US = (100_000, 200_000)  # when hands are laid down, from the start of a pile's reading
_FIRST_ARRIVAL_US = 620_000
_FLIGHT_US = (120_000, 230_000)
_ARRIVAL_GAP_US = (300, 4000)  # the least that lets a hand under another, and the mean beyond it
_PILE_STAYS_US = 100_000
_UNPILING_US = 12_000  # from one hand leaving the top to the next


@dataclass(frozen=True, slots=True)
class Evening:
    """In each reading other people sit down, and every seat slaps within a few milliseconds."""

    room: str | LivingRoom
    seed: int
    readings: int = 20
    seats: int = 7
    pile: bool = False

    def contacts(self) -> list[Contact]:
        return [contact for _, contacts, _ in self._play() for contact in contacts]

    def scene(self) -> Iterator[Scene]:
        """In parts, as `scene_parts` gives them."""
        from_us = 0
        for players, _, until_us in self._play():
            yield from players.scenes(from_us, until_us)
            from_us = until_us

    def scans(self, scanner: str | Circuit = DEFAULT_SCANNER) -> Iterator[Scan]:
        return scan_scene(self.scene(), scanner, self.seed)

    def write(self, folder: Path, name: str) -> tuple[Path, Path]:
        """Returns the paths of NAME.scene.csv.gz and NAME.truth.csv."""
        scene, truth = folder / f"{name}.scene.csv.gz", folder / f"{name}.truth.csv"
        write_scene(scene, self.scene())
        write_truth(truth, self.contacts())
        return scene, truth

    def _play(self) -> Iterator[tuple[Players, list[Contact], int]]:
        """Each reading's contacts, and a time by which every hand is far from the disc."""
        players = Players(2 * self.seats, self.seed, living_room(self.room), self.pile)
        random = Random(f"evening {self.seed}")
        start_us = _QUIET_US
        for reading in range(self.readings):
            players.change_seats()
            seats = random.sample(range(self.seats), self.seats)
            pads = [2 * seat + random.randrange(2) for seat in seats]
            play = _pile_up if self.pile else _slap_pads
            hands, lifted_us = play(players, pads, start_us + random.randrange(20_000), random)
            start_us = (lifted_us + IN_RANGE_US) // 1000 * 1000
            yield players, [Contact(reading, *hand) for hand in hands], start_us
            players.forget(start_us + IN_RANGE_US)


_Reading = tuple[list[tuple[int, int, int]], int]
"""Each hand's pad, contact and area, in order; and when the last was lifted."""


def _slap_pads(players: Players, pads: list[int], start_us: int, random: Random) -> _Reading:
    times_us = sorted(start_us + IN_RANGE_US + random.randrange(_SPREAD_US) for _ in pads)
    hands = []
    for pad, contact_us in zip(pads, times_us, strict=True):
        players.press(pad, contact_us, hand := players.draw_hand())
        players.lift(pad, contact_us + random.randint(*_HOLD_US))
        hands.append((pad, contact_us, round(hand.area_cm2)))
    return hands, times_us[-1] + _HOLD_US[1]


def _pile_up(players: Players, pads: list[int], start_us: int, random: Random) -> _Reading:
    least_us, mean_us = _ARRIVAL_GAP_US
    contact_us, hands = start_us + IN_RANGE_US + _FIRST_ARRIVAL_US, []
    for pad in pads:
        hand = players.draw_hand()
        for resting in (pad, pad ^ 1):
            players.rest(resting, start_us + IN_RANGE_US + random.randint(*_REST_US), hand)
        contact_us += least_us + round(random.expovariate(1 / mean_us))
        players.to_centre(pad, contact_us, random.randint(*_FLIGHT_US), hand)
        hands.append((pad, contact_us, round(hand.area_cm2)))
    lift_us = contact_us + _PILE_STAYS_US
    for pad in reversed(pads):
        lift_us += _UNPILING_US
        players.leave_centre(pad, lift_us)
        players.lift(pad ^ 1, lift_us + _PILE_STAYS_US)
    return hands, lift_us + _PILE_STAYS_US


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--room", "rooms", type=click.Choice(list(LIVING_ROOMS)), multiple=True)
@click.option("--style", "styles", type=click.Choice(["pads", "pile"]), multiple=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--readings", default=20, show_default=True, type=click.IntRange(1, 1000))
def _write_scenes(
    folder: Path, rooms: tuple[str, ...], styles: tuple[str, ...], seed: int, readings: int
) -> None:
    """Write a simulated scene and its truth file for each room and style, or for those named."""
    folder.mkdir(parents=True, exist_ok=True)
    for style in styles or ("pads", "pile"):
        for room in rooms or LIVING_ROOMS:
            evening = Evening(room, seed, readings, pile=style == "pile")
            click.echo(evening.write(folder, f"simulated_{style}_{room}")[0])


if __name__ == "__main__":
    _write_scenes()
