"""A stray tap destroys nothing, and a wanted one is never dropped in silence."""

import json
import time

import pytest
from playwright.sync_api import expect

from slaptarget.views.lobby import SavedGameView
from tests.e2e.pages_scenes import SHORT_NAMES, declic, lobby, removal, scenes, times_up
from tests.e2e.pages_support import LAPTOP, PHONE, browser_script, fed_screen
from tests.support import events

SLOW_LINK = """window.WebSocket = class extends WebSocket {
  send(text) { setTimeout(() => super.send(text), 250); }
  set onmessage(handle) { super.onmessage = (event) => setTimeout(handle, 250, event); }
};"""
TAP_REPEATEDLY = """async (button, { times, ms }) => {
  for (let tap = 0; tap < times; tap++) {
    button.click();
    await new Promise((done) => setTimeout(done, ms));
  }
}"""


@pytest.fixture(scope="module")
def shared_phone(shared_screens, site):
    return fed_screen(shared_screens, f"{site}/controller", PHONE).freeze_time()


@pytest.fixture
def phone(shared_phone):
    return shared_phone.start_afresh()


def sent(screen):
    kinds = (command.get("event", command)["type"] for command in screen.commands)
    return [kind for kind in kinds if kind != "shown"]  # which no tap sends


@pytest.mark.parametrize(("path", "device"), [("/", LAPTOP), ("/controller", PHONE)])
def test_no_change_of_screen_puts_a_live_button_under_the_finger(screens, site, path, device):
    screen = fed_screen(screens, site + path, device, browser_script("pages_taps.js"))
    messages = json.dumps([scene.message for scene in scenes(SHORT_NAMES, "en")])
    assert screen.page.evaluate("(all) => trapsBetween(JSON.parse(all))", messages) == []
    found = screen.page.evaluate("(all) => trapsAfterTaps(JSON.parse(all))", messages)
    assert found["traps"] == []
    assert "End the game now? Keep playing" in found["tapped"]


def test_a_finger_still_drumming_on_found_starts_no_rematch(phone):
    table = times_up(SHORT_NAMES, digital=False).play(events.Go)
    phone.feed(table.show())
    phone.page.clock.run_for(1000)
    phone.feed(table.play(events.End).show())
    place = phone.button("Rematch!").bounding_box()
    for _ in range(4):
        phone.page.clock.run_for(450)
        phone.click_at(place, time.time())
    assert sent(phone) == []
    phone.shows(".toast", "The screen had just changed")
    phone.page.clock.run_for(1000)
    phone.click_at(place, time.time())
    assert sent(phone) == ["start"]


def test_a_tap_just_after_the_buzzer_changes_no_count(phone):
    table = times_up(SHORT_NAMES, digital=False).play(events.Go).play(events.Found, 39_900_000)
    phone.feed(table.show())
    phone.page.clock.run_for(1000)
    phone.feed(table.play(events.Wait).show())
    phone.page.clock.run_for(300)
    for name in "One more card", "One card fewer":
        phone.click_at(phone.button(name).bounding_box(), time.time())
    assert sent(phone) == []


def test_a_double_tap_does_not_press_the_button_that_takes_its_place(phone):
    table = times_up(SHORT_NAMES)
    phone.feed(table.show())
    phone.page.clock.run_for(1000)
    place = phone.button("I’m ready").bounding_box()
    phone.click_at(place, time.time())
    phone.page.clock.run_for(100)
    phone.feed(table.show(ready=True))
    expect(phone.button("Go!")).to_be_visible()
    phone.click_at(place, time.time())
    assert sent(phone) == ["ready"]
    phone.page.clock.run_for(1000)
    phone.click_at(place, time.time())
    assert sent(phone) == ["ready", "go"]


def test_found_is_live_at_once_and_a_tap_that_does_not_count_is_said_so(phone):
    table = times_up(SHORT_NAMES, digital=False)
    phone.feed(table.show())
    phone.feed(table.play(events.Go).show())
    phone.page.clock.run_for(400)
    place, start_s = phone.button("Found").bounding_box(), time.time()
    for after_s in 0, 0.2:
        phone.click_at(place, start_s + after_s)
    assert sent(phone) == ["found"]
    phone.shows(".toast", "count as one")
    phone.page.clock.run_for(100)
    phone.feed(table.show(you={"error": {"code": "stale", "text": "too late"}, "error_id": 1}))
    phone.shows(".toast", "That tap did not count: too late.")


def test_taps_made_before_their_views_arrive_all_count(screens, playing):
    start = {"game": "times_up", "players": list("ABCD"), "first": 0, "deck_size": 11}
    with playing("--virtual", start=start | {"teams": [[0, 2], [1, 3]]}) as url:
        phone = screens(PHONE, SLOW_LINK).visit(f"{url}/controller")
        phone.decide("Go!")
        phone.button("Found").evaluate(TAP_REPEATEDLY, {"times": 6, "ms": 450})
        phone.button("Pass").evaluate(TAP_REPEATEDLY, {"times": 5, "ms": 0})
        phone.shows(".stepper", "Last turn: 6 cards")
        expect(phone.button("One more card")).to_be_enabled()
        place, start_s = phone.button("One more card").bounding_box(), time.time()
        for tap in range(4):
            phone.click_at(place, start_s + 0.12 * tap)
        phone.shows(".stepper", "Last turn: 10 cards")


def test_a_refused_tap_is_not_waited_for(phone):
    table = times_up(SHORT_NAMES, digital=False).play(events.Go)
    phone.feed(table.show())
    for _ in range(2):
        phone.tap("Found")
    phone.page.clock.run_for(100)
    phone.feed(table.show(you={"error": {"code": "refused", "text": ""}, "error_id": 1}))
    phone.tap("Found")
    assert [command["after"] for command in phone.commands] == [0, 1, 0]


def test_play_asks_before_leaving_an_unfinished_game(phone):
    saved = SavedGameView("declic", ("Ana", "Ben"), (2, 1), finished=False)
    phone.feed(lobby(SHORT_NAMES, saved_game=saved))
    phone.tap("Play!")
    phone.shows(".sheet", "Ana\xa0(2) and Ben\xa0(1)")
    assert sent(phone) == []
    phone.tap("New game")
    assert sent(phone) == ["start"]


def test_taking_a_seat_says_whom_it_moves(phone):
    phone.feed(lobby(SHORT_NAMES))
    for name, warning in ("Ana", "Seat 2: swap with Ben"), ("Fatou", "Seat 2: Ben has to move"):
        phone.tap(f"Edit {name}")
        phone.shows(".sheet select", warning)
        phone.tap("Close")


def test_the_removal_has_a_way_back(phone):
    phone.feed(removal(SHORT_NAMES, words=("ant", "bee", "cat")))
    phone.tap("Hide")
    phone.feed(removal(SHORT_NAMES))
    phone.tap("Back to the set-up")
    assert sent(phone) == ["ready", "lobby"]


def test_a_you_sentence_never_takes_one_truth_for_everyone(phone):
    one_truth = phone.page.locator("button.big:is(.is-true, .is-false)")
    table = declic(SHORT_NAMES, answer="each").play(events.Read).play(events.Open)
    phone.feed(table.show(ready=True))
    expect(one_truth).to_have_count(0)
    phone.tap("Nobody answers")
    assert phone.commands[-1]["event"]["answers"] == [None] * len(SHORT_NAMES)

    table.slap([300_000]).play(events.Hit, 100, seat=1, hand="left", uncertainty_us=300)
    table.play(events.Hit, 50_000, seat=2, hand="left", uncertainty_us=300)
    phone.feed(table.play(events.Wait, 4_000_000).show(ready=True))
    marks = phone.page.locator(".hand-row .mark").all()
    assert [mark.get_attribute("aria-label") for mark in marks] == ["wrong", "right"]
    expect(phone.page.locator(".hand-row", has_text="both hands")).to_be_disabled()

    phone.feed(table.play(events.Truth, answers=(None, True, False, None, None, None)).show())
    for name in "More", "Correct the verdict":
        phone.tap(name)
    expect(phone.button("It depends on the player")).to_be_visible()
    expect(one_truth).to_have_count(0)
