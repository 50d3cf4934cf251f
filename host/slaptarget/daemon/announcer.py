"""Hands the announcements to the voice and the log, a view's worth at a time."""

from collections.abc import Callable, Sequence

from slaptarget.announce.voice import Voice
from slaptarget.games.announcements import Announcement
from slaptarget.messages import Language


class Announcer:
    def __init__(self, voice: Voice, tell: Callable[[str], None]) -> None:
        self._voice = voice
        self._tell = tell
        self._gathered: list[Announcement] = []
        self._players: Sequence[str] = ()
        self._scene: object = None

    def gather(self, announcements: Sequence[Announcement], players: Sequence[str]) -> None:
        """Until the next view, or a pause would cut off the void that came with it."""
        self._gathered += announcements
        self._players = players

    def speak(self, scene: object, language: Language) -> None:
        """A new scene silences the old one."""
        if self._scene != scene:
            self._scene = scene
            self._voice.change_scene()
        if self._gathered:
            self._voice.announce(self._gathered, self._players, language)
            self._tell(" ".join(caption.text for caption in self._voice.captions))
            self._gathered = []
