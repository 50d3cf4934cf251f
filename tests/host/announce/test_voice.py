"""Who speaks, and when a sentence counts as heard."""

import asyncio

import pytest

from slaptarget.announce.speech import Speech, Unheard
from slaptarget.announce.voice import Voice
from slaptarget.games.announcements import GameOver, Narration, Notice

PAGE, OTHER_PAGE = object(), object()


class Loudspeaker(Speech):
    def __init__(self, works=True, language="fr"):
        self.works, self.language = works, language
        self.said, self.prepared = [], []

    def speaks(self, language):
        return language == self.language

    def prepare(self, texts):
        self.prepared = list(texts)

    async def say(self, text, language):
        if not self.works:
            raise Unheard("no sound card")
        self.said.append(text)
        return 0.04


class Listener:
    def __init__(self, speech, chosen=None, browser=None):
        self.opened, self.failures = asyncio.Queue(), []
        self.voice = Voice(speech, print, self.opened.put_nowait, self.failures.append)
        self.voice.chosen = chosen
        self.now = {"scene": 1, "language": "fr", "browser": browser, "ahead": None}

    def sees(self, **changes):
        self.now |= changes
        self.voice.follow(**self.now)

    async def hears(self, *announcements, language="fr"):
        self.voice.gather(announcements, ["Ana"])
        self.sees(language=language)
        await asyncio.sleep(0)


async def test_slapping_opens_from_the_last_sound_of_the_sentence():
    table = Listener(speech := Loudspeaker())
    await table.hears(GameOver((0,)), Narration("Un chat."))
    assert await table.opened.get() == 40_000
    assert speech.said == ["Ana gagne la partie\u00a0!", "Un chat."]


async def test_a_browser_is_waited_for_and_its_unknown_tail_is_given_to_the_players():
    table = Listener(speech := Loudspeaker(), browser=PAGE)
    await table.hears(Notice("resumed"), Narration("Un chat."))
    first, narration = table.voice.captions
    table.voice.spoken(first.id)
    assert table.opened.empty()
    table.voice.spoken(narration.id)
    table.voice.spoken(narration.id)
    assert (table.opened.get_nowait(), table.opened.empty(), speech.said) == (500_000, True, [])


async def test_a_sentence_that_no_voice_can_say_is_shown_until_it_has_been_read(caplog):
    table = Listener(Loudspeaker(works=False), chosen=Loudspeaker(works=False))
    await table.hears(Notice("resumed"), Narration("Non."))
    await asyncio.sleep(0)
    assert (table.voice.speaker, table.opened.empty()) == ("nobody", True)
    table.sees(browser=PAGE)  # which would hide the words
    assert (table.voice.speaker, [one.text for one in table.voice.captions]) == ("nobody", ["Non."])
    assert await table.opened.get() == 0
    assert "no sound card" in caplog.text


async def test_a_sentence_starts_again_each_time_that_a_browser_gives_it_up():
    table = Listener(speech := Loudspeaker(), browser=PAGE)
    await table.hears(Notice("resumed"), Narration("Un chat."))
    abandoned = table.voice.captions[-1]
    table.sees(browser=OTHER_PAGE)
    table.voice.spoken(abandoned.id)
    assert (table.opened.empty(), table.voice.captions[0].text) == (True, "Un chat.")
    table.sees(browser=None)
    await table.opened.get()
    assert speech.said == ["Un chat."]


async def test_a_frozen_page_loses_the_voice_and_its_sentence_is_said(monkeypatch):
    monkeypatch.setattr("slaptarget.announce.voice._BROWSER_PATIENCE_S", -1)
    table = Listener(speech := Loudspeaker(), browser=PAGE)
    await table.hears(Narration("Non."))
    await table.opened.get()
    assert (speech.said, table.failures) == (["Non."], ["browser"])


async def test_a_loudspeaker_that_comes_back_is_used_again():
    table = Listener(speech := Loudspeaker(works=False))
    await table.hears(Notice("paused"))
    assert table.voice.speaker == "nobody"
    speech.works = True
    await table.hears(Notice("resumed"))
    assert (table.voice.speaker, speech.said) == ("host", ["On reprend\u00a0!"])


async def test_the_chosen_voice_comes_before_a_browser_in_its_language_and_while_it_works():
    table = Listener(None, chosen := Loudspeaker(), PAGE)
    await table.hears(Notice("paused"), language="en")
    assert table.voice.speaker == "browser"
    await table.hears(Notice("paused"))
    table.sees(ahead="Un chat.")
    assert (chosen.said, chosen.prepared) == (["Pause."], ["Pause.", "Un chat."])
    chosen.works = False
    await table.hears(Narration("Un chat."))
    assert table.voice.speaker == "browser"
    table.sees(scene=2)
    assert table.voice.speaker == "host"


async def test_nothing_is_said_once_the_daemon_is_stopping():
    table = Listener(speech := Loudspeaker())
    table.voice.close()
    await table.hears(Notice("target_lost"))
    assert speech.said == []


@pytest.mark.parametrize(
    ("language", "text", "said"),
    [
        ("en", "Ana by 12 ms.", "Ana by 12 milliseconds."),
        ("en", "1 ms or 1.2 s", "1 millisecond or 1.2 seconds"),
        ("fr", "1 ms ou 0,4 ms", "une milliseconde ou 0,4 millisecondes"),
        ("fr", "Ordinateur 1 s’endort à 2 secondes", "Ordinateur 1 s’endort à 2 secondes"),
    ],
)
async def test_units_are_shown_short_and_said_in_full(language, text, said):
    table = Listener(None)
    await table.hears(Narration(text), language=language)
    assert (table.voice.captions[0].text, table.voice.captions[0].speech) == (text, said)


async def test_a_caption_says_what_kind_it_is():
    table = Listener(None)
    await table.hears(Notice("paused"), GameOver((0,)))
    assert [(caption.kind, caption.fields) for caption in table.voice.captions] == [
        ("paused", {"what": "paused"}),
        ("game_over", {"winners": (0,)}),
    ]
