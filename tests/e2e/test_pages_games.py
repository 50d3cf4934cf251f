"""Whole games in real time, from hands on the virtual target to the podium."""

import json
import time

from playwright.sync_api import expect

from slaptarget.messages import words
from tests.e2e.pages_support import CLEAR_MS, LAPTOP, PHONE

KEYS = "qwertyuiasdfghjk"  # of the pads, in order
FALSE, TRUE = 0, 1
KEYS_APART = """({ codes, ms }) => codes.forEach((code, at) => {
  for (const end = performance.now() + at * ms; performance.now() < end; );
  for (const type of ["keydown", "keyup"]) {
    document.body.dispatchEvent(new KeyboardEvent(type, { code, key: code[3], bubbles: true }));
  }
})"""


def open_table(screens, url):
    display = screens(LAPTOP).visit(url)
    display.shows(".target-state", "Virtual target")
    return display, screens(PHONE).visit(f"{url}/controller")


def pad(display, seat, side):
    return 2 * display.game["players"][seat]["target_seat"] + side


def read(display):
    """The reader holds a key, and lets go on the last word. Returns who may answer."""
    display.until_phase("waiting")
    display.until(lambda: not display.view["hands_off"])
    display.page.wait_for_timeout(CLEAR_MS)
    display.until(lambda: not display.view["hands_up"])
    key = KEYS[pad(display, display.game["reader"], FALSE)]
    display.page.keyboard.down(key)
    display.until_phase("reading")
    display.page.keyboard.up(key)
    display.shows(".stage", "SLAP!")
    return [seat for seat, player in enumerate(display.game["players"]) if player["answering"]]


def slap(display, seat, side):
    display.page.keyboard.press(KEYS[pad(display, seat, side)])
    display.until(lambda: display.game["players"][seat]["hand_down"] or display.game["reading"])


def slap_together(display, pads):
    display.command(type="pads", pads=pads, down=True)
    display.command(type="pads", pads=pads, down=False)


def tap_own_pad(display, side):
    display.page.keyboard.press(KEYS[pad(display, display.game["reader"], side)])


def name(display, seat):
    return display.game["players"][seat]["name"]


def points(display):
    return [player["points"] for player in display.game["players"]]


def test_a_whole_game_of_declic_with_printed_cards(screens, playing):
    with playing("--virtual") as url:
        display, phone = open_table(screens, url)
        display.choose_printed_cards_and_own_pads()
        phone.add_players(["Ana", "Ben", "Chloé"])
        for player, seat in ("Ana", 2), ("Ben", 3), ("Chloé", 6):
            display.shows(".invitation", f"{player}, slap your seat!")
            display.button(f"seat {seat}’s right pad").click()
            display.shows(".practice", player)
        phone.decide("Play!")
        display.until_phase("waiting")
        assert [player["target_seat"] for player in display.game["players"]] == [1, 2, 5]
        first_reader = display.game["reader"]

        # A tie waits for the phone, and the pick can be undone and made again.
        one, other = read(display)
        slap_together(display, [pad(display, one, TRUE), pad(display, other, TRUE)])
        phone.until_phase("truth")
        phone.decide("TRUE")
        display.shows(".verdict", "Too close to call!")
        expect(display.page.locator(".lane-gap")).to_have_text(["tied", "tied"])
        phone.decide(name(display, one))
        display.shows(".verdict h2", name(display, one))
        phone.decide("Undo")
        display.shows(".verdict", "Too close to call!")
        assert points(display) == [0, 0, 0]
        phone.decide(name(display, other))
        display.shows(".verdict h2", name(display, other))
        assert points(display) == [seat == other for seat in range(3)]

        # Answers stay hidden until slapping closes. The display alone can judge, and correct.
        champion, loser = first_reader, one
        read(display)
        slap(display, champion, TRUE)
        expect(display.page.locator(".timeline")).to_have_count(0)
        slap(display, loser, FALSE)
        display.until_phase("truth")
        display.decide("FALSE")
        display.shows(".verdict h2", name(display, loser))
        for label in "More", "Correct the verdict":
            display.tap(label)
        display.decide("TRUE")
        display.shows(".verdict h2", name(display, champion))
        marks = display.page.locator(".lane .mark")
        assert [mark.get_attribute("aria-label") for mark in marks.all()] == ["right", "wrong"]

        # The loser's pile runs out while the other two win a card in turn: 3 to 3, a tiebreak.
        while display.game["phase"] != "finished":
            for seat in read(display):
                is_wrong = seat == loser or (display.game["tiebreak"] and seat != champion)
                slap(display, seat, FALSE if is_wrong else TRUE)
            phone.until_phase("truth")
            phone.decide("TRUE")
            display.until(lambda: display.view["step"] == phone.view["step"])
        assert display.game["tiebreak"] == sorted([champion, other])
        for screen in display, phone:
            screen.shows("main h2", f"{name(display, champion)} wins!")
            screen.shows(".fastest", "Fastest hand")

        display.shows(".prompt", "Slap the target for a rematch!")
        display.page.keyboard.press(KEYS[pad(display, loser, TRUE)])
        display.until_phase("waiting")
        assert points(display) == [0, 0, 0]
        assert display.game["reader"] != first_reader


def test_someone_alone_with_one_tab_is_soon_playing(screens, playing):
    with playing() as url:
        display = screens(LAPTOP).visit(url)
        display.tap("Use the virtual target")
        display.until(lambda: display.view["target"]["state"] == "connected")
        display.page.keyboard.type("Ana\n")
        display.shows(".player", "Ana")
        display.tap("Play against the computer")
        expect(display.page.locator(".player")).to_have_count(3)
        expect(display.page.locator(".style-card[aria-pressed=true]")).to_contain_text("The pile")
        expect(display.page.locator(".start")).not_to_contain_text("phone")
        display.command(type="options", first="Robot 1")  # a reader sits the sentence out
        display.decide("Play!")
        display.shows(".stage", "Draw a smiley on your right hand")
        expect(display.page.locator(".seat-pads")).to_have_count(1)
        display.until(lambda: display.game["phase"] == "slapping")
        sentence = display.view["captions"][-1]["text"]
        display.shows(".stage", sentence)
        display.page.keyboard.press("w")
        display.shows(".timeline", "Ana")
        display.until(lambda: display.game["phase"] != "slapping")
        if display.game["phase"] == "truth":  # a sentence about the room or the players
            is_each = display.game["reading"]["needs"] == "each"
            if is_each:
                display.tap(words("en").say("page.per_player"))
            display.decide(words("en").say("page.confirm" if is_each else "page.true"))
        display.until(lambda: display.game["last"])
        assert display.view["controllers"] == 0


PILE = {"game": "declic", "players": ["Ana", "Ben", "Chloé"], "first": 0, "style": "pile"}


def test_a_centre_tells_which_key_came_first(screens, playing):
    with playing("--virtual", start=PILE) as url:
        display = screens(LAPTOP).visit(url)
        display.shows(".prompt", "Hold one pad down")  # the hands have come to rest by themselves
        read(display)
        display.page.evaluate(KEYS_APART, {"codes": ["KeyY", "KeyR"], "ms": 90})
        display.until_phase("truth")
        tap_own_pad(display, TRUE)
        display.shows(".verdict h2", "Chloé")
        lanes = [display.page.locator(".lane", has_text=one) for one in ("Chloé", "Ben")]
        assert lanes[0].bounding_box()["y"] > lanes[1].bounding_box()["y"]


def test_a_whole_pile_game_with_no_centre_a_question_and_an_undo(screens, playing):
    def answer(side):
        step = display.view["step"]
        display.page.wait_for_timeout(500)  # as long as it takes to read the question
        tap_own_pad(display, side)
        display.until(lambda: display.view["step"] != step)

    with playing("--virtual", "--no-centre", start=PILE) as url:
        display = screens(LAPTOP).visit(url)
        display.shows(".prompt", "Hold one pad down")
        read(display)
        display.page.evaluate(KEYS_APART, {"codes": ["KeyR", "KeyY"], "ms": 200})
        display.until_phase("truth")
        answer(TRUE)
        display.shows(".verdict", "Look at the pile!Ben wins and nobody pays?")
        display.shows(
            ".prompt", "Ana: a quick tap on your right pad for yes, your left pad for no."
        )
        expect(display.page.locator(".lane-gap")).to_have_text(["not timed"] * 2)
        answer(TRUE)
        display.shows(".verdict h2", "Ben")

        # Chloé's hand was the lower one after all.
        display.decide("Undo")
        display.shows(".verdict", "Ben wins and nobody pays?")
        answer(FALSE)
        display.shows(".verdict", "For the card: is Ben in the pile, and lower than Chloé?")
        answer(FALSE)
        display.shows(".verdict", "For the card: is Chloé in the pile?")
        answer(TRUE)
        display.shows(".verdict h2", "Chloé")
        lanes = [display.page.locator(".lane", has_text=one) for one in ("Chloé", "Ben")]
        assert lanes[0].bounding_box()["y"] > lanes[1].bounding_box()["y"]

        while display.game["phase"] != "finished":
            for seat in read(display):
                display.page.keyboard.press(KEYS[pad(display, seat, FALSE if seat == 1 else TRUE)])
            display.until_phase("truth")
            display.decide("TRUE")
            display.shows(".verdict", "nobody pays?" if display.game["tiebreak"] else "Ben pays?")
            display.decide("Yes")
        display.shows("main h2", "wins!")


def test_a_whole_game_of_times_up_keeps_its_words_from_the_display(screens, playing):
    words = ["aardvark", "bagpipes", "cauliflower"]
    start = {"game": "times_up", "players": ["Ana", "Ben", "Chloé", "Dev"], "first": 0}
    start |= {"teams": [[0, 2], [1, 3]], "deck_size": len(words), "words": words}
    with playing("--virtual", start=start) as url:
        display, phone = open_table(screens, url)

        def take_phone(speaker):
            phone.shows(".notice", f"Pass the phone to {speaker}")
            phone.tap("I’m ready")
            expect(phone.button("Go!")).to_be_visible()

        def find(count):
            for _ in range(count):
                phone.decide("Found")

        # With a mouse alone: both pads held start the turn, and the right one is "found".
        take_phone("Ana")
        display.button("both of seat 1’s pads").hover()
        display.page.mouse.down()
        display.until_phase("turn")
        display.page.mouse.up()
        phone.until_phase("turn")
        first_word = phone.page.locator(".secret .fit").inner_text()
        assert first_word in words
        display.button("seat 1’s right pad").click()
        display.shows(".tallies", "1found")
        phone.until(lambda: phone.game["found"] == 1)
        phone.decide("Undo")
        phone.shows(".secret", first_word)

        # A reload keeps the secret, and a double tap finds one card.
        phone.page.reload()
        phone.shows(".secret", first_word)
        expect(phone.button("Found")).to_be_enabled()
        place, start_s = phone.button("Found").bounding_box(), time.time()
        phone.click_at(place, start_s)
        phone.shows(".turn-status .count", "1")
        phone.click_at(place, start_s + 0.2)
        display.shows(".tallies", "1found")
        phone.decide("Pause")
        display.shows(".clock", "Paused")
        assert display.game["found"] == 1
        phone.decide("Play on")
        phone.decide("Pass")
        phone.decide("Fault")

        # One of those two was said in time after all.
        phone.decide("One more card")
        display.shows(".scores .total", "2")
        take_phone("Ben")
        phone.decide("Go!")
        find(1)
        expect(display.page.locator(".read-out-word")).to_have_text(words)
        for speaker, rule in ("Chloé", "one word only"), ("Dev", "mime"):
            display.shows(".rule", rule)
            take_phone(speaker)
            phone.decide("Go!")
            find(3)

        for screen in display, phone:
            screen.shows("main h2", "Ana and Chloé win!")
        expect(display.page.locator(".scores tbody tr").first.locator("td")).to_have_text(
            ["2", "3", "0", "5"]
        )
    assert {(m["you"]["secret"] or {}).get("word") for m in phone.received} >= set(words)
    for message in display.received:
        game = message["view"]["game"]
        if not (game and game["read_out"]):
            assert not [word for word in words if word in json.dumps(message)]


def test_an_uploaded_deck_shows_each_sentence_to_its_reader_alone(screens, playing, tmp_path):
    deck = tmp_path / "ours.csv"
    deck.write_text("sentence,answer\n" + "".join(f"I <b>like</b> {n}.,each\n" for n in range(64)))
    with playing("--virtual") as url:
        display, phone = open_table(screens, url)
        display.choose_printed_cards_and_own_pads()
        display.add_players(["Ana", "Ben", "Chloé"])
        for label in "Digital", "Write our own cards":
            phone.tap(label)
        phone.page.get_by_label("Add a file").set_input_files(deck)
        phone.shows(".sheet", "ours.csv: 64 entries")
        phone.page.get_by_role("switch", name="Only ours").click()
        display.until(lambda: display.view["lobby"]["options"]["only_ours"])
        phone.tap("Done")
        display.decide("Play!")
        phone.shows(".notice", f"Pass the phone to {name(display, display.game['reader'])}")
        assert "like" not in json.dumps(phone.received)
        phone.tap("I’m ready")
        phone.shows(".secret", "I <b>like</b>")
        sentence = phone.page.locator(".secret .fit").inner_text()

        fast, slow = read(display)
        slap(display, fast, TRUE)
        assert "like" not in json.dumps(display.received)
        slap(display, slow, FALSE)
        display.shows(".sentence", sentence)

        # Every hand starts as right. The reader flags the faster one, and confirms once.
        expect(phone.page.locator(".hand-row .mark.is-right")).to_have_count(2)
        phone.tap(phone.page.locator(".hand-row", has_text=name(display, fast)))
        phone.decide("Confirm")
        display.shows(".verdict h2", name(display, slow))
        display.shows(".payer", name(display, fast))
        phone.shows(".notice", f"Pass the phone to {name(display, slow)}")

        # Undo hands the old card back, but not to whoever now holds the phone.
        phone.decide("Undo")
        phone.decide("Void")
        phone.page.reload()
        phone.shows(".notice", "Pass the phone")
        assert phone.received[-1]["you"]["secret"] is None
    assert not any(message["you"]["secret"] for message in display.received)
