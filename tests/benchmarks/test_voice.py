"""When slapping opens, against the last sound that reaches a simulated sound card."""

import asyncio
import time
from contextlib import closing
from statistics import median

from slaptarget.announce.piper import Piper
from slaptarget.announce.speech import Speech
from tests.support import sound_card
from tests.support.tools import program

SENTENCES = (
    "A zebra has stripes.",
    "Léa is older than Papa.",
    "Your name has an A in it.",
    "Tom sits just on Ana's left.",
    "The Moon is bigger than the Earth.",
    "You are wearing socks.",
    "Somebody has more points than you.",
)


class UntilItEnds(Speech):
    """The baseline: slapping opens when espeak-ng ends."""

    async def say(self, text, language):
        process = await asyncio.create_subprocess_exec(program("espeak-ng"), text)
        await process.wait()
        return 0


async def test_slapping_opens_by_the_last_sound(figures, tmp_path, monkeypatch):
    async def openings_ms(speech):
        speech.prepare(SENTENCES)
        openings = []
        for text in SENTENCES:
            ago_s = await speech.say(text, "en")
            openings.append(1000 * (time.monotonic() - ago_s - sound_card.last_sound_s(tmp_path)))
        return sorted(openings)

    def spread(openings):
        return f"{median(openings):+.0f} ms ({openings[0]:+.0f} to {openings[-1]:+.0f})"

    with closing(Piper("en_US-ljspeech-medium")) as piper:
        sound_card.install(tmp_path)
        monkeypatch.setenv("HOME", str(tmp_path))
        baseline = await openings_ms(UntilItEnds())
        for name, speech in ("espeak-ng", Speech()), ("Piper", piper):
            ours = await openings_ms(speech)
            figures(f"opening after the last sound: {name}", spread(ours), spread(baseline), "≤ 0")
            assert median(ours) <= 0 < median(baseline)
