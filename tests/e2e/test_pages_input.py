"""Taps, keys, tokens and lost connections."""

from unittest.mock import ANY

from playwright.sync_api import expect

from slaptarget.views.lobby import TargetView
from tests.e2e.pages_scenes import SHORT_NAMES, TROUBLED, declic, times_up
from tests.e2e.pages_support import LAPTOP, PHONE, fed_screen
from tests.support import events

# The daemon trusts this computer, unless a request says that it was passed on for another.
ELSEWHERE = {"extra_http_headers": {"X-Forwarded-For": "192.0.2.7"}}


def test_a_phone_is_trusted_once_it_has_scanned_the_code(screens, playing):
    with playing("--virtual", "--advertise", "127.0.0.1") as url:
        display = screens(LAPTOP).visit(url)
        display.page.get_by_role("switch", name="Let phones join").click()
        display.shows(".address", "#token=")
        display.until(lambda: display.page.locator(".qr").evaluate("(qr) => qr.naturalWidth"))
        phone = screens(PHONE | ELSEWHERE)
        phone.page.goto(f"{url}/controller")
        phone.shows(".offline", "scan the QR code")
        display.tap("Other links")
        phone.visit(display.page.locator(".link").nth(1).inner_text())
        phone.errors[:] = [error for error in phone.errors if "403" not in error]
        display.tap("Close")
        phone.shows(".top", "Watching only")
        expect(phone.page.locator(".qr, .pads")).to_have_count(0)
        phone.page.locator(".top").get_by_role("button", name="Past games").tap()
        phone.shows(".history", "No game")

        phone.page.goto(display.page.locator(".address").inner_text())
        phone.add_players(["Ana"])
        assert "token" not in phone.page.url
        phone.page.reload()
        phone.add_players(["Ben"])
        for label in "Digital", "Write our own cards":
            phone.tap(label)
        deck = {"name": "pets.txt", "mimeType": "text/plain", "buffer": b"cat\ndog\nfish\n"}
        phone.page.get_by_label("Add a file").set_input_files(deck)
        display.shows(".options", "Our cards: 3")


def test_a_lost_connection_is_shown_queues_nothing_and_brings_the_secret_back(screens, site):
    phone = fed_screen(screens, f"{site}/controller", PHONE)
    table = times_up(SHORT_NAMES)

    def askings():
        return [(it["key"], it.get("again")) for it in phone.commands if it["type"] == "ready"]

    def reconnect(message):
        sockets = phone.page.evaluate("drop(), sockets.length")
        phone.shows(".offline", "No connection")
        phone.page.keyboard.press("p")
        phone.until(lambda: phone.page.evaluate("sockets.length") > sockets)
        phone.feed(message)
        expect(phone.page.locator(".offline")).to_have_count(0)

    phone.feed(table.show())
    phone.tap("I’m ready")
    phone.feed(table.show(ready=True))
    reconnect(table.show())
    assert askings() == [("key.0", None), ("key.0", True)]

    # Meanwhile the turn passed on, and then came back by an undo.
    reconnect(table.play(events.Go).play(events.Wait, 40_000_000).show())
    reconnect(table.play(events.Undo).show())
    assert len(askings()) == 2
    assert {it["type"] for it in phone.commands} == {"ready", "shown"}


def test_an_outage_is_shown_within_3_s_and_gone_within_2_s_of_its_end(screens, site):
    phone = fed_screen(screens, f"{site}/controller", PHONE).freeze_time()
    phone.page.reload()  # so that its timers are on the frozen clock
    phone.feed(view := times_up(SHORT_NAMES).show())
    phone.page.clock.run_for(10_000)
    assert phone.page.locator(".offline").count() == 0
    phone.page.evaluate("isCutOff = true")
    phone.page.clock.run_for(3000)
    assert phone.page.locator(".offline").count() == 1
    phone.page.clock.run_for(27_000)
    assert phone.page.evaluate("isCutOff = false, sockets.length") == 1
    phone.page.clock.run_for(1000)  # which leaves a second for the network
    assert phone.page.evaluate("sockets.length") == 2
    phone.feed(view)
    assert phone.page.locator(".offline").count() == 0


def test_in_a_race_on_phones_only_the_answers_can_be_pressed(screens, site):
    phone = fed_screen(screens, f"{site}/controller", PHONE)
    table = declic(SHORT_NAMES, "en", "table").play(events.Read).play(events.Open)
    target = TargetView("connected", seats=8, phones=True)
    for seat, labels in ((1, ["FALSE", "TRUE"]), (0, ["Undo", "Void", "Pause", "More"])):
        phone.feed(table.show(seat == 0, {"player": SHORT_NAMES[seat]}, target=target))
        expect(phone.page.get_by_role("button")).to_contain_text(labels)
        expect(phone.page.get_by_role("button")).to_have_count(len(labels))


def test_a_tap_from_before_an_outage_is_not_sent_after_it(screens, site):
    phone = fed_screen(screens, f"{site}/controller", PHONE)
    table = declic(SHORT_NAMES, "en", "table").play(events.Read).play(events.Open)
    target = TargetView("connected", seats=8, phones=True)
    phone.feed(view := table.show(False, {"player": SHORT_NAMES[1]}, target=target))
    phone.page.evaluate("isCutOff = true")
    phone.button("TRUE").tap()
    phone.shows(".offline", "No connection")
    phone.page.evaluate("window.fetch = async () => ({ ok: true }), commands.length = 0")
    phone.feed(view)
    phone.page.evaluate("isCutOff = false")
    phone.until(lambda: any(it["type"] == "touches" for it in phone.commands))
    assert not any(it.get("touches") for it in phone.commands)


def test_a_secret_taken_by_another_phone_is_not_taken_back(screens, site):
    phone = fed_screen(screens, f"{site}/controller", PHONE)
    table = declic(SHORT_NAMES, answer=True)
    phone.feed(table.show())
    phone.tap("I’m ready")
    phone.feed(table.show(ready=True))
    phone.feed(table.show())
    phone.page.reload()
    phone.feed(table.show())
    assert phone.commands == []


def test_a_press_keeps_its_button_and_its_step_until_it_is_released(screens, site):
    laptop = fed_screen(screens, f"{site}/controller", LAPTOP).freeze_time()
    table = declic(SHORT_NAMES).race([300_000])
    pressed_on = table.show()
    laptop.feed(pressed_on)
    laptop.button("TRUE").hover()
    laptop.page.mouse.down()
    laptop.feed(table.play(events.Truth, answer=False).show())
    laptop.page.mouse.up()
    assert [command["step"] for command in laptop.commands] == [pressed_on["view"]["step"]]
    laptop.page.clock.run_for(200)
    laptop.until_phase("waiting")


def test_keys_slap_by_position_and_lift_when_the_window_is_left(screens, site):
    display = fed_screen(screens, site, LAPTOP)
    display.feed(declic(SHORT_NAMES).show())
    azerty = {"code": "KeyQ", "key": "a"}
    display.page.dispatch_event("body", "keydown", azerty)
    display.page.dispatch_event("body", "keydown", azerty | {"repeat": True})
    display.page.dispatch_event("body", "keydown", {"code": "KeyR", "key": "r", "ctrlKey": True})
    expect(display.button("seat 1’s left pad")).to_have_text("AFALSE")
    display.page.evaluate("dispatchEvent(new Event('blur'))")
    assert display.commands == [
        {"type": "pads", "pads": [0], "down": down} for down in (True, False)
    ]


def test_the_tab_that_shows_the_sentence_has_pads_and_no_key_does_two_things(screens, site):
    laptop = fed_screen(screens, f"{site}/controller", LAPTOP)
    laptop.feed(declic(SHORT_NAMES[:3], answer=True).show(ready=True))
    expect(laptop.button("seat 1’s left pad")).to_be_visible()
    expect(laptop.button("Hide").locator("kbd")).to_have_text("V")
    for key in "rvu":
        laptop.page.keyboard.press(key)
    assert laptop.commands == [
        {"type": "shown", "step": "game.0"},
        *({"type": "pads", "pads": [3], "down": down} for down in (True, False)),
        {"type": "ready", "key": None, "phone": ANY},
    ]


def test_trouble_is_named_and_a_replay_has_no_controls(screens, site):
    display = fed_screen(screens, site, LAPTOP, motion="no-preference")
    table = declic(SHORT_NAMES)
    display.feed(table.show(target=TROUBLED))
    display.shows(".warnings", "(broken wire): seat 1’s left pad, seat 2’s right pad and")
    display.feed(table.play(events.Pause, target_lost=True).show())
    display.shows(".stage", "The target is unplugged")
    display.feed(table.play(events.End).show(replay=True))
    expect(display.page.get_by_role("button")).to_have_text(["Turn the sound on"])
    expect(display.page.locator(".target-state")).to_have_count(0)
