"""The pages say what to do next, and nothing that a child would misread."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from slaptarget.games.declic.scoring import begin_tiebreak
from slaptarget.views.lobby import TargetView
from tests.e2e.pages_scenes import (
    LIGHTS,
    SHORT_NAMES,
    TARGET,
    both_hands_leave,
    declic,
    lobby,
    times_up,
)
from tests.e2e.pages_support import LAPTOP, PHONE, fed_screen
from tests.support import events

LOST = TargetView("lost")


@pytest.fixture(scope="module")
def display(shared_screens, site):
    return fed_screen(shared_screens, site, LAPTOP)


@pytest.fixture(scope="module")
def phone(shared_screens, site):
    return fed_screen(shared_screens, f"{site}/controller", PHONE)


def test_true_and_false_do_not_wear_the_colours_of_right_and_wrong(display):
    table = declic(SHORT_NAMES).race([300_000, 50_000], wrong=[1])
    display.feed(table.play(events.Truth, answer=False).show())

    def colours(selector):
        script = "(all) => all.map((one) => getComputedStyle(one).backgroundColor)"
        return set(display.page.locator(selector).evaluate_all(script))

    answers, marks = colours(".answer, .pad:not(.is-both)"), colours(".mark")
    assert len(answers) == len(marks) == 2
    assert not answers & marks


def test_a_reader_is_told_which_card_and_which_sentence(display):
    table = declic(SHORT_NAMES)
    display.feed(table.show())
    display.shows(".stage", "Deal 5 cards each, face down, and 6 to Ana.")
    display.feed(table.race([300_000]).play(events.Truth, answer=True).show())
    display.shows(".prompt", "Ben reads the colour of the card won")
    display.feed(table.play(events.Read).play(events.Void).show())
    expect(display.page.locator("main")).not_to_contain_text("Deal")
    display.feed(declic(SHORT_NAMES, answer=True).show())
    display.shows(".prompt", "Take the phone")
    expect(display.page.locator("main")).not_to_contain_text("Deal")


def test_the_lobby_asks_for_seats_and_names_the_pads_for_its_game(display):
    display.feed(lobby(SHORT_NAMES))
    display.shows(".start", "Slap your seats")
    display.feed(lobby(SHORT_NAMES, game="times_up"))
    display.shows(".start", "All set!")
    display.shows(".seat-pads", "QPass1WFound")


def test_tied_hands_share_the_title_of_fastest(display):
    table = declic(SHORT_NAMES).race([300_000, 60, 5000]).play(events.Truth, answer=True)
    display.feed(table.play(events.Pick, seat=2).play(events.End).show())
    display.shows(".fastest", "Ben and Chloé, 300 ms")


def test_a_lost_target_is_explained_and_can_be_replaced(phone):
    phone.feed(times_up(SHORT_NAMES).play(events.Pause, target_lost=True).show(target=LOST))
    expect(phone.page.locator(".hand > .button span")).to_have_text(
        ["Use the virtual target", "Play on"]
    )


def test_french_punctuation_stays_with_its_word(phone):
    phone.feed(declic(SHORT_NAMES, "fr", True, "Tu dis « oui » ?").show(ready=True))
    assert phone.page.locator(".secret .fit").text_content() == "Tu dis «\xa0oui\xa0»\xa0?"


def test_a_verdict_is_not_captioned_under_the_next_reading(display):
    table = declic(SHORT_NAMES).race([300_000]).play(events.Truth, answer=True)
    display.feed(table.show())
    display.shows(".captions", "True!")
    display.feed(table.play(events.Read).show())
    expect(display.page.locator(".captions")).to_have_text("")


def test_a_lit_pad_does_not_give_an_answer_away(display):
    lit = display.page.locator(".pad[aria-pressed=true]")
    table = declic(SHORT_NAMES)
    display.feed(table.show())
    display.page.keyboard.down("r")
    expect(lit).to_have_text(["RTRUE"])
    display.feed(table.play(events.Read).play(events.Open).show())
    expect(lit).to_have_text(["EFALSE", "2", "RTRUE"])
    display.page.keyboard.up("r")


def test_a_tiebreak_does_not_look_like_a_win(display):
    table = declic(SHORT_NAMES).race([300_000]).play(events.Truth, answer=True)
    table.match.state = begin_tiebreak(table.match.state, (1, 3))
    display.feed(table.show())
    display.shows(".verdict", "Tiebreak!One more sentence for Ben and Dev")
    expect(display.page.locator(".verdict .icon-crown")).to_have_count(0)


def test_the_controller_shows_the_scores_between_turns(phone):
    phone.feed(declic(SHORT_NAMES[:3]).race([300_000]).play(events.Truth, answer=True).show())
    phone.shows(".score-strip", "Ana0Ben1Chloé0")
    table = times_up(SHORT_NAMES[:4]).play(events.Go).play(events.Found)
    phone.feed(table.play(events.Wait, 40_000_000).show())
    phone.shows(".score-strip", "Ana and Chloé1Ben and Dev0")


def test_a_void_takes_the_last_winners_crown_away(display):
    table = declic(SHORT_NAMES).race([300_000]).play(events.Truth, answer=True)
    display.feed(table.play(events.Read).play(events.Void).show())
    display.shows(".stage", "That one does not count.Ben reads")
    expect(display.page.locator(".stage .icon-crown")).to_have_count(0)


def test_when_nobody_slaps_the_reader_is_told_to_go_on(display):
    table = declic(SHORT_NAMES).play(events.Read).play(events.Open)
    display.feed(table.play(events.Wait, 2_000_000).show())
    display.shows(".prompt", "Your left key for false")
    display.feed(table.play(events.Wait, 1_000_000).show())
    display.shows(".prompt", "No more hands? Ana, tap your FALSE or TRUE pad to go on.")


def test_a_turn_cannot_be_started_while_the_phone_is_being_passed(display):
    display.feed(times_up(SHORT_NAMES).show())
    display.shows(".prompt", "Take the phone")
    expect(display.button("Go!")).to_be_disabled()
    display.feed(times_up(SHORT_NAMES).show(ready=True))
    expect(display.button("Go!")).to_be_enabled()


def test_hands_that_are_not_down_are_named_and_drawn(display):
    table = declic(SHORT_NAMES, style="pile")
    display.feed(table.show(hands_up=(2, 3, 7)))
    expect(display.page.locator(".prompt")).not_to_contain_text("hands flat")  # at a keyboard
    display.feed(table.show(hands_up=(2, 3, 7), target=replace(TARGET, virtual=False)))
    display.shows(".prompt", "Ben and Dev: both hands flat on your pads!")
    flagged = display.page.locator(".tile:has(.hands-up)")
    expect(flagged.locator(".tile-name")).to_have_text(["Ben", "Dev"])
    expect(flagged.locator(".is-resting.left-hand")).to_have_count(1)


def test_the_table_is_asked_what_the_target_could_not_feel(phone):
    table = declic(SHORT_NAMES, style="pile").play(events.Read).play(events.Open)
    phone.feed(both_hands_leave(table).show())
    phone.shows(".notice", "Did Ben slap with the right hand?")
    phone.tap("Yes")
    table = declic(SHORT_NAMES, style="pile").race([300_000, 5000], wrong=[1, 2], untimed=True)
    phone.feed(table.play(events.Truth, answer=True).show())
    phone.tap("Nobody pays")
    assert [command["event"] for command in phone.commands[-2:]] == [
        {"type": "reply", "seat": 1, "yes": True},
        {"type": "pick", "seat": None},
    ]


def test_a_lead_that_was_not_measured_is_not_given(display):
    table = declic(SHORT_NAMES, style="pile").race([300_000, 500_000], untimed=True)
    display.feed(table.play(events.Truth, answer=True).show())
    display.shows(".verdict", "Bentakes it!")


def test_a_held_pad_and_a_noisy_charger_are_named(display):
    target = replace(TARGET, held_pads=(5,), noisy_under_hands=True)
    display.feed(lobby(SHORT_NAMES, target=target))
    display.shows(".warnings", "A charger is the likely cause")
    display.feed(declic(SHORT_NAMES).show(target=target))
    display.shows(".warnings", "Something keeps seat 3’s right pad down.")


def test_the_virtual_target_shows_the_lights(display):
    def colours():
        script = "(all) => all.map((one) => getComputedStyle(one).backgroundColor)"
        return display.page.locator(".lights i").evaluate_all(script)

    display.feed(declic(SHORT_NAMES[:2], target_seats=(1, 2)).show(lights=LIGHTS))
    assert colours() == ["rgb(0, 255, 0)", "rgb(255, 0, 0)"]
    display.feed(times_up(SHORT_NAMES).show(lights=((9, 9, 9),) * 16))
    assert colours() == ["rgb(9, 9, 9)"] * 16


def test_the_displays_open_sheet_holds_off_lots(display):
    display.feed(
        declic(SHORT_NAMES).race([300_000, 0]).play(events.Truth, answer=True).show(controllers=0)
    )
    display.shows(".prompt", "Lots are drawn")
    display.tap("Who wins the card?")
    display.shows(".prompt", "The reader picks")
    display.tap("Close")
    assert display.commands[-2:] == [
        {"type": "deciding", "open": is_open} for is_open in (True, False)
    ]


def test_gaps_run_from_the_first_hand_that_was_not_early(display):
    table = declic(SHORT_NAMES).play(events.Read).slap([0]).play(events.Open)
    table.slap([0, 400_000, 4000, 200_000, 100], wrong=[4]).play(events.Truth, answer=True)
    display.feed(table.show())
    expect(display.page.locator(".lane-gap")).to_have_text(
        ["too early", "first", "+4 ms", "+204 ms", "tied"]
    )
    display.shows(".verdict", "Chloéby 4 ms")


def test_someone_whom_the_computer_reads_for_is_told_to_sit_out(display):
    table = declic(SHORT_NAMES, answer=True, read_for=(0,), style="pile")
    display.feed(table.show(hands_off=True, speaker="browser"))
    display.shows(".prompt", "Listen, and slap after the last word. Ana sits this one out.")
    display.feed(table.play(events.Read, by_host=True).show(speaker="nobody"))
    display.shows(".prompt", "Read the screen")
    display.feed(table.play(events.Open).show())
    display.shows(".prompt", "your right key for true. Ana sits this one out.")
