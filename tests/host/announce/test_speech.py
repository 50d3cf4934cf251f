"""The system's synthesiser, with a script in the place of espeak-ng."""

import asyncio
import threading
import wave

import pytest

from slaptarget.announce.speech import Speech, Unheard, without_final_silence


@pytest.fixture
def espeak(tmp_path, monkeypatch):
    """Its phrase is 0.1 s of sound and 0.3 s of silence. `playing` is what it does to say it."""

    def install(playing, sound_s=0.1):
        with wave.open(str(tmp_path / "phrase.wav"), "wb") as wav:
            wav.setparams((1, 2, 1000, 0, "NONE", ""))
            wav.writeframes(b"\0\x40" * round(1000 * sound_s) + b"\x10\0" * 300)
        script = tmp_path / "espeak-ng"
        script.write_text(
            f'#!/bin/sh\ncd "{tmp_path}"; PATH=/bin:/usr/bin\n'
            'case "$*" in *--stdout) exec cat phrase.wav;; esac\n'
            f'echo "$*" > given; cat >> given\n{playing}\n'
        )
        script.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr("slaptarget.announce.speech._IS_MACOS", False)

    return install


async def test_a_name_is_only_text_and_the_time_since_the_last_sound_is_never_too_short(
    espeak, tmp_path
):
    espeak("sleep 0.3")
    assert 0.2 <= await Speech().say("-w $(x)\n[[a]]", "fr") <= 0.5
    assert (tmp_path / "given").read_text() == "-v fr -b 1 -z --stdin\n-w $(x) a\n"
    assert without_final_silence((tmp_path / "phrase.wav").read_bytes())[1] == 0.1


async def test_macos_says_it_with_a_voice_of_the_language(espeak, tmp_path, monkeypatch):
    espeak("sleep 0.1")
    (tmp_path / "espeak-ng").rename(tmp_path / "say")
    assert not Speech().speaks("fr")
    monkeypatch.setattr("slaptarget.announce.speech._IS_MACOS", True)
    assert (Speech().speaks("fr"), await Speech().say("Non.", "fr")) == (True, 0.5)
    assert (tmp_path / "given").read_text() == "-v Thomas -f -\nNon.\n"


@pytest.mark.parametrize(
    ("playing", "sound_s", "cause"),
    [
        ("exit 0", 60, "too soon"),
        ("sleep 0.1; echo 'error: No such device' >&2", 0.1, "No such device"),
        ("sleep 0.1; echo 'no such voice' >&2; exit 1", 0.1, "no such voice"),
        ("sleep 0.1", 0, "no sound"),
    ],
)
async def test_what_was_not_played_is_unheard(espeak, playing, sound_s, cause):
    espeak(playing, sound_s)
    with pytest.raises(Unheard, match=cause):
        await Speech().say("A zebra has stripes.", "en")


@pytest.mark.parametrize("turns", range(5))
def test_the_program_can_stop_at_any_moment_of_a_speech(espeak, turns):
    """With asyncio's subprocesses, the first three of these never ended."""
    espeak("exec sleep 600")

    async def stop_soon():
        speaking = asyncio.create_task(Speech().say("Paused.", "en"))
        for _ in range(turns):
            await asyncio.sleep(0 if turns < 4 else 0.05)
        assert not speaking.done()

    program = threading.Thread(target=asyncio.run, args=(stop_soon(),), daemon=True)
    program.start()
    program.join(60)
    assert not program.is_alive()
