"""From the voice to the rules."""

import asyncio

from slaptarget.announce.speech import Speech
from tests.support.daemon import serving


class Loudspeaker(Speech):
    """It is silent for 0.3 s before it says that it has finished."""

    def __init__(self):
        self.prepared, self.said = [], []

    def speaks(self, language):
        return True

    def prepare(self, texts):
        self.prepared = texts

    async def say(self, text, language):
        self.said.append(text)
        await asyncio.sleep(0.3)
        return 0.3


async def test_a_sentence_is_prepared_ahead_and_slapping_opens_from_its_last_sound(tmp_path):
    async with serving(tmp_path) as site, site.page() as page:
        site.daemon.voice.chosen = loudspeaker = Loudspeaker()
        await page.send("virtual")
        await page.connected()
        await page.start(["Ana", "Ben", "Chloé"], digital=True, host_reads=True)
        referee = site.daemon.session.referee
        sentence = referee.match.state.sentence.text
        assert (referee.match.state.reading, loudspeaker.prepared[-1]) == (None, sentence)
        await page.decide("read", by_host=True)
        await page.until(lambda: page.game["phase"] == "slapping")
        assert sentence in loudspeaker.said
    [journal] = tmp_path.glob("games/*.jsonl")
    assert '"ago_us": 300000' in journal.read_text("utf-8")
