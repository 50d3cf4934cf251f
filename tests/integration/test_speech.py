"""Real synthesisers, playing to a sound card that is a file."""

import asyncio
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from slaptarget.announce.speech import Speech, Unheard
from slaptarget.games.declic.reading import EARLY_US
from tests.integration.browsers import PATIENCE_S, firefox, running
from tests.integration.window import TABLET, Window
from tests.support.daemon import Running, play
from tests.support.sound_card import RATE, last_sound_s
from tests.support.tools import SLAPTARGET, program


def loud_s(sound):
    samples = np.frombuffer(sound[: len(sound) // 2 * 2], "<i2")
    return np.count_nonzero(np.abs(samples.astype(int)) > 1000) / RATE


async def until_heard(card, enough):
    async with asyncio.timeout(PATIENCE_S):
        while not enough(card.read_bytes()):
            await asyncio.sleep(0.1)


async def test_the_last_sound_is_not_placed_late_and_no_sound_card_is_noticed(
    home, tmp_path, monkeypatch
):
    for name, value in home.items():
        monkeypatch.setenv(name, value)
    ago_s = await Speech().say("A zebra has stripes.", "en")
    assert time.monotonic() - ago_s < last_sound_s(tmp_path) + EARLY_US / 1e6
    assert (tmp_path / "heard.raw").read_bytes()[-RATE // 5 :].strip(b"\0")  # no final silence
    (tmp_path / ".asoundrc").write_text("pcm.!default { type hw card 31 }")
    with pytest.raises(Unheard):
        await Speech().say("A zebra has stripes.", "en")


async def test_the_computer_says_each_caption_in_the_tables_language(home, tmp_path):
    with Running(*SLAPTARGET, "play", "--data", tmp_path / "data", env=home) as daemon:
        async with daemon.page() as table:
            await table.start(["Ana", "Ben", "Chloé", "Dev"], game="times_up", language="fr")
            assert table.view["speaker"] == "host"
            for caption in table.view["captions"]:
                command = [program("espeak-ng"), "-v", "fr", "--stdout", caption["speech"]]
                opening = subprocess.check_output(command)[44:][: 2 * RATE]  # after the header
                assert loud_s(opening) > 0.2
                await until_heard(tmp_path / "heard.raw", lambda it, opening=opening: opening in it)


async def test_a_browser_takes_over_the_voice_and_is_heard(home, tmp_path):
    settings = Path(tmp_path, "speechd.conf")
    settings.write_text('AudioOutputMethod "alsa"\nAddModule "espeak-ng" "sd_espeak-ng" ""\n')
    speaker = [program("speech-dispatcher"), "--run-single", "--timeout=0", "-C", tmp_path]
    with running(speaker, home), play(tmp_path / "data") as daemon:
        async with firefox(home) as browser:
            display = await Window.open(browser, daemon.url, TABLET)
            await display.tap("Turn the sound on")
            async with daemon.page() as table:
                await table.until(lambda: table.view["speaker"] == "browser")
                before_s = loud_s((tmp_path / "heard.raw").read_bytes())
                await table.start("ABCD", game="times_up")
            await until_heard(tmp_path / "heard.raw", lambda it: loud_s(it) > before_s + 1)
