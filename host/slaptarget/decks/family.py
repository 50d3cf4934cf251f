"""The family's own cards for one game: those typed in the lobby, and those from files."""

from slaptarget.cards import Answer, unknown_blank
from slaptarget.decks import limits
from slaptarget.decks.deck import Deck, Item, Kind, playable
from slaptarget.decks.draft import card_of
from slaptarget.errors import UserError
from slaptarget.messages import Phrase


class FamilyCards:
    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.written: tuple[Item, ...] = ()  # newest first
        self.files: dict[str, Deck] = {}  # by a key of the owner's choosing
        self.loaded: tuple[Item, ...] = ()  # what the files hold that can be dealt

    def __len__(self) -> int:
        return len(self.written) + len(self.loaded)

    @property
    def file_names(self) -> str:
        return ", ".join(deck.name for deck in self.files.values())

    def write(self, typed: str, answer: Answer | None) -> None:
        """The same text again takes the place of the first, which is how an answer is mended."""
        if self.kind == "sentences" and answer is None:
            raise UserError(Phrase("deck.choose_an_answer"))
        card = card_of(typed, answer if self.kind == "sentences" else None)
        if self.kind == "sentences" and (blank := unknown_blank(card.text)):
            raise UserError(Phrase("deck.no_such_blank", blank=blank))
        others = [item for item in self.written if item.text.casefold() != card.text.casefold()]
        if len(others) >= limits.MAX_WRITTEN:
            raise UserError(Phrase("deck.too_many_written", limit=limits.MAX_WRITTEN))
        self.written = (card, *others)

    def load(self, key: str, deck: Deck) -> None:
        """Adds to the other files, in place of the one with that key."""
        files = self.files | {key: deck}
        sizes = [len(item.text) for file in files.values() for item in file.items]
        is_too_much = len(sizes) > limits.MAX_ITEMS or sum(sizes) > limits.MAX_BYTES
        if is_too_much or len(files) > limits.MAX_FILES:
            facts = {"files": limits.MAX_FILES, "items": limits.MAX_ITEMS}
            raise UserError(Phrase("deck.too_many_files", name=deck.name, **facts))
        self._hold(files)

    def unload(self, key: str) -> None:
        self._hold({other: deck for other, deck in self.files.items() if other != key})

    def _hold(self, files: dict[str, Deck]) -> None:
        self.files = files
        self.loaded = tuple(playable(item for deck in files.values() for item in deck.items))
