"""Speaks through the computer's loudspeaker, and finds out whether and when it was heard."""

import asyncio
import io
import shutil
import subprocess
import sys
import tempfile
import time
import wave
from array import array
from collections.abc import Sequence

from slaptarget.messages import Language, Phrase, words

# A voice may fall silent this long before it says that it has finished. Where the last sound is
# not known, all of it is given to the players.
LONGEST_TAIL_S = 0.5

_IS_MACOS = sys.platform == "darwin"
_LONGEST_SPEECH_S = 90.0
_FASTEST_S_A_CHARACTER = 0.01  # ordinary speech takes about 0.065
_LEAST_PLAYED = 0.7  # of a sound's length: a program may end with the rest still in a buffer
_SILENCE = 330  # 40 dB below a full 16-bit sample


class Unheard(Exception):
    """The message is the cause."""


class Speech:
    """The system's own synthesiser: `say` on macOS, else espeak-ng."""

    def __init__(self) -> None:
        self._is_installed = bool(shutil.which("say" if _IS_MACOS else "espeak-ng"))

    def speaks(self, language: Language) -> bool:
        return self._is_installed

    def prepare(self, texts: Sequence[str]) -> None:
        """These will be said next, in this order."""

    async def say(self, text: str, language: Language) -> float:
        """Returns the seconds since the last sound, or a little more. Raises `Unheard`."""
        line = as_plain_line(text)  # on standard input, so that no name can become an option
        if _IS_MACOS:
            command = ["say", "-v", words(language).say("language.macos_voice"), "-f", "-"]
            await play(command, line, len(text) * _FASTEST_S_A_CHARACTER)
            return LONGEST_TAIL_S
        command = ["espeak-ng", "-v", language, "-b", "1", "-z", "--stdin"]  # -z: no final pause
        wav, _ = await _run([*command, "--stdout"], line)
        return await play(command, line, without_final_silence(wav)[1])


def as_plain_line(text: str) -> bytes:
    """Synthesisers obey commands between double square brackets, and Piper skips an empty line.

    With no line end, espeak-ng can go on to say whatever follows the text in its memory.
    """
    return (" ".join(text.replace("[", " ").replace("]", " ").split()) or ".").encode() + b"\n"


def without_final_silence(wav: bytes) -> tuple[bytes, float]:
    """A WAV file of 16-bit mono up to its last sound, and its length in seconds."""
    try:
        with wave.open(io.BytesIO(wav)) as whole:
            rate, samples = whole.getframerate(), array("h", whole.readframes(len(wav)))
    except (wave.Error, EOFError, ValueError) as error:
        raise Unheard(error) from None
    while samples and abs(samples[-1]) < _SILENCE:
        samples.pop()
    if not samples:
        raise Unheard(Phrase("speech.silence"))
    with wave.open(file := io.BytesIO(), "wb") as trimmed:
        trimmed.setparams((1, 2, rate, len(samples), "NONE", ""))
        trimmed.writeframes(samples)
    return file.getvalue(), len(samples) / rate


async def play(command: list[str], given: bytes, sound_s: float) -> float:
    """Runs a program that sounds for `sound_s`. Returns the most that can have passed since."""
    started_s = time.monotonic()
    _, complaints = await _run(command, given)
    taken_s = time.monotonic() - started_s
    # With no sound card, espeak-ng complains and then exits with 0.
    if error := next((line for line in complaints if line.startswith("error:")), None):
        raise Unheard(f"{command[0]}: {error}")
    if taken_s < _LEAST_PLAYED * sound_s:
        raise Unheard(Phrase("speech.too_soon", program=command[0]))
    return min(max(taken_s - sound_s, 0), LONGEST_TAIL_S)


async def _run(command: list[str], given: bytes) -> tuple[bytes, list[str]]:
    """Returns the program's output and its lines of complaint.

    asyncio's subprocesses are not used: if the loop shuts down while one is starting, it waits
    for ever for pipes that were never connected, and the daemon outlives SIGTERM.
    """
    try:
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=errors)
            try:
                await asyncio.to_thread(process.communicate, given, _LONGEST_SPEECH_S)
            finally:
                process.kill()
            output.seek(0)
            errors.seek(0)
            complaints = errors.read().decode(errors="replace").splitlines()
            if process.returncode:
                raise Unheard(f"{command[0]}: {[process.returncode, *complaints][-1]}")
            return output.read(), complaints
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unheard(error) from None
