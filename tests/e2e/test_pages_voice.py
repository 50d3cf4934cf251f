"""The display's voice, captions, countdown and buzzer."""

import json

import pytest
from playwright.sync_api import expect

from slaptarget.games.declic.unfelt import REACTION_US
from tests.e2e.pages_scenes import LONG_NAMES, SHORT_NAMES, declic, times_up
from tests.e2e.pages_support import LAPTOP, PHONE, Screen, browser_script, fed_screen, launch
from tests.support import events

SPEECH = browser_script("pages_speech.js")
LOCAL = {"name": "local", "lang": "en_GB", "localService": True}
REMOTE = {"name": "remote", "lang": "en-US", "localService": False, "default": True}
SPARE = {"name": "spare", "lang": "en-IE", "localService": True}
FRENCH = {"name": "french", "lang": "fr-FR", "localService": True}
IS_VOICE = {"is_voice": True}


def install(screen, *voices):
    screen.page.evaluate("(voices) => speech.install(voices)", voices)


def queue(screen):
    return screen.page.evaluate("speech.queue.map(({ text }) => text)")


def test_the_end_of_the_hosts_sentence_opens_the_slapping(screens, playing):
    sentence = {"text": "A zebra has stripes.", "answer": True}
    start = {"game": "declic", "players": ["Ana", "Ben", "Chloé"], "first": 0}
    start["cards"] = [{"back": "red", "sentences": [sentence] * 4}]
    with playing("--virtual", start=start) as url:
        display = screens(LAPTOP, SPEECH).visit(url)
        display.until_phase("waiting")
        install(display, FRENCH, REMOTE, LOCAL)
        assert display.view["speaker"] == "nobody"
        display.tap("Turn the sound on")
        display.until(lambda: display.view["speaker"] == "browser")
        display.decide("Read it for me")
        display.shows(".stage", "Listen…")
        assert queue(display) == [sentence["text"]]
        assert display.page.evaluate("speech.queue[0].voice.name") == "local"
        assert "zebra" not in display.page.content()

        # As long as a real sentence. A hand any sooner may be from a race that began unwatched.
        display.page.evaluate("(ms) => setTimeout(speech.finish, ms)", REACTION_US // 1000)
        display.shows(".stage", "SLAP!")
        assert display.sent[-1] == {"type": "spoken", "caption": display.view["captions"][0]["id"]}
        display.page.keyboard.press("r")
        display.shows(".captions", "Ben")
        assert " ".join(queue(display)) == display.page.locator(".captions").inner_text()


def test_a_voice_is_offered_only_while_there_is_one_for_the_language(screens, site):
    display = fed_screen(screens, site, LAPTOP, SPEECH)
    table = declic(SHORT_NAMES)
    display.feed(table.show())
    install(display, FRENCH, REMOTE)  # which would be sent the players' names
    display.tap("Turn the sound on")
    assert display.commands == []
    install(display, FRENCH, LOCAL)
    display.feed(table.play(events.Pause).show(you=IS_VOICE, speaker="browser"))
    display.page.evaluate("speech.queue[0].onerror({ error: 'synthesis-failed' })")
    display.feed(table.show(language="fr"))
    assert [command["can_speak"] for command in display.commands] == [True, False, True]


def test_in_a_kiosk_the_sound_starts_by_itself(chromium, site):
    with launch(chromium.browser_type, "--autoplay-policy=no-user-gesture-required") as kiosk:
        page = kiosk.new_page(locale="en-GB")
        page.add_init_script(f"{SPEECH} speech.install({json.dumps([LOCAL])});")
        display = Screen(page)
        page.goto(site)
        display.until(lambda: display.received and display.view["speaker"] == "browser")
        expect(page.get_by_role("button", name="Turn the sound on")).to_have_count(0)


def test_speech_that_fails_does_not_open_the_slapping(screens, site):
    display = fed_screen(screens, site, LAPTOP, SPEECH).freeze_time()
    table = declic(SHORT_NAMES, answer=True)
    display.feed(table.show())
    display.tap("Turn the sound on")
    for voice, failure in (LOCAL, "onend()"), (SPARE, "onerror({ error: 'audio-busy' })"):
        install(display, voice)
        display.feed(table.play(events.Read, by_host=True).show(you=IS_VOICE, speaker="browser"))
        display.page.evaluate(f"speech.queue[0].{failure}")
        display.page.clock.run_for(5000)
        display.page.evaluate("speech.finish()")
        table.play(events.Void)
    assert display.commands == [{"type": "voice", "can_speak": can} for can in (True, False)] * 2


def offers(display):
    return [command["can_speak"] for command in display.commands]


def test_a_voice_that_fires_no_event_is_soon_dropped_for_good(screens, site):
    display = fed_screen(screens, site, LAPTOP, SPEECH).freeze_time()
    table = declic(SHORT_NAMES, answer=True)
    display.feed(table.show())
    install(display, LOCAL)
    display.tap("Turn the sound on")
    display.page.evaluate("speech.starts = false")
    display.feed(table.play(events.Read, by_host=True).show(you=IS_VOICE, speaker="browser"))
    display.page.clock.run_for(2600)
    display.feed(table.show())
    display.page.keyboard.press("Shift")
    display.feed(table.play(events.Void).show())
    assert offers(display) == [True, False]


def test_a_tap_unlocks_the_voice_and_brings_it_back_after_a_refusal(screens, site):
    display = fed_screen(screens, site, LAPTOP, SPEECH)
    table = declic(SHORT_NAMES, answer=True)
    display.feed(table.show())
    install(display, LOCAL)
    display.tap("Turn the sound on")
    assert display.page.evaluate("speech.unlocked") == 1
    display.feed(table.play(events.Read, by_host=True).show(you=IS_VOICE, speaker="browser"))
    display.page.evaluate("speech.queue[0].onerror({ error: 'not-allowed' })")
    display.feed(table.show())
    assert offers(display) == [True, False]
    display.tap("Turn the sound on")
    assert (offers(display), display.page.evaluate("speech.unlocked")) == ([True, False, True], 2)


def test_new_captions_cut_off_the_last_and_only_the_chosen_page_speaks(screens, site):
    display = fed_screen(screens, site, LAPTOP, SPEECH)
    table = declic(SHORT_NAMES, answer=True, text="Snow is white.")
    display.feed(table.show())
    install(display, LOCAL)
    display.tap("Turn the sound on")
    table.play(events.Read, by_host=True)
    for _ in range(2):
        display.feed(table.show(you=IS_VOICE, speaker="browser"))
    assert queue(display) == ["Snow is white."]
    display.feed(table.play(events.Void).show(you=IS_VOICE, speaker="browser"))
    assert queue(display) == ["That one does not count."]

    display.feed(table.play(events.Read, by_host=True).show(speaker="host"))
    assert queue(display) == []
    assert "Snow" not in display.page.content()
    display.feed(table.show(speaker="nobody"))
    display.shows(".stage", "Snow is white.")
    assert "spoken" not in [command["type"] for command in display.commands]


def test_the_countdown_runs_between_views_stands_in_a_pause_and_ends_on_the_buzzer(screens, site):
    display = fed_screen(screens, site, LAPTOP, SPEECH).freeze_time()
    seconds = display.page.locator(".clock-seconds")
    table = times_up(SHORT_NAMES)
    display.feed(table.show())
    display.page.keyboard.press("Enter")
    display.feed(table.play(events.Go).show())
    display.page.clock.run_for(3100)
    expect(seconds).to_have_text("37")
    display.feed(table.play(events.Pause, 3_100_000).show())
    display.page.clock.run_for(5000)
    expect(seconds).to_have_text("37")
    display.feed(table.play(events.Resume, 0).show())
    display.page.clock.run_for(37_000)
    expect(seconds).to_have_text("0")
    display.feed(table.play(events.Wait, 37_000_000).show())
    assert display.page.evaluate("speech.tones") == ["triangle"] * 39 + ["sawtooth"]
    display.shows(".stage", "Time’s up!0 cards for Ana")
    display.page.clock.run_for(3000)
    display.shows(".speaker h2", "Ben")


@pytest.mark.parametrize(("path", "device"), [("/", LAPTOP), ("/controller", PHONE)])
def test_the_end_of_a_turn_fits_and_can_be_corrected_before_the_next(screens, site, path, device):
    screen = fed_screen(screens, site + path, device, browser_script("pages_overflow.js"))
    screen.freeze_time()
    table = times_up(LONG_NAMES, "fr", digital=False).play(events.Go)
    screen.feed(table.play(events.Found, 39_900_000).show())
    screen.feed(table.play(events.Wait).show())
    screen.shows("main", f"1 carte pour {LONG_NAMES[0]}")
    assert screen.page.evaluate("overflows()") == []
    screen.page.clock.run_for(1000)
    expect(screen.button("Une carte de plus")).to_be_enabled()
    expect(screen.page.locator(".big")).to_be_disabled()
    screen.page.clock.run_for(3000)
    expect(screen.page.locator(".big")).to_be_enabled()


def test_a_long_speech_is_captioned_whole_a_piece_at_a_time(screens, site):
    display = fed_screen(screens, site, LAPTOP, SPEECH).freeze_time()
    table = times_up(SHORT_NAMES).play(events.Go)
    for _ in range(50):
        table.play(events.Found, 1000)
    message = table.show()
    display.feed(message)
    pieces = []
    for _ in range(100):
        pieces.append(display.page.locator(".captions").text_content())
        if pieces[-1].endswith("guessing."):
            break
        display.page.clock.run_for(1000)
    assert max(map(len, pieces)) <= 140
    speech = " ".join(caption["text"] for caption in message["view"]["captions"])
    assert "".join(dict.fromkeys(pieces)) == speech
