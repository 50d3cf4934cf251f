"""What families do instead of playing tidily. Each habit changes one race."""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from slaptarget.bots.declic.race import Race, moved, pads
from slaptarget.virtual.orders import Back, Lift, Rest, Tap

Habit = Callable[[Race, Random], None]
MS = 1000


def tidy(race: Race, random: Random) -> None:
    pass


def palm_is_back_at_once(race: Race, random: Random) -> None:
    race.hold_us = race.start_us + random.randrange(100 * MS, 900 * MS)
    race.ready_us[race.palms[0]] = race.start_us


def palm_never_left(race: Race, random: Random) -> None:
    race.hold_us = race.ready_us[race.palms[0]] = race.start_us


def reader_drums_first(race: Race, random: Random) -> None:
    from_us = race.hold_us
    race.postpone(random.randrange(500 * MS, 3000 * MS))
    drum(race, (race.palms[0], race.palms[0] ^ 1), from_us, race.hold_us - 300 * MS, random)


def reader_rests_both_hands(race: Race, random: Random) -> None:
    other = race.palms[0] ^ 1
    race.ready_us[other] = race.start_us
    race.fidgets.append(Rest((other,), race.hold_us + random.randrange(-300 * MS, 300 * MS)))
    race.fidgets.append(Lift((other,), word_us(race) + random.randrange(80 * MS)))


def reader_forgets_to_hold(race: Race, random: Random) -> None:
    race.palms = ()


def player_drums(race: Race, random: Random) -> None:
    """In a pile the idle hand never stops. On the pads, each beat would be an answer."""
    hit = race.hits[0]
    if race.is_pile:
        drum(race, (race.pad(hit) ^ 1,), race.hold_us, hit.t_us + 500 * MS, random)
    else:
        from_us = race.hold_us
        race.postpone(random.randrange(1000 * MS, 4000 * MS))
        drum(race, pads(race.state, [hit.seat]), from_us, race.hold_us - 300 * MS, random)


def slaps_early(race: Race, random: Random) -> None:
    hit = race.hits[0]
    early_us = word_us(race) - random.randrange(300 * MS, 1100 * MS)
    race.hits[0] = moved(hit, early_us - (hit.left_us or hit.t_us))


def slaps_with_both_hands(race: Race, random: Random) -> None:
    hit = moved(race.hits[0], random.randrange(60 * MS) if race.is_pile else 0)
    race.hits.append(replace(hit, hand="left" if hit.hand == "right" else "right"))


def does_not_slap(race: Race, random: Random) -> None:
    del race.hits[0]


def feints(race: Race, random: Random) -> None:
    hit, away_us = race.hits[0], random.randrange(200 * MS, 700 * MS)
    go_away(race, race.pad(hit) ^ random.randrange(2), hit.left_us or 0, away_us)
    race.hits[0] = moved(hit, away_us + random.randrange(100 * MS, 300 * MS))


def rests_late(race: Race, random: Random) -> None:
    for pad in pads(race.state, [race.hits[0].seat]):
        race.ready_us[pad] = word_us(race) - random.randrange(550 * MS, 1200 * MS)


def lifts_the_resting_hand(race: Race, random: Random) -> None:
    hit = race.hits[0]
    race.fidgets.append(Lift((race.pad(hit) ^ 1,), hit.t_us + random.randrange(500 * MS)))


def takes_the_hand_back(race: Race, random: Random) -> None:
    hit = race.hits[0]
    race.fidgets.append(Back((race.pad(hit),), hit.t_us + random.randrange(300 * MS, 1500 * MS)))


def is_a_slow_child(race: Race, random: Random) -> None:
    race.hits[0] = replace(race.hits[0], t_us=(race.hits[0].left_us or 0) + 800 * MS)


def hovers_and_lands(race: Race, random: Random) -> None:
    hit = race.hits[0]
    race.hits[0] = replace(hit, t_us=hit.t_us + random.randrange(500 * MS, 1800 * MS))


def hovers_and_goes_back(race: Race, random: Random) -> None:
    hit = race.hits.pop(0)
    go_away(race, race.pad(hit), hit.left_us or 0, random.randrange(600 * MS, 4000 * MS))


def scratches_and_slaps(race: Race, random: Random) -> None:
    from_us = word_us(race) + random.randrange(-1100 * MS, 400 * MS)
    go_away(race, race.pad(race.hits[0]) ^ 1, from_us, random.randrange(1000 * MS, 4000 * MS))


def scratches_and_never_slaps(race: Race, random: Random) -> None:
    scratches_and_slaps(race, random)
    del race.hits[0]


def two_reach_for_a_drink(race: Race, random: Random) -> None:
    _take_a_break(race, [race.pad(hit) for hit in race.hits[:2]], random)


def everyone_sits_back(race: Race, random: Random) -> None:
    """The reader too, who was leaning on both pads."""
    race.fidgets.append(Rest((race.palms[0], race.palms[0] ^ 1), race.start_us + 900 * MS))
    _take_a_break(race, list(race.ready_us), random)


def word_us(race: Race) -> int:
    assert race.word_us is not None
    return race.word_us


def go_away(race: Race, pad: int, from_us: int, for_us: int) -> None:
    race.fidgets += [Lift((pad,), from_us), Rest((pad,), from_us + for_us)]


def drum(race: Race, beaten: tuple[int, ...], t_us: int, until_us: int, random: Random) -> None:
    while t_us < until_us:
        pad, for_us = random.choice(beaten), random.randrange(70 * MS, 180 * MS)
        if race.is_pile and pad in pads(race.state, race.state.answering):
            go_away(race, pad, t_us, for_us)
        else:
            race.fidgets.append(Tap((pad,), t_us, for_us))
        t_us += for_us + random.randrange(80 * MS, 250 * MS)


def _take_a_break(race: Race, leaving: list[int], random: Random) -> None:
    from_us, answering = race.hold_us + 500 * MS, pads(race.state, race.state.answering)
    race.postpone(7000 * MS)
    for pad in leaving:
        at_us = from_us + random.randrange(800 * MS)
        if pad in answering:
            go_away(race, pad, at_us, random.randrange(2000 * MS, 5500 * MS))
        else:
            race.fidgets.append(Lift((pad,), at_us))


ON_THE_PADS: tuple[Habit, ...] = (
    tidy,
    palm_is_back_at_once,
    palm_never_left,
    reader_drums_first,
    reader_rests_both_hands,
    reader_forgets_to_hold,
    player_drums,
    slaps_early,
    slaps_with_both_hands,
    does_not_slap,
)
IN_THE_PILE: tuple[Habit, ...] = (
    *ON_THE_PADS,
    feints,
    rests_late,
    lifts_the_resting_hand,
    takes_the_hand_back,
    is_a_slow_child,
    hovers_and_lands,
    hovers_and_goes_back,
    scratches_and_slaps,
    scratches_and_never_slaps,
    two_reach_for_a_drink,
    everyone_sits_back,
)
