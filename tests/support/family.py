"""A family with habits plays whole games to the referee, and the rulebook checks each verdict.

The habits of the demo are joined here by others, and by a target that misses things.
"""

from collections import Counter, defaultdict
from random import Random

from msgspec.structs import replace

from slap_protocol.reports import Lost
from slaptarget.bots.declic import DeclicBot, habits
from slaptarget.bots.declic.habits import MS, go_away, word_us
from slaptarget.bots.declic.race import moved
from slaptarget.bots.dry_run import DryRun
from slaptarget.games.declic import events
from slaptarget.games.events import Verdict
from slaptarget.recordings import pad_log
from slaptarget.virtual.orders import Back, Lift, Press, Rest, Tap, ToCentre
from tests.support.games import cards, declic


def palm_goes_back_during_the_race(race, random):
    at_us = word_us(race) + random.randrange(200 * MS, 1200 * MS)
    race.fidgets += [Rest(race.palms, at_us), Lift(race.palms, at_us + 2500 * MS)]


def reader_leaves_one_hand_down(race, random):
    other = race.palms[0] ^ 1
    race.ready_us[other] = race.start_us
    race.fidgets.append(Rest((other,), race.start_us + random.randrange(100 * MS, 1400 * MS)))


def reader_starts_again(race, random):
    from_us, for_us = race.hold_us, random.randrange(700 * MS, 1500 * MS)
    race.postpone(for_us + random.randrange(200 * MS, 2000 * MS))
    race.fidgets += [Press(race.palms, from_us), Lift(race.palms, from_us + for_us)]


def slaps_between_sentences(race, random):
    pad, at_us = race.pad(race.hits[0]), race.start_us + random.randrange(1300 * MS, 2000 * MS)
    race.postpone(random.randrange(1000 * MS, 3000 * MS))
    if race.is_pile:
        race.fidgets += [ToCentre(pad, at_us), Back((pad,), at_us + 300 * MS)]
    else:
        race.fidgets.append(Tap((pad,), at_us))


def changes_their_mind(race, random):
    hit = moved(race.hits[0], random.randrange(450 * MS, 900 * MS))
    race.hits.append(replace(hit, hand="left" if hit.hand == "right" else "right"))


def nobody_slaps(race, random):
    race.hits.clear()


def only_one_slaps(race, random):
    del race.hits[1:]


def everyone_is_slow(race, random):
    late_us = random.randrange(500 * MS, 2500 * MS)
    race.hits = [moved(hit, late_us) for hit in race.hits]


def hand_stays_in_the_lap(race, random):
    idle = race.pad(race.hits[0]) ^ 1
    race.fidgets.append(Lift((idle,), race.ready_us[idle] + 400 * MS))


def everyone_takes_the_hand_back(race, random):
    for hit in race.hits:
        race.fidgets.append(Back((race.pad(hit),), hit.t_us + random.randrange(200 * MS, 900 * MS)))


def everyone_scratches(race, random):
    for hit in race.hits:
        at_us = word_us(race) + random.randrange(-1000 * MS, 200 * MS)
        go_away(race, race.pad(hit) ^ 1, at_us, random.randrange(300 * MS, 3000 * MS))


def reader_forgets_the_truth(race, random):
    """And reads on. The truth that comes next is for another sentence, with the other hands."""
    if not race.state.is_marked:
        word = word_us(race)
        race.fidgets += [one for one in race.movements() if one.at_us >= race.hold_us]
        race.hits = [replace(h, hand="left" if h.hand == "right" else "right") for h in race.hits]
        race.fidgets += [Back((race.pad(hit) ^ 1,), word + 4000 * MS) for hit in race.hits]
        race.postpone(word + 5000 * MS - race.hold_us)


def link_loses_events(race, random):
    """`Family` drops them."""


RIGHT_ROWS = {
    habits.tidy,
    habits.palm_is_back_at_once,
    habits.palm_never_left,
    habits.reader_drums_first,
    habits.reader_rests_both_hands,
    habits.reader_forgets_to_hold,
    habits.player_drums,
    habits.feints,
    habits.rests_late,
    habits.lifts_the_resting_hand,
    habits.is_a_slow_child,
}
_EITHER_STYLE = (
    palm_goes_back_during_the_race,
    reader_leaves_one_hand_down,
    reader_starts_again,
    slaps_between_sentences,
    changes_their_mind,
    reader_forgets_the_truth,
    nobody_slaps,
    only_one_slaps,
    everyone_is_slow,
    link_loses_events,
)
HABITS = {
    "pads": (*habits.ON_THE_PADS, *_EITHER_STYLE),
    "pile": (
        *habits.IN_THE_PILE,
        *_EITHER_STYLE,
        hand_stays_in_the_lap,
        everyone_takes_the_hand_back,
        everyone_scratches,
    ),
}
MISSED_ABOVE = 0.01  # of hands that land on another, the share that the centre does not feel


def rulebook(race):
    """Who may win and who may pay. Written apart from the game's own rules."""
    firsts, lifts = {}, bool(race.palms) or race.state.host_reads
    for hit in sorted(race.hits, key=lambda hit: hit.t_us):
        first = firsts.setdefault(hit.seat, [hit, False])
        apart_us = abs((hit.left_us or hit.t_us) - (first[0].left_us or first[0].t_us))
        first[1] |= hit.hand != first[0].hand and apart_us <= (150 * MS if race.is_pile else 600)
    right, wrong = [], []
    for hit, both in firsts.values():
        is_early = lifts and (hit.left_us or hit.t_us) < (race.word_us or 0) - 250 * MS
        at_us = hit.t_us - race.state.setup.head_start_ms(hit.seat) * MS
        is_right = not both and (hit.hand == "right") == race.truth
        (right if is_right else wrong).append((is_right and is_early, at_us, hit.seat))

    def level(hands):
        first = min(hands, default=None)
        return {s for early, t, s in hands if early == first[0] and t - first[1] <= 600} or {None}

    payers = {None} if race.state.tiebreak else level(wrong)
    return level(right), payers | {None} if len(payers) > 1 else payers


class Family(DryRun):
    """One game. `results` has each sentence's habit, with what came of it."""

    def __init__(self, seed, style, has_centre, choices=None):
        self.random = random = Random(seed)
        players = random.randint(3, 8)
        options = {"cards": cards(*random.choices([True, False], k=5))} if seed % 2 else {}
        if seed % 5 == 0:
            options["head_starts_ms"] = tuple(random.choices([0, 0, 300], k=players))
        self._lost = range(0)
        super().__init__(declic(players, style=style, seed=seed, **options), has_centre)
        self.bot = DeclicBot(self.order, seed, plays_everyone=True)
        self.bot.draw_habit = self._draw_habit
        self.results = []
        self._choices = choices or HABITS[style]
        self._habit = None
        self.run_until(2000 * MS)

    def play(self, most=40):
        race, habit, journalled = None, None, 0
        while not self.match.state.finished and len(self.results) < most:
            state = self.match.state
            if state.reader is None:  # a tiebreak that the host reads has no habits
                break
            self.bot.follow(state, self.now_us)
            if self.bot.race is not race:
                if race:
                    self._grade(race, habit, self.journal[journalled:])
                race, habit, journalled = self.bot.race, self._habit, len(self.journal)
            self.run_until(max(self.bot.busy_until_us, self.now_us + 250 * MS))
            assert self.now_us < race.start_us + 120_000 * MS, f"stuck on {habit.__name__}"
        if race and self.journal[journalled:] and isinstance(self.journal[-1], Verdict):
            self._grade(race, habit, self.journal[journalled:])
        return self.results

    def _note(self, lines, said):
        """On the family's clock, from which the game's slips at each loss."""
        slip_us = self.referee.clock.device_us(0) or 0
        race = any(isinstance(line, events.Redraw) for line in lines) and self.bot.race
        if race and self.now_us < race.hold_us:  # in time for the reader to see the new one
            race.truth = self.match.state.sentence.answer
        self.journal += [replace(line, t_us=line.t_us + slip_us) for line in lines]

    def _draw_habit(self, race):
        self._habit = self.random.choice(self._choices)
        if self._habit is link_loses_events:
            from_us = self.random.randrange(race.hold_us - 500 * MS, word_us(race) + 1500 * MS)
            self._lost = range(from_us, from_us + self.random.randrange(50 * MS, 900 * MS))
        return self._habit

    def _report(self, hand):
        if hand.t_us in self._lost:
            self.hands.append(None)
            return
        self._own_up()
        # By the pile's ruling 5, a second hand that is felt stands against a first that was not.
        may_be_missed = isinstance(hand, pad_log.Arrival) and self._habit is not changes_their_mind
        if may_be_missed and self.random.random() < MISSED_ABOVE:
            landed_us = [hit.t_us for hit in self.bot.race.hits]
            if hand.t_us in landed_us and hand.t_us > min(landed_us):
                return
        super()._report(hand)

    def _beat(self):
        if self.now_us not in self._lost:
            self._own_up()
            super()._beat()

    def _own_up(self):
        if self.hands and self.hands[-1] is None:
            self.hands.append(pad_log.Gap(self.now_us, "lost"))
            self.referee.on_report(Lost(1), host_ns=0)

    def _grade(self, race, habit, lines):
        verdicts = [line for line in lines if isinstance(line, Verdict)]
        winners, payers = rulebook(race)
        was_unread = len(verdicts) > 1 or any(v.t_us < (race.word_us or 0) for v in verdicts)
        if was_unread or any(v.winner not in winners or v.payer not in payers for v in verdicts):
            outcome = "WRONG"
        elif not verdicts:
            is_void = any(isinstance(line, events.Void) for line in lines)
            outcome = "void" if is_void else "no reading"
        else:
            is_asked = any(isinstance(line, events.Reply | events.Pick) for line in lines)
            outcome = "asked" if is_asked else "right"
        self.results.append((habit, outcome, race, lines))


def tally(style, has_centre, readings, first_seed=0):
    """How each habit came out, over at least this many sentences."""
    outcomes, seed = defaultdict(Counter), first_seed
    while readings > 0:
        for habit, outcome, *_ in Family(seed, style, has_centre).play():
            outcomes[habit][outcome] += 1
            readings -= 1
        seed += 1
    return outcomes


def unasked_share(outcomes):
    rows = sum((outcomes[habit] for habit in RIGHT_ROWS), Counter())
    return rows["right"] / rows.total()
