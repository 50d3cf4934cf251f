"""The pile, from the pads to the verdict. Seat 0 reads. Pad 2s is seat s's left."""

import pytest
from msgspec.structs import replace

from slap_protocol.reports import Arrival, Lost
from slaptarget.games.announcements import Phrasebook
from slaptarget.games.declic.view import declic_view
from slaptarget.games.match import Match
from tests.support import events
from tests.support.games import MS, SECOND, Game, cards, declic
from tests.support.table import Table

YES, NO = 1, 0


class Pile(Table):
    def __init__(self, players=4, has_centre=True, **options):
        super().__init__(declic(players, style="pile", **options), has_centre=has_centre)
        self.press(*range(2, 2 * players))
        self.wait(10 * SECOND)

    def read(self, *moves):
        """Moves are (milliseconds after the last word, method, pad)."""
        self.press(1)
        now_ms = -2000
        for at_ms, move, pad in sorted([(0, "lift", 1), *moves]):
            self.wait((at_ms - now_ms) * MS)
            now_ms = at_ms
            getattr(self, move)(pad)
        return self

    def land(self, pad):
        self.send(Arrival(pad, self.device_us, 600))

    def answer(self, *pads):
        self.wait(4 * SECOND)
        self.tap(*pads)
        self.wait(SECOND)
        return self

    @property
    def verdict(self):
        return self.state.last and (self.state.last.winner, self.state.last.payer)

    @property
    def question(self):
        question = declic_view(self.state).question
        if question and question.kind == "verdict":
            return ("verdict", question.winner, question.payer)
        return question and (question.kind, question.seat)

    @property
    def last_words(self):
        return Phrasebook("en", "ABCDEFGH").phrase(self.said[-1])


def timed(pad, lands_ms, leaves_ms=None):
    return [
        (lands_ms - 170 if leaves_ms is None else leaves_ms, "lift", pad),
        (lands_ms, "land", pad),
    ]


def test_1_the_hand_that_leaves_is_the_answer_and_its_arrival_is_its_time():
    pile = Pile().read(*timed(3, 404, leaves_ms=100), *timed(5, 400), *timed(6, 380)).answer(YES)
    assert (pile.verdict, pile.state.last.lead_us) == ((2, 3), 4 * MS)


def test_a_slap_on_ones_own_pad_is_no_answer():
    pile = Pile().read((100, "lift", 3), (200, "press", 3)).answer(YES)
    assert pile.state.last.reading.hands == ()


@pytest.mark.parametrize(("leaves_ms", "winner"), [(-251, 2), (-250, 1)])
def test_2_a_hand_that_leaves_too_soon_is_early_whenever_it_lands(leaves_ms, winner):
    pile = Pile().read(*timed(3, 100, leaves_ms), *timed(5, 500)).answer(YES)
    assert pile.verdict == (winner, None)


def test_2_a_hand_that_never_rested_is_early():
    pile = Pile()
    pile.lift(3)
    pile.send(Lost(1))
    pile.wait(2 * SECOND)
    assert pile.read((100, "land", 3), *timed(5, 500)).answer(YES).verdict == (2, None)


@pytest.mark.parametrize("feint", [(50, 900), (-1500, 900)])
def test_2_a_hand_that_comes_back_is_no_answer_and_may_go_again(feint):
    moves = [(feint[0], "lift", 2), (feint[1], "press", 2), *timed(3, 1500), *timed(5, 1600)]
    assert Pile().read(*moves).answer(YES).verdict == (1, None)


def left(*moves):
    """Hands that leave, each as (pad, milliseconds), and are not felt."""
    return [(at_ms, "lift", pad) for pad, at_ms in moves]


def test_a_hand_that_was_in_a_lap_all_along_is_asked_about_and_taken_for_no_answer():
    pile = Pile()
    pile.lift(4)
    assert pile.read(*timed(3, 300)).answer(YES).question == ("verdict", 1, None)
    assert pile.answer(NO).last_words == "For the penalty: is C in the pile?"
    assert pile.answer(YES).verdict == (1, 2)


def test_3_two_hands_that_leave_together_are_wrong():
    pile = Pile(has_centre=False).read(*left((3, 200), (2, 350), (5, 900), (7, 1500)))
    assert pile.answer(YES, YES).verdict == (2, 1)


@pytest.mark.parametrize(("replies", "verdict"), [([YES], (2, 1)), ([NO], (1, None))])
def test_3_but_a_hand_that_was_felt_gives_way_only_if_the_table_says_so(replies, verdict):
    pile = Pile().read(*timed(3, 400), (300, "lift", 2), *timed(5, 450), *timed(7, 500))
    assert pile.answer(YES).question == ("both", 1)
    assert pile.answer(*replies).verdict == verdict


@pytest.mark.parametrize(("reply", "verdict"), [(YES, (1, None)), (NO, (2, 1))])
def test_when_both_of_a_players_hands_are_away_the_table_says_which_landed(reply, verdict):
    pile = Pile().read(*left((2, 50), (3, 201)), *timed(5, 900)).answer(YES, NO)
    assert pile.question == ("hand", 1)
    assert pile.answer(reply, YES).verdict == verdict


def test_nobody_is_asked_about_a_hand_that_decides_nothing():
    moves = [*timed(3, 300), *timed(4, 310), (600, "lift", 6), (900, "lift", 7)]
    assert Pile().read(*moves).answer(YES).verdict == (1, 2)


def test_a_resting_hand_that_lifts_after_a_timed_landing_changes_nothing():
    moves = [*timed(3, 300, leaves_ms=180), (310, "lift", 2)]
    assert Pile().read(*moves).answer(YES).verdict == (1, None)


def test_5_an_untimed_hand_decides_nothing_however_far_ahead_it_left():
    pile = Pile(has_centre=False).read(*left((3, 100), (5, 900), (6, 950))).answer(YES)
    assert pile.last_words == "B wins and D pays?"
    assert all(hand.untimed for hand in declic_view(pile.state).reading.hands)
    assert pile.answer(YES).verdict == (1, 3)
    assert (pile.state.last.lead_us, pile.state.reactions[1].best_us) == (None, None)


def test_5_nor_does_it_close_slapping_on_a_hand_that_is_slow():
    pile = Pile(3, cards=cards(True)).read((0, "lift", 3), *timed(5, 5000)).answer(NO, NO)
    assert pile.verdict == (2, None)


def test_5_nor_does_it_displace_the_hand_that_was_felt():
    pile = Pile().read((-900, "lift", 2), (1400, "press", 2), *timed(3, 1300), *timed(5, 1400))
    assert pile.answer(YES).verdict == (1, None)


@pytest.mark.parametrize(("away_ms", "question"), [(999, None), (1000, ("both", 1))])
def test_5_a_second_hand_that_was_long_away_may_have_landed_and_come_back(away_ms, question):
    moves = [(500, "lift", 2), (500 + away_ms, "press", 2), *timed(3, 700)]
    assert Pile().read(*moves).answer(YES).question == question


def test_5_with_no_centre_even_a_quick_one_may_have():
    pile = Pile(has_centre=False).read((0, "lift", 3), (400, "press", 3), (300, "lift", 5))
    assert pile.answer(YES).question == ("verdict", 2, None)
    assert pile.answer(NO, YES).verdict == (1, None)


@pytest.mark.parametrize(("gap_ms", "question"), [(1, ("lowest", 1)), (2, None)])
def test_4_nor_does_a_hand_that_may_have_its_time_from_a_child_on_the_lap(gap_ms, question):
    pile = Pile().read(*timed(3, 400), *timed(4, 400 + gap_ms), *timed(7, 450)).answer(YES)
    assert pile.question == question


def test_4_a_hand_that_hovered_takes_the_time_of_its_landing():
    assert Pile().read(*timed(3, 1400, 0), *timed(5, 700)).answer(YES).verdict == (2, None)


def test_4_a_hand_in_the_air_is_asked_about_when_slapping_closes():
    assert Pile().read(*timed(2, 200), (2900, "lift", 5)).answer(YES, YES).verdict == (2, 1)


def test_4_and_when_a_phone_gives_the_truth():
    pile = Pile(has_centre=False).read((100, "lift", 3))
    pile.submit(events.Truth(0, answer=True))
    assert pile.answer().question == ("verdict", 1, None)


def test_6_after_a_no_the_table_settles_the_card_and_then_the_penalty_with_the_pads():
    pile = Pile(6, has_centre=False).read(*left((3, 100), (5, 110), (7, 120), (8, 130), (10, 140)))
    pile.answer(YES).wait(60 * SECOND)
    asked = []
    for reply in (NO, NO, YES, NO, YES):
        asked.append(pile.last_words)
        pile.tap(reply)
    assert asked == [
        "B wins and E pays?",
        "For the card: is B in the pile, and lower than C and D?",
        "For the card: is C in the pile, and lower than D?",
        "For the penalty: is E in the pile, and lower than F?",
        "For the penalty: is F in the pile?",
    ]
    assert pile.verdict == (2, 5)
    assert [hand.seat for hand in declic_view(pile.state).reading.hands] == [2, 1, 3, 5, 4]


def test_6_every_hand_can_turn_out_not_to_be_in_the_pile():
    pile = Pile(3, has_centre=False).read(*left((3, 100), (4, 200))).answer(YES, NO, NO, NO)
    assert (pile.verdict, declic_view(pile.state).reading.hands) == ((None, None), [])
    assert pile.said[-2].nobody_slapped


def test_6_an_early_hand_wins_once_the_one_in_time_is_not_there():
    pile = Pile().read(*timed(3, -500), (300, "lift", 5)).answer(YES, NO)
    assert pile.last_words == "For the card: is C in the pile?"
    assert pile.answer(NO).verdict == (1, None)


def test_6_a_marked_sentence_with_no_centre_costs_one_tap():
    pile = Pile(3, has_centre=False, cards=cards(True)).read(*left((3, 400), (4, 500)))
    assert pile.answer(YES).verdict == (1, 2)


def test_6_a_controller_may_spare_everyone_the_penalty_but_not_withhold_a_felt_hands_card():
    pile = Pile(5).read(*(move for pad in (3, 5) for move in timed(pad, 400)), (0, "lift", 6))
    pile.answer(YES)
    for seat in (None, 2, None):
        pile.submit(events.Pick(0, seat))
        pile.wait(100 * MS)
    assert pile.verdict == (2, None)


def test_6_when_the_host_reads_any_seat_can_answer():
    pile = Pile(2, has_centre=False, cards=cards(True))
    pile.match.state = replace(pile.state, reader=None, tiebreak=(0, 1))
    pile.submit(events.Wait(0))
    pile.press(0, 1)
    pile.wait(7 * SECOND)
    pile.submit(events.Open(0))
    pile.wait(300 * MS)
    pile.lift(1, 3)
    assert pile.answer().question == ("verdict", 0, None)
    assert pile.answer(3).state.winners == (0,)


def test_7_the_question_names_a_head_start_that_could_matter():
    pile = Pile(3, head_starts_ms=(0, 0, 300)).read(*timed(3, 570), (600, "lift", 5)).answer(YES)
    assert pile.last_words == "C has a head start of 300 ms. C wins and nobody pays?"
    assert pile.answer(NO).last_words == (
        "C has a head start of 300 ms. Allowing for that, does B win the card, ahead of C?"
    )


def test_two_players_who_reach_for_a_drink_start_no_reading():
    pile = Pile(3, cards=cards(True))
    pile.press(0, 1)
    pile.wait(2 * SECOND)
    pile.lift(0, 1)
    pile.wait(500 * MS)
    pile.lift(3, 5)
    assert pile.answer().answer().kinds == []


def test_a_reader_who_forgot_to_hold_is_forgiven_two_landings_or_a_truth():
    felt, unfelt = Pile(), Pile(has_centre=False)
    for pad in (3, 5):
        felt.lift(pad)
        felt.wait(170 * MS)
        felt.land(pad)
    unfelt.lift(3, 5, 6)
    unfelt.wait(2 * SECOND)
    assert (len(felt.answer().state.reading.hands), unfelt.kinds) == (2, [])
    assert unfelt.answer(YES).question == ("verdict", 1, 3)


def test_the_hands_that_are_up_are_shown_without_giving_an_answer_away():
    pile = Pile()
    gestures = pile.referee.gestures
    pile.lift(5)
    assert gestures.hands_up == (5,)
    pile.press(1)
    pile.wait(SECOND)
    assert gestures.hands_up == (4, 5)
    pile.lift(1)
    assert gestures.hands_up == ()


def test_the_pads_style_ignores_the_centre():
    table = Table(declic(3))
    table.hold(0, for_us=SECOND)
    table.send(Arrival(3, table.device_us, 600))
    assert table.state.reading.hands == ()


def test_the_journal_of_a_pile_replays_alike():
    pile = Pile().read(*left((2, 50), (3, 300)), *timed(5, 420)).answer(YES, NO, YES, NO)
    replayed = Match(pile.match.setup)
    assert [replayed.apply(line).refusal for line in pile.lines] == [None] * len(pile.lines)
    assert (replayed.state, pile.verdict) == (pile.state, (1, None))


def test_a_hand_may_be_away_for_long_while_the_sentence_is_being_read():
    pile = Pile().read((-1300, "lift", 2), (-100, "press", 2), *timed(3, 300))
    assert pile.answer(YES).verdict == (1, None)


def test_an_early_hand_sets_no_reaction_record():
    pile = Pile().read(*timed(3, 20, leaves_ms=-900)).answer(YES)
    assert (pile.verdict, pile.state.reactions[1].best_us) == ((1, None), None)


def test_a_tiebreak_has_no_penalty_to_ask_about():
    pile = Pile()
    pile.match.state = replace(pile.state, tiebreak=(1, 2, 3))
    pile.submit(events.Wait(0))
    pile.wait(2 * SECOND)
    pile.read(*timed(3, 200), (300, "lift", 4), (300, "lift", 6)).answer(YES)
    assert pile.state.winners == (1,)


def test_both_hands_stay_wrong_in_a_recording_too():
    game = Game(declic(3, style="pile"))
    one, other = (events.Hit(SECOND, 1, side, 0, 0, untimed=True) for side in ("left", "right"))
    [hand] = game.then(one, other, replace(one, untimed=False)).reading.hands
    assert hand.both_hands


def test_the_reader_need_not_wait_once_the_pile_is_complete():
    pile = Pile(3, has_centre=False).read(*left((3, 100), (5, 400)))
    pile.wait(300 * MS)
    pile.hold(YES)
    assert pile.question == ("verdict", 1, None)


def test_one_truth_cannot_judge_hands_in_the_air_on_a_you_sentence():
    pile = Pile(has_centre=False, cards=cards("each")).read(*left((3, 100), (5, 100), (7, 100)))
    pile.wait(300 * MS)
    pile.submit(events.Truth(0, answer=True))
    assert pile.answer().question == ("truth", 1)


@pytest.mark.parametrize(("away_ms", "question"), [(549, None), (550, ("verdict", 2, None))])
def test_a_players_only_hand_may_have_landed_on_another_unfelt_and_come_back(away_ms, question):
    moves = [*timed(5, 500), (400, "lift", 2), (400 + away_ms, "press", 2)]
    assert Pile().read(*moves).answer(YES).question == question


def test_with_no_centre_everyone_who_sits_back_starts_no_reading():
    pile = Pile(3, has_centre=False, cards=cards(True))
    pile.hold(0, 1, for_us=2 * SECOND)
    pile.wait(300 * MS)
    pile.lift(2, 3, 4, 5)
    pile.wait(2 * SECOND)
    pile.press(2, 4)
    assert pile.answer().kinds == []


@pytest.mark.parametrize(("others", "kinds"), [([], []), ([5, 7], ["Read", "Open", "Hit"])])
def test_one_landing_after_a_resting_hand_lifts_is_a_stray_unless_everyone_lunged(others, kinds):
    pile = Pile()
    pile.hold(0, 1, for_us=2 * SECOND)
    pile.wait(500 * MS)
    pile.lift(3, *others)
    pile.land(3)
    assert pile.answer().kinds[:3] == kinds


@pytest.mark.parametrize("has_centre", [True, False])
def test_a_race_that_is_run_over_an_unsettled_one_voids_it(has_centre):
    pile = Pile(3, has_centre)
    moves = [*timed(3, 400), *timed(4, 500)] if has_centre else left((3, 200), (4, 300))
    pile.read(*moves).answer().press(3, 4)
    assert pile.read(*moves).answer(YES).verdict is None
    assert "Void" in pile.kinds


def test_a_sentence_that_is_read_on_through_its_void_is_not_judged():
    pile = Pile(3, cards=cards(True, False))
    pile.press(1)
    pile.wait(SECOND)
    pile.submit(events.Void(0))
    pile.wait(3 * SECOND)
    pile.lift(1)
    pile.wait(400 * MS)
    for pad in (3, 4):
        pile.lift(pad)
        pile.land(pad)
    assert (pile.answer().verdict, pile.kinds.count("Void")) == (None, 2)


@pytest.mark.parametrize(("after_ms", "verdict"), [(399, None), (400, (1, 2))])
def test_a_tap_that_comes_with_a_question_does_not_answer_it(after_ms, verdict):
    pile = Pile(3, has_centre=False, cards=cards(True)).read(*left((3, 400), (4, 500)))
    pile.wait((2500 + after_ms) * MS)
    pile.hold(YES)
    assert pile.verdict == verdict


def test_one_felt_hand_of_everyones_lunge_is_a_race_once_the_reader_gives_its_truth():
    pile = Pile(3)
    pile.lift(3, 4)
    pile.land(3)
    assert pile.answer().kinds == []
    assert pile.answer(YES, YES).verdict is None  # too long after
    pile.press(3, 4)
    pile.wait(5 * SECOND)
    pile.lift(3, 4)
    pile.land(3)
    assert pile.answer(YES, YES).verdict == (1, 2)


def test_with_no_centre_slapping_closes_though_the_hands_are_back():
    pile = Pile(3, has_centre=False).read(*left((3, 400), (4, 500)), (1800, "press", 3))
    assert pile.answer().state.reading.closed


def play(script, **options):
    """`v` presses, `^` lifts and `*` lands a pad's hand, at milliseconds after a verdict."""
    pile = Pile(3, **options)
    pile.press(1)
    pile.wait(SECOND)
    pile.lift(1)
    pile.submit(events.Truth(0, answers=(None,) * 3))
    pile.wait(MS)
    pile.lines.clear()
    now_ms, moves = 1, {"v": pile.press, "^": pile.lift, "*": pile.land}
    for move in script.split():
        pile.wait((int(move[3:]) - now_ms) * MS)
        now_ms = int(move[3:])
        moves[move[0]](int(move[1]))
    pile.wait(10 * SECOND)
    return pile


@pytest.mark.parametrize(
    "script",
    [
        "v0@700 ^0@1650 ^3@2050 *3@2200 ^4@2400 *4@2600",
        "v0@2000 ^0@3000 v0@6100 ^0@7000 ^3@7700 *3@7900 ^4@7950 *4@8100",
        "v0@2000 ^0@2300 ^3@2350 *3@2500 ^4@2900 *4@3100",
        "v0@2000 ^0@4000 v0@4200 ^3@4900 *3@5100 ^4@5300 *4@5500 ^0@5600",
    ],
    ids=["quick", "again", "tapped", "palm back"],
)
def test_a_short_hold_before_a_race_is_neither_its_truth_nor_its_last_word(script):
    pile = play(script)
    assert "Truth" not in pile.kinds
    assert [hand.seat for hand in pile.state.reading.hands] == [1, 2]
    assert not any(hand.early for hand in declic_view(pile.state).reading.hands)


@pytest.mark.parametrize(
    ("script", "has_centre"),
    [
        ("v0@2000 ^0@4000 ^3@4400 ^5@4700 *5@5000 v3@5300 v1@8500 ^1@8700", True),
        ("v0@2000 ^0@4000 ^3@4400 ^5@4700 v3@4800 v5@5100 v1@8500 ^1@8700", True),
        ("^3@4000 ^5@4200 v1@6500 ^1@6700", True),
        ("v0@1500 ^3@4500 ^4@4700 v3@6500 v4@6500 ^0@8000 v1@11400 ^1@11600", False),
        ("^3@4000 ^4@4200 v3@4950 v4@6000 v1@6500 ^1@6700", False),
    ],
    ids=["bottom hand missed", "nothing felt", "nor held", "late lift", "quickly back"],
)
def test_a_hand_that_went_unfelt_is_asked_about(script, has_centre):
    pile = play(script, has_centre=has_centre)
    assert 1 in pile.state.awaiting_pick.for_card


def test_a_hold_that_ends_as_everyone_sits_back_is_void():
    script = "v0@1500 ^0@4000 ^2@4100 ^3@4100 ^4@4300 ^5@4400"
    assert play(script, cards=cards(True)).kinds[:3] == ["Read", "Open", "Void"]


def test_with_no_centre_the_reader_can_begin_after_everyone_has_sat_back():
    rest = "v0@1500 ^0@4000 ^2@4100 ^3@4100 ^4@4300 ^5@4400 v2@9000 v3@9000 v4@9000 v5@9000"
    pile = play(f"{rest} v0@10000 ^0@12000 ^5@12400 ^3@12500 v1@16000 ^1@16100", has_centre=False)
    assert pile.question == ("verdict", 2, None)
    assert pile.answer(NO).question == ("lowest", 2)


def test_a_printed_sentence_survives_a_second_hand_that_comes_to_rest_late():
    pile = play("v0@1100 v1@1900 ^0@6000 ^1@6000 ^3@6400 *3@6600 ^4@6700 *4@6900")
    assert pile.answer(YES).verdict == (1, 2)


@pytest.mark.parametrize("has_centre", [True, False])
def test_people_who_relax_while_the_reader_ponders_void_nothing(has_centre):
    race = "v0@2000 ^0@4000 ^3@4400 *3@4600 ^4@4700 *4@4900"
    script = f"{race} v0@7100 ^0@8500 ^2@8800 ^5@8900"
    script = script if has_centre else " ".join(m for m in script.split() if m[0] != "*")
    assert "Void" not in play(script, has_centre=has_centre).kinds


def test_both_hands_that_void_an_idle_reading_do_not_read_the_sentence_swapped_in():
    race = "v0@4000 v1@4100 ^0@7000 ^1@7000 ^3@7400 *3@7600 ^4@7700 *4@7900"
    pile = play(f"v1@1500 ^1@2500 {race}", cards=cards(True))
    assert ("Hit" in pile.kinds, pile.kinds.count("Void")) == (False, 2)


def test_a_tap_is_no_truth_for_hands_that_leave_after_it():
    pile = Pile(3, has_centre=False)
    pile.hold(YES)
    pile.wait(100 * MS)
    pile.lift(3, 4)
    assert pile.answer().kinds == []


def test_a_palm_that_is_back_does_not_read_again_over_an_unfelt_hand():
    pile = Pile(3, has_centre=False).read((400, "lift", 3), (1000, "press", 1))
    assert pile.answer().kinds == ["Read", "Open"]


def test_a_marked_sentence_does_not_lapse_on_a_hand_in_the_air():
    pile = Pile(3, cards=cards(True)).read(*timed(3, 8100, leaves_ms=7900))
    assert pile.answer().verdict == (1, None)


def test_a_hand_that_was_long_away_does_not_make_an_old_hold_the_last_word():
    pile = play("v0@1500 v1@1500 ^0@3000 ^1@3000 ^3@3100 *3@9000 ^4@9050 *4@9200")
    assert pile.kinds == ["Hit", "Hit"]


def test_an_unfelt_race_that_starts_just_after_an_outage_is_void():
    pile = Pile(3, has_centre=False)
    pile.send(Lost(1))
    pile.wait(1200 * MS)
    pile.lift(3, 4)
    assert pile.answer(YES).kinds == ["Read", "Void"]


@pytest.mark.parametrize(("leaves_ms", "winner"), [(499, 2), (500, 1)])
def test_an_unfelt_hand_that_left_long_before_the_bottom_one_landed_is_unlikely(leaves_ms, winner):
    pile = Pile(3).read((leaves_ms, "lift", 3), *timed(5, 900))
    assert pile.answer(YES).question == ("verdict", winner, None)
