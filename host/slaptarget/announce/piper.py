"""A Piper voice: fetched once, and run in a process of its own, since Piper is under the GPL."""

import asyncio
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import msgspec

from slaptarget.announce.speech import Speech, Unheard, as_plain_line, play, without_final_silence
from slaptarget.errors import BadInput, UserError
from slaptarget.messages import Language, Phrase

_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(\w+)")
_WROTE = re.compile(rb"INFO:\w+:Wrote (.+\.wav)\s*")  # Piper's reply to each line
_PLAYERS = ("afplay", "aplay", "pw-play", "paplay")
_WINDOWS_PLAYER = "import sys, winsound as w; w.PlaySound(sys.argv[1], w.SND_NODEFAULT)"
_LONGEST_SYNTHESIS_S = 30.0


class Piper(Speech):
    """It takes a moment over each phrase, so it works ahead of what is being said."""

    def __init__(self, name_or_file: str) -> None:
        """Returns once the voice has proved to work. Raises `UserError`."""
        if not (find_spec("piper") and find_spec("huggingface_hub")):
            raise UserError(Phrase("speech.no_extra"))
        self._player = _player()
        self._model = _model(name_or_file)
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._process: subprocess.Popen[bytes] | None = None
        self._worker = ThreadPoolExecutor(1)
        self._sounds: dict[str, Future[tuple[bytes, float]]] = {}
        try:
            settings = msgspec.json.decode(Path(f"{self._model}.json").read_bytes())
            self.language: str = re.split("[-_]", settings["espeak"]["voice"])[0]
            self._synthesise("1")
        except (Unheard, OSError, ValueError, LookupError, TypeError) as error:
            self.close()
            raise BadInput(name_or_file, Phrase("speech.not_a_voice", cause=error)) from None

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.kill()
            self._process.wait()
        self._folder.cleanup()

    def speaks(self, language: Language) -> bool:
        return language == self.language

    def prepare(self, texts: Sequence[str]) -> None:
        for text in self._sounds.keys() - set(texts):
            self._sounds.pop(text).cancel()
        for text in texts:
            self._sound(text)

    async def say(self, text: str, language: Language) -> float:
        file = Path(self._folder.name, "playing.wav")
        try:
            async with asyncio.timeout(_LONGEST_SYNTHESIS_S):
                wav, sound_s = await asyncio.wrap_future(self._sound(text))
            file.write_bytes(wav)
        except OSError as error:  # a time-out is one too
            raise Unheard(repr(error)) from None
        return await play([*self._player, str(file)], b"", sound_s)

    def _sound(self, text: str) -> Future[tuple[bytes, float]]:
        if text not in self._sounds or self._sounds[text].cancelled():
            self._sounds[text] = self._worker.submit(self._synthesise, text)
        return self._sounds[text]

    def _synthesise(self, text: str) -> tuple[bytes, float]:
        """Piper dies of a phrase that has no sounds, and is then started again."""
        if self._process is None or self._process.poll() is not None:
            command = [sys.executable, "-P", "-X", "utf8", "-m", "piper", "--model", self._model]
            self._process = subprocess.Popen(
                [*map(str, command), "--output-dir", self._folder.name, "--sentence-silence=0.2"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        process, line = self._process, b""
        assert process.stdin
        assert process.stdout
        process.stdin.write(as_plain_line(text))
        process.stdin.flush()
        for line in process.stdout:
            if wrote := _WROTE.fullmatch(line):
                file = Path(wrote[1].decode())
                wav = file.read_bytes()
                file.unlink()
                return without_final_silence(wav)
        process.communicate()
        raise Unheard(line.decode(errors="replace").strip())


def _player() -> list[str]:
    """The command that plays a WAV file."""
    if sys.platform == "win32":
        return [sys.executable, "-c", _WINDOWS_PLAYER]
    if program := next(filter(shutil.which, _PLAYERS), None):
        return [program]
    raise UserError(Phrase("speech.no_player"))


def _model(name_or_file: str) -> Path:
    """The voice's .onnx file, which has its settings beside it."""
    if (file := Path(name_or_file.removesuffix(".json"))).is_file():
        return file
    if not (name := _NAME.fullmatch(name_or_file)):
        raise BadInput(name_or_file, Phrase("speech.no_such_voice"))
    remote = name.expand(r"\2/\1/\3/\4/\g<0>.onnx")
    try:
        _fetch(f"{remote}.json")
        return _fetch(remote)
    except Exception as error:  # the client lets its HTTP library's own errors through
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise BadInput(name_or_file, Phrase("speech.not_fetched", cause=cause)) from None


def _fetch(remote: str) -> Path:
    """The client shows its progress and keeps the file. A kept one needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    kept = try_to_load_from_cache(_REPOSITORY, remote)
    return Path(
        kept if isinstance(kept, str) else hf_hub_download(_REPOSITORY, remote, token=False)
    )
