"""A deck being read. Every format's items pass through here, and so meet the same checks."""

import re
from collections import defaultdict
from typing import NamedTuple

from slaptarget.cards import Answer, Sentence
from slaptarget.decks import _limits
from slaptarget.decks._deck import SENTENCES_A_CARD, Deck, Item, Word, contradict, places_by_text
from slaptarget.decks._text import tidy
from slaptarget.decks._wording import counted, first_few, quoted
from slaptarget.errors import BadInput
from slaptarget.text import printable

_FORMULA_ERROR = re.compile(r"#(N/A|DIV/0!|(REF|VALUE|VALEUR|NUM|NOMBRE|NULL?)!|(NAME|NOM)\?)")


class Place(NamedTuple):
    """Where something is in the file. JSON, often all on one line, counts questions instead."""

    number: int
    sheet: str = ""
    unit: str = "line"


class Draft:
    def __init__(self, name: str) -> None:
        self.name = name
        self._items: list[Item] = []
        self._places: list[Place] = []
        self._notes: defaultdict[str, list[Place]] = defaultdict(list)

    def add_sentence(self, place: Place, text: str, answer: Answer) -> None:
        text = self._checked(place, text, "sentence", _limits.MAX_SENTENCE_CHARACTERS)
        self._add(place, Sentence(text, answer))

    def add_word(self, place: Place, text: str) -> None:
        self._add(place, Word(self._checked(place, text, "word", _limits.MAX_WORD_CHARACTERS)))

    def note(self, remark: str, *places: Place) -> None:
        """A remark made many times becomes one note, which lists the places."""
        self._notes[remark].extend(places)

    def note_other_questions(self, places: list[Place]) -> None:
        if places:
            others = counted(len(places), "other question")
            self.note(f"Left out {others}: only true/false ones can be played", *places)

    def error(self, place: Place, cause: str) -> BadInput:
        source = f"{self.name}, sheet {quoted(place.sheet)}" if place.sheet else self.name
        if place.unit == "line":
            return BadInput(source, cause, place.number)
        return BadInput(f"{source}, {place.unit} {place.number}", cause)

    def finish(self) -> Deck:
        if not self._items:
            raise BadInput(self.name, "\n".join(["no sentences or words found", *self._told()[:1]]))
        playable = self._note_repeats()
        if isinstance(self._items[0], Word):
            return Deck(self.name, "words", tuple(self._items), self._told())
        if spare := playable % SENTENCES_A_CARD:
            self.note(
                f"Not dealt: {counted(spare, 'sentence')} at the end; "
                f"{SENTENCES_A_CARD - spare} more would fill a card"
            )
        return Deck(self.name, "sentences", tuple(self._items), self._told())

    def _add(self, place: Place, item: Item) -> None:
        if len(self._items) == _limits.MAX_ITEMS:
            raise self.error(place, _limits.TOO_MANY_ITEMS)
        self._items.append(item)
        self._places.append(place)

    def _checked(self, place: Place, text: str, noun: str, limit: int) -> str:
        text = tidy(text)
        if not text:
            raise self.error(place, f"the {noun} is missing")
        if len(text) > limit:
            raise self.error(place, f"a {noun} may have {limit} characters; this has {len(text):,}")
        if _FORMULA_ERROR.fullmatch(text):
            raise self.error(place, f"the cell holds the spreadsheet error {text}")
        inert = printable(text)
        if "\ufffd" in inert:
            self.note("A control character or a damaged one is shown as \ufffd", place)
        return inert

    def _note_repeats(self) -> int:
        """Returns how many items can be dealt."""
        playable = 0
        for indexes in places_by_text(self._items):
            places = [self._places[index] for index in indexes]
            if contradict(self._items, indexes):
                self.note("Not dealt: the same sentence has different answers", *places)
                continue
            playable += 1
            if len(places) > 1:
                self.note("A repeat is dealt only once", *places[1:])
        return playable

    def _told(self) -> tuple[str, ...]:
        return tuple(f"{remark}{_listed(places)}." for remark, places in self._notes.items())


def _listed(places: list[Place]) -> str:
    """As in ` (lines 3, 8)`."""
    if not places:
        return ""
    names = [
        f"{place.number} of {quoted(place.sheet)}" if place.sheet else str(place.number)
        for place in sorted(set(places), key=lambda place: (place.sheet, place.number))
    ]
    return f" ({places[0].unit}{'s' if len(names) > 1 else ''} {first_few(names)})"
