"""A family's first game, from an empty data folder, with the sentences that they wrote."""

import json
import re

import pytest
from playwright.sync_api import expect

from slaptarget.decks import builtin_items
from slaptarget.messages import words
from tests.e2e.pages_support import LAPTOP, PHONE, browser_script

AGES = {"Léa": 6, "Papa": 41, "Tom": 12, "Mamie": 70}
# Each with the key of its answer's button.
SENTENCES = {
    "en": {
        "Our cat is called Biscuit.": "true",
        "We went camping on the Moon.": "false",
        "{player} sings in the bath.": "table",
    },
    "fr": {
        "Notre chat s’appelle Biscotte.": "true",
        "Nous avons campé sur la Lune.": "false",
        "{joueur} chante dans son bain.": "table",
    },
}
KEYS = "qwertyui"  # false and true, for each of four seats
# A quick local voice, which remembers what it has said to the end.
VOICE = """
speech.install(%s);
window.heard = [];
(function speakNext() {
  const [utterance] = speech.queue;
  setTimeout(() => {
    if (utterance && utterance === speech.queue[0]) {
      heard.push(utterance.text);
      speech.queue.shift().onend();
    }
    speakNext();
  }, 20 + 12 * (utterance?.text.length ?? 0));
})();
"""


@pytest.mark.parametrize("language", SENTENCES)
def test_four_players_hear_their_three_sentences_and_one_about_them(screens, playing, language):
    def label(key, **values):
        return words(language).say(f"page.{key}", **values)

    voices = json.dumps([{"name": "local", "lang": language, "localService": True}])
    with playing("--virtual") as url:
        display = screens(LAPTOP, browser_script("pages_speech.js") + VOICE % voices).visit(url)
        phone = screens(PHONE).visit(f"{url}/controller")
        display.tap("Turn the sound on")
        phone.tap(words(language).say("language.name"))
        for name, age in AGES.items():
            phone.page.get_by_label(label("new_player")).fill(name)
            phone.page.get_by_label(label("age"), exact=True).fill(str(age))
            phone.tap(label("add"))
            expect(phone.button(label("edit_player", name=name))).to_be_visible()
        phone.tap(label("write_our_cards"))
        for text, answer in SENTENCES[language].items():
            phone.page.get_by_label(label("new_sentences")).fill(text)
            phone.tap(label(f"card_answer_{answer}"))
            phone.tap(label("done" if answer == "table" else "add"))  # which people forget
            phone.shows(".our-cards", text)
        phone.tap(label("done"))
        assert "Bisc" not in json.dumps(display.received)
        phone.decide(label("start"))

        ours = [re.sub(r"{\w+}", f"({'|'.join(AGES)})", text) for text in SENTENCES[language]]
        plain = {item.text for item in builtin_items("sentences", language, min(AGES.values()))}
        read, unheard, about_them = [], ours, []
        while unheard or not about_them:
            assert not display.game or not display.game["winners"], read
            read.append(play_one_sentence(display, phone, label, dissenter=len(read) % 3))
            unheard = [one for one in unheard if not re.fullmatch(one, read[-1])]
            if read[-1] not in plain and not any(re.fullmatch(one, read[-1]) for one in ours):
                about_them.append(read[-1])
        assert set(read) <= set(display.page.evaluate("heard"))


def play_one_sentence(display, phone, label, dissenter):
    """All but one slap true. Gives the sentence, which is shown once they have."""
    display.until_phase("slapping")
    seats = [player["target_seat"] for player in display.game["players"] if player["answering"]]
    for order, seat in enumerate(seats):
        display.page.keyboard.press(KEYS[2 * seat + (order != dissenter)], delay=120)
    display.until(lambda: display.game["phase"] != "slapping")
    reading = display.game["reading"]
    if display.game["phase"] == "truth":
        phone.until_phase("truth")
        phone.decide(label("confirm" if reading["needs"] == "each" else "true"))
    return reading["sentence"]
