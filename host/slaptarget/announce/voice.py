"""Captions every announcement, and has it spoken from one place.

That is the voice that the family chose, else a browser, else the system's synthesiser. Each new
batch of announcements cuts off the one before. Only a narration holds up the game, and it ends
when it has been heard: if one voice fails, the next starts it again, and the last is the screen.
"""

import asyncio
import logging
import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from slaptarget.announce.speech import LONGEST_TAIL_S, Speech, Unheard
from slaptarget.games.announcements import Announcement, Narration, Phrasebook
from slaptarget.messages import Language, words

Speaker = Literal["browser", "host", "nobody"]
_Source = Speech | Literal["browser", "nobody"]

_READING_S_A_CHARACTER = 0.07
# A page gives up on its own voice sooner than this. It is for a page that has frozen.
_BROWSER_PATIENCE_S = 6.0
_DURATION = re.compile(r"(\d+(?:[.,]\d+)?)\s(m?s)\b(?!['’])")


class Caption(Struct):
    id: int
    text: str
    narration: bool  # a sentence that the host reads; the end of its speech opens the slapping
    kind: str
    fields: dict[str, Any]
    speech: str  # the text as it is to be said


class Voice:
    def __init__(
        self,
        speech: Speech | None,
        tell: Callable[[str], None],
        on_narrated: Callable[[int], None],
        on_failed: Callable[[Speaker], None],
    ) -> None:
        """`tell` logs. `on_narrated` is told how many microseconds ago the last word was."""
        self.captions: tuple[Caption, ...] = ()
        self.chosen: Speech | None = None
        self._speech, self._tell = speech, tell
        self._on_narrated, self._on_failed = on_narrated, on_failed
        self._gathered: list[tuple[Announcement, Sequence[str]]] = []
        self._scene: object = None
        self._browser: object = None
        self._failed: list[Speech] = []  # the latest last
        self._ids = count(1)
        self._language: Language = "en"
        self._narration: tuple[Caption, _Source] | None = None
        self._task: asyncio.Task[None] | None = None
        self._is_closed = False

    @property
    def speaker(self) -> Speaker:
        source = self._narration[1] if self._narration else self._best()
        return "host" if isinstance(source, Speech) else source

    def gather(self, announcements: Sequence[Announcement], players: Sequence[str]) -> None:
        """Until the next view, or a pause would cut off the void that came with it."""
        self._gathered += [(one, players) for one in announcements]

    def follow(self, scene: object, language: Language, browser: object, ahead: str | None) -> None:
        """Before each view. `browser` offers to speak, and `ahead` may be narrated next."""
        if self._is_closed:
            return
        has_moved, self._browser, self._language = browser is not self._browser, browser, language
        if scene != self._scene:  # it silences the old one, and the chosen voice may try again
            self._scene, self._failed = scene, [it for it in self._failed if it is not self.chosen]
            self._hush()
        if gathered := self._gathered:
            self._gathered = []
            self._deliver([self._caption(*one) for one in gathered])
            self._tell(" ".join(caption.text for caption in self.captions))
        elif has_moved and self._narration and self._narration[1] == "browser":
            self._deliver([self._narration[0]])
        if self.chosen and self.chosen.speaks(language):
            texts = [caption.speech for caption in self.captions]
            self.chosen.prepare([*texts, self._aloud(ahead)] if ahead else texts)

    def close(self) -> None:
        """Pages that leave and late news from the target must not set it talking again."""
        self._hush()
        self._is_closed = True

    def spoken(self, caption_id: int) -> None:
        """By the browser, which cannot tell when its last sound was."""
        match self._narration:
            case (caption, "browser") if caption.id == caption_id and self._task:
                self._task.cancel()
                self._end_narration(LONGEST_TAIL_S)

    def _hush(self) -> None:
        self.captions, self._narration = (), None
        if self._task:
            self._task.cancel()

    def _caption(self, one: Announcement, players: Sequence[str]) -> Caption:
        text = Phrasebook(self._language, players).phrase(one)
        is_narration = isinstance(one, Narration)
        return Caption(0, text, is_narration, one.kind, asdict(one), self._aloud(text))

    def _aloud(self, text: str) -> str:
        def spelt_out(found: re.Match[str]) -> str:
            number, unit = found.groups()
            how_many = 1 if number == "1" else 2
            return words(self._language).say(f"speech.{unit}", number=number, count=how_many)

        return _DURATION.sub(spelt_out, text)

    def _best(self) -> _Source:
        voices = (one for one in (self.chosen, self._speech) if one and one not in self._failed)
        working = [one for one in voices if one.speaks(self._language)]
        if self._browser and self.chosen not in working:
            return "browser"
        return working[0] if working else "nobody"

    def _deliver(self, captions: Sequence[Caption]) -> None:
        """New ids tell a page to start speaking."""
        self._hush()
        self.captions = tuple(replace(caption, id=next(self._ids)) for caption in captions)
        source = self._best()
        if narration := next((one for one in self.captions if one.narration), None):
            self._narration = (narration, source)
        elif source == "nobody":  # nothing waits for this, and the loudspeaker may be back
            source = next((one for one in self._failed if one.speaks(self._language)), source)
        if isinstance(source, Speech):
            self._task = asyncio.create_task(self._speak(source))
        elif narration:
            self._task = asyncio.create_task(self._wait_for(narration, source))

    async def _speak(self, speech: Speech) -> None:
        for caption in self.captions:
            try:
                ago_s = await speech.say(caption.speech, self._language)
            except Unheard as cause:
                self._note_failure(speech, cause)
                self._hand_over("host")
                return
            self._failed = [one for one in self._failed if one is not speech]
            if caption.narration:
                self._end_narration(ago_s)

    async def _wait_for(self, narration: Caption, speaker: Speaker) -> None:
        """With no voice, the table reads the caption, and is given the time to."""
        reading_s = len(narration.speech) * _READING_S_A_CHARACTER
        if speaker == "nobody":
            await asyncio.sleep(reading_s)
            self._end_narration(0)
        else:
            await asyncio.sleep(2 * reading_s + _BROWSER_PATIENCE_S)
            self._browser = None
            self._hand_over("browser")

    def _note_failure(self, speech: Speech, cause: Unheard) -> None:
        if speech in self._failed:
            self._failed.remove(speech)
        else:
            warning = words(self._language).say("speech.unheard", cause=cause)
            logging.getLogger(__name__).warning(warning)
        self._failed.append(speech)

    def _hand_over(self, failed: Speaker) -> None:
        if self._narration:
            self._deliver([self._narration[0]])
        self._on_failed(failed)

    def _end_narration(self, ago_s: float) -> None:
        self._narration = None
        self._on_narrated(round(ago_s * 1e6))
