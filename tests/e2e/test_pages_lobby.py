"""Setting up a game against the real daemon: names, teams, decks, the removal and calibration."""

import json
import re

from playwright.sync_api import expect

from tests.e2e.pages_support import LAPTOP, PHONE

HOSTILE_NAMES = ["<img src=x onerror=a()>", "</bdi><b>Ben</b>", "{name} &amp; $&", "'\"><svg>"]


def test_times_up_is_set_up_and_played_with_no_target(screens, playing):
    with playing() as url:
        display = screens(LAPTOP).visit(url)
        laptop = screens(LAPTOP).visit(f"{url}/controller")
        display.shows(".no-target", "Plug the target in")
        expect(display.button("Play!")).to_be_disabled()
        display.tap(display.page.locator(".game-card", has_text="Time’s Up!"))
        display.add_players(HOSTILE_NAMES)
        display.page.get_by_label("Who starts?").select_option(label=HOSTILE_NAMES[1])
        display.tap(display.page.locator("button.token").first)
        display.shows(".start", "Make two teams or more")
        display.tap(display.page.locator("button.token").nth(3))
        display.tap("Digital")
        display.tap("30 cards · variants")
        for label in "40", "4 (easy)", "Done":
            display.tap(label)
        display.decide("Play!")

        laptop.shows(".notice", HOSTILE_NAMES[0])
        laptop.page.keyboard.press("r")
        words = laptop.page.locator(".word")
        expect(words).to_have_count(40 // 4 + 4)
        dealt = words.all_inner_texts()
        for at in range(4):
            expect(laptop.button(f"Remove {at}/4")).to_be_disabled()
            words.nth(at).click()
        laptop.decide("Remove 4/4")
        display.shows(".stage", HOSTILE_NAMES[1])
        expect(words).to_have_count(0)
        display.decide("Skip this and play")

        display.shows(".speaker h2", HOSTILE_NAMES[1])
        assert [row["seats"] for row in display.game["scores"]] == [[2, 3], [0, 1]]
        for key, button in ("r", "I’m ready"), ("g", "Go!"), ("ArrowRight", "Found"):
            expect(laptop.button(button)).to_be_visible()
            laptop.page.keyboard.press(key)
        display.shows(".tallies", "39left")
        for label in "More", "End the game":
            display.tap(label)
        display.decide("End the game")
        for screen in display, laptop:
            screen.shows("main h2", f"{HOSTILE_NAMES[0]} and {HOSTILE_NAMES[1]} win!")
            expect(screen.page.locator("main img, main b b, main svg:not(.icon)")).to_have_count(0)
        shown = json.dumps(display.received, ensure_ascii=False)
        assert not [word for word in dealt if f'"{word}"' in shown]

        display.decide("Change game or players")
        display.tap("Français")
        laptop.shows(".start", "On joue")
        expect(laptop.page.locator("html")).to_have_attribute("lang", "fr")
        display.tap("Utiliser la cible virtuelle")
        display.shows(".target-state", "Cible virtuelle")


def test_an_age_follows_its_player_is_kept_and_is_not_public(screens, playing):
    with playing("--virtual") as url:
        phone = screens(PHONE).visit(f"{url}/controller")
        phone.add_players(["Léa", "constructor", "Papa"], [107, None, 41])
        expect(phone.button("Edit Papa")).to_contain_text("age 41")
        expect(phone.button("Edit constructor")).to_have_text("constructor")
        for name, new_name, age in ("Léa", "Lili", "7"), ("Papa", "Papa", ""):
            phone.tap(f"Edit {name}")
            phone.page.get_by_label("Age, if you like").fill(age)
            phone.page.get_by_label("Name", exact=True).fill(new_name)
            phone.tap("Done")
        phone.until(lambda: phone.received[-1]["you"]["ages"] == {"Lili": 7})
        assert not re.search(r'"ages?"', phone.page.request.get(f"{url}/api/state").text())
    with playing("--virtual") as url:
        expect(phone.visit(f"{url}/controller").button("Edit Lili")).to_contain_text("age 7")


def test_players_are_edited_and_mistakes_explained(screens, playing):
    with playing("--virtual") as url:
        display = screens(LAPTOP).visit(url)
        phone = screens(PHONE).visit(f"{url}/controller")
        display.shows(".target-state", "Virtual target")

        display.choose_printed_cards_and_own_pads()

        # A name half typed outlives other people's changes, and its keys slap nothing.
        field = display.page.get_by_label("First name")
        field.press_sequentially("Wer")
        phone.add_players(["Ana", "Ben"])
        display.shows(".start", "Two players make no race")
        display.page.keyboard.type("ner\n")
        expect(phone.button("Edit Werner")).to_be_visible()
        assert not [command for command in display.sent if command["type"] == "pads"]
        display.page.keyboard.type("ana\n")
        display.shows(".toast", "Someone already has that name.")

        for label in "Digital", "Edit Ben":
            phone.tap(label)
        phone.page.get_by_label("Name", exact=True).fill("Benjamin")
        phone.page.get_by_label("Head start").select_option(label="300 ms")
        phone.page.get_by_role("switch", name="reads for this").click()
        expect(phone.page.get_by_role("switch", name="reads for this")).to_be_checked()
        phone.tap("Done")
        expect(display.button("Edit Benjamin")).to_contain_text("300 ms")
        assert display.view["lobby"]["options"]["players"][1]["read_for"]

        phone.tap("Write our own cards")
        bad = {"name": "bad.csv", "mimeType": "text/csv", "buffer": b"sentence,answer\nUp.,maybe\n"}
        phone.page.get_by_label("Add a file").set_input_files(bad)
        phone.shows(".problem", "bad.csv")
        assert "422" in phone.errors.pop()  # Chromium logs every refusal
        tiny = bad | {"buffer": b"sentence,answer\nUp.,true\n"}
        phone.page.get_by_label("Add a file").set_input_files(tiny)
        phone.page.get_by_role("switch", name="Only ours").click()
        phone.shows(".problem", "The deck is too small")
        display.shows(".start", "The deck is too small")
        for label in "Delete bad.csv: 1 entry", "Done":
            phone.tap(label)

        phone.tap("Calibrate")
        expect(display.page.locator(".meter")).to_have_count(16)
        phone.tap("Calibrate")
        display.shows(".instruction", "Slap seat 1's left pad")
        phone.tap("Skip this seat")
        display.shows(".instruction", "Slap seat 2's left pad")
        phone.tap("Back to the game")

        phone.decide("Play!")
        display.shows(".tiles", "300 ms")

    with playing("--virtual") as url:
        display.visit(url).shows(".resume", "Benjamin")
        display.decide("Resume it")
        display.shows(".tiles", "Benjamin")
