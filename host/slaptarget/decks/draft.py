"""A deck being read. Every format's items pass through here, and so meet the same checks."""

import re
from collections import defaultdict
from typing import NamedTuple

from slaptarget.cards import Answer, Sentence
from slaptarget.decks import limits
from slaptarget.decks.deck import (
    SENTENCES_A_CARD,
    Deck,
    Item,
    Kind,
    Word,
    contradict,
    places_by_text,
)
from slaptarget.decks.packed import PackedItems
from slaptarget.decks.text import tidy
from slaptarget.decks.wording import quoted
from slaptarget.errors import BadInput
from slaptarget.messages import Language, Phrase, words
from slaptarget.text import is_invisible, printable

_FORMULA_ERROR = re.compile(r"#(N/A|DIV/0!|(REF|VALUE|VALEUR|NUM|NOMBRE|NULL?)!|(NAME|NOM)\?)")
_PLACES_LISTED = 5


class Place(NamedTuple):
    """Where something is in the file. JSON, often all on one line, counts questions instead."""

    number: int
    sheet: str = ""
    unit: str = "line"


class Draft:
    def __init__(self, name: str) -> None:
        self.name = name
        self._items = PackedItems()
        self._places: list[Place] = []
        self._notes: defaultdict[Phrase, list[Place]] = defaultdict(list)

    def add_sentence(self, place: Place, text: str, answer: Answer) -> None:
        text = self._checked(place, text, "sentence", limits.MAX_SENTENCE_CHARACTERS)
        self._add(place, Sentence(text, answer))

    def add_word(self, place: Place, text: str) -> None:
        self._add(place, Word(self._checked(place, text, "word", limits.MAX_WORD_CHARACTERS)))

    def note(self, key: str, *places: Place, **values: object) -> None:
        """A remark made many times becomes one note, which lists the places."""
        self._notes[Phrase(key, **values)].extend(places)

    def note_other_questions(self, places: list[Place]) -> None:
        if places:
            self.note("deck.left_questions", *places, count=len(places))

    def error(self, place: Place | None, key: str, **values: object) -> BadInput:
        source, cause = self.name, Phrase(key, **values)
        if place and place.sheet:
            source = Phrase("deck.in_sheet", source=source, sheet=quoted(place.sheet))
        if place and place.unit == "question":
            return BadInput(Phrase("deck.at_question", source=source, number=place.number), cause)
        return BadInput(source, cause, place.number if place else None)

    def too_many_items(self, place: Place | None) -> BadInput:
        return self.error(place, "deck.too_many_items", limit=limits.MAX_ITEMS)

    def within_line_limit(self, place: Place, text: str) -> str:
        """For a cell, a field or a question that spans lines, before any work is done on it."""
        if len(text) > limits.MAX_LINE_CHARACTERS:
            limit = limits.MAX_SENTENCE_CHARACTERS
            raise self.error(place, "deck.long_sentence", limit=limit, length=len(text))
        return text

    def finish(self, language: Language) -> Deck:
        if not self._items:
            raise BadInput(self.name, self._why_empty())
        items, self._items = tuple(self._items), PackedItems()
        kind: Kind = "words" if isinstance(items[0], Word) else "sentences"
        spare = self._note_repeats(items) % SENTENCES_A_CARD
        if spare and kind == "sentences":
            self.note("deck.spare_sentences", count=spare, lacking=SENTENCES_A_CARD - spare)
        notes = tuple(words(language).of(_with_places(*note)) for note in self._notes.items())
        return Deck(self.name, kind, items, notes)

    def _why_empty(self) -> Phrase:
        others = [remark for remark in self._notes if remark.key == "deck.left_questions"]
        cause = Phrase("deck.only_other_questions" if others else "deck.nothing_found")
        for remark in (others or list(self._notes))[:1]:
            note = _with_places(remark, self._notes[remark])
            cause = Phrase("error.two_lines", first=cause, second=note)
        return cause

    def _add(self, place: Place, item: Item) -> None:
        if len(self._items) == limits.MAX_ITEMS:
            raise self.too_many_items(place)
        self._items.append(item)
        self._places.append(place)

    def _checked(self, place: Place, text: str, noun: str, limit: int) -> str:
        text = tidy(text)
        if is_invisible(text):
            raise self.error(place, f"deck.no_{noun}")
        if len(text) > limit:
            raise self.error(place, f"deck.long_{noun}", limit=limit, length=len(text))
        if _FORMULA_ERROR.fullmatch(text):
            raise self.error(place, "deck.formula_error", text=text)
        inert = printable(text)
        if "\ufffd" in inert:
            self.note("deck.damaged_character", place)
        return inert

    def _note_repeats(self, items: tuple[Item, ...]) -> int:
        """Returns how many items can be dealt."""
        playable = 0
        for indexes in places_by_text(items):
            places = [self._places[index] for index in indexes]
            if contradict(items, indexes):
                self.note("deck.contradiction", *places)
                continue
            playable += 1
            if len(places) > 1:
                self.note("deck.repeat", *places[1:])
        return playable


def _with_places(remark: Phrase, places: list[Place]) -> Phrase:
    if not places:
        return Phrase("deck.note", remark=remark)
    places = sorted(set(places), key=lambda place: (place.sheet, place.number))
    listed: object = [
        Phrase("deck.line_of_sheet", number=number, sheet=quoted(sheet)) if sheet else number
        for number, sheet, _ in places[:_PLACES_LISTED]
    ]
    if len(places) > _PLACES_LISTED:
        listed = Phrase("deck.and_more", shown=listed, count=len(places) - _PLACES_LISTED)
    return Phrase(f"deck.note_{places[0].unit}s", remark=remark, places=listed, count=len(places))
