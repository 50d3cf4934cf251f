"""A deck being read. Every format's items pass through here, and so meet the same checks."""

import re
from collections import defaultdict
from typing import NamedTuple

from slaptarget.cards import Answer, Sentence, unknown_blank
from slaptarget.decks import limits
from slaptarget.decks.deck import Deck, Item, Word, playable
from slaptarget.decks.text import quoted, tidy
from slaptarget.errors import BadInput, UserError
from slaptarget.messages import Language, Phrase, words
from slaptarget.text import is_invisible, printable

_FORMULA_ERROR = re.compile(r"#(N/A|DIV/0!|(REF|VALUE|VALEUR|NUM|NOMBRE|NULL?)!|(NAME|NOM)\?)")
_UTF8_ACCENT = re.compile(rb"\xc3[\xa0-\xaf\xb4]|\xe2\x80[\x93-\xa6]")  # or a curly quote
_PLACES_LISTED = 5


class Place(NamedTuple):
    """Where something is in the file. JSON, often all on one line, counts questions instead."""

    number: int
    sheet: str = ""
    unit: str = "line"


class Draft:
    def __init__(self, name: str) -> None:
        self.name = name
        self.encoding = "utf-8"
        self._items: list[tuple[Place, Item]] = []
        self._other_questions: list[Place] = []
        self._notes: defaultdict[Phrase, list[Place]] = defaultdict(list)

    def add(self, place: Place, text: str, answer: Answer | None = None) -> None:
        """A word, or with its answer a sentence."""
        self._check_room(place)
        try:
            item = card_of(text, answer)
        except UserError as error:
            raise self.error(place, error.args[0]) from None
        if _FORMULA_ERROR.fullmatch(item.text):
            raise self.error(place, "deck.formula_error", text=item.text)
        if self.is_garbled(text):
            raise self.error(place, "deck.mixed_encodings")
        if "\ufffd" in item.text:
            self.note("deck.damaged_character", place)
        if answer is not None and unknown_blank(text):
            self.note("deck.unknown_blank", place)
        self._items.append((place, item))

    def note(self, key: str, *places: Place, **values: object) -> None:
        """A remark made many times becomes one note, which lists the places."""
        self._notes[Phrase(key, **values)].extend(places)

    def leave_question(self, place: Place) -> None:
        """One that is not true or false."""
        self._check_room(place)
        self._other_questions.append(place)

    def is_garbled(self, text: str) -> bool:
        """UTF-8 in a file that is not. One guess cannot suit both, so "Léa" would be "LÃ©a"."""
        is_western = self.encoding.startswith(("cp125", "cp850", "mac", "iso"))
        return is_western and bool(_UTF8_ACCENT.search(text.encode(self.encoding, "ignore")))

    def error(self, place: Place | None, key: str, **values: object) -> BadInput:
        source, cause = self.name, key if isinstance(key, Phrase) else Phrase(key, **values)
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
        if others := self._other_questions:
            self.note("deck.left_questions", *others, count=len(others))
        if not self._items:
            cause = Phrase("deck.only_other_questions" if others else "deck.nothing_found")
            for note in list(self._notes.items())[-1:]:
                cause = Phrase("error.two_lines", first=cause, second=_with_places(*note))
            raise BadInput(self.name, cause)
        if self.encoding not in ("utf-8", "utf-8-sig"):  # a few words can fool the guess
            self.note("deck.encoding", encoding=self.encoding.upper())
        items = tuple(item for _, item in self._items)
        dealt = {item.text.casefold(): item for item in playable(items)}
        for place, item in self._items:
            if (first := dealt.get(item.text.casefold())) is not item:
                self.note("deck.repeat" if first else "deck.contradiction", place)
        notes = tuple(words(language).of(_with_places(*note)) for note in self._notes.items())
        return Deck(self.name, "words" if items[0].answer is None else "sentences", items, notes)

    def _check_room(self, place: Place) -> None:
        if len(self._items) + len(self._other_questions) == limits.MAX_ITEMS:
            raise self.too_many_items(place)


def card_of(typed: str, answer: Answer | None) -> Item:
    """A word if it has no answer. Raises `UserError` if the text cannot go on a card."""
    text, noun = tidy(typed), "word" if answer is None else "sentence"
    limit = limits.MAX_WORD_CHARACTERS if answer is None else limits.MAX_SENTENCE_CHARACTERS
    if is_invisible(text):
        raise UserError(Phrase(f"deck.no_{noun}"))
    if len(text) > limit:
        raise UserError(Phrase(f"deck.long_{noun}", limit=limit, length=len(text)))
    return Word(printable(text)) if answer is None else Sentence(printable(text), answer)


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
