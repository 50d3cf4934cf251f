"""Sentences about the players, from the pattern to the verdict."""

import csv
import re
from itertools import permutations
from pathlib import Path
from random import Random

import msgspec
import pytest

from slaptarget.cards import Sentence, SentenceCard
from slaptarget.games.choices import Choices, Player
from slaptarget.games.declic import events, patterns
from slaptarget.games.declic.claims import as_it_stands
from slaptarget.games.declic.dealing import DeclicOptions
from slaptarget.games.declic.patterns import fill, suits, table_sentences
from slaptarget.games.events import Hit, Wait
from slaptarget.games.match import Match

with Path(patterns.__file__).with_suffix(".csv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))
_, *LINES = Path(__file__).with_name("plain_truths.txt").read_text("utf-8").splitlines()
PLAIN = {
    text: compile(code.strip(), text, "eval")
    for text, code in zip(LINES[::2], LINES[1::2], strict=True)
}
# As typed, and as a child would spell it out.
NAMES = {
    "Léa": "lea",
    "Papa": "papa",
    "Tom": "tom",
    "Anna": "anna",
    "Éloïse": "eloise",
    "Jean-Noël": "jeannoel",
    "Zoé": "zoe",
    "Mamie Lou": "mamielou",
    "Ugo": "ugo",
    "N’Golo": "ngolo",
    "Max": "max",
    "Christophe": "christophe",
    "Bo": "bo",
    "Arthur": "arthur",
    "Sam": "sam",
}
FAMILY = {"Léa": 10, "Papa": 41, "Tom": 13, "Anna": 39}


def table(ages, language="en", host_reads=False):
    players = [Player(name, seat) for seat, name in enumerate(ages)]
    given = {name: age for name, age in ages.items() if age}
    options = {"declic": DeclicOptions(host_reads=host_reads)}
    return Choices(language=language, players=players, ages=given, options_by_game=options)


def claims(ages, seated=True):
    return " / ".join(pattern.claim for pattern in table_sentences(table(ages), seated))


def plain_truth(pattern, ages, points, piles, **seats_named):
    names, years, count = list(ages), list(ages.values()), len(ages)
    meanings = {
        "seats": range(count),
        "points": points,
        "piles": piles,
        "age": lambda seat: years[seat],
        "ages": lambda: years,
        "name": lambda seat: NAMES[names[seat]],
        "vowels": lambda seat: len(re.findall("[aeiou]", NAMES[names[seat]])),
        "left": lambda seat: 0 if seat == count - 1 else seat + 1,
        "right": lambda seat: count - 1 if seat == 0 else seat - 1,
        "next_to": lambda one, other: abs(one - other) in (1, count - 1),
    }
    return eval(PLAIN[pattern], meanings | seats_named)


def who_is_named(pattern, text, names, reader):
    """Read back from the words that the table hears."""
    for p, o in permutations(range(len(names)), 2):
        if pattern.format(player=names[p], other=names[o], reader=names[reader]) == text:
            return {"p": p, "o": o, "r": reader}
    raise AssertionError(f"{text!r} is not {pattern!r} as read by {names[reader]}")


def test_every_truth_agrees_with_a_plain_computation():
    random, seen = Random(3), {pattern: set() for pattern in PLAIN}
    for size in (2, 3, 3, 3, 4, 4, 4, 5, 6, 8) * 2:
        ages = {
            n: random.choice((9, 10, 11, 14, 38, 41, 90)) for n in random.sample([*NAMES], size)
        }
        choices = table(ages)
        for pattern in table_sentences(choices):
            dealt, reader = fill(pattern, choices, random), random.randrange(size)
            score = [[random.randrange(most) for _ in ages] for most in (4, 7)]
            sentence = as_it_stands(dealt, reader, *score)
            named = who_is_named(pattern.text, sentence.text, list(ages), reader)
            assert (sentence.answer == "each") == bool(re.search(r"(?i)\byour?\b", pattern.text))
            for you in set(range(size)) - {reader}:
                truth = sentence.truths(size)[you]
                assert truth is plain_truth(pattern.text, ages, *score, you=you, **named), sentence
                seen[pattern.text].add(truth)
    assert all(seen.values())
    assert sum(len(truths) == 2 for truths in seen.values()) > 0.9 * len(ROWS)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_family_of_four_has_over_120_patterns_and_each_names_whom_it_judges(language):
    assert len({one.text for one in table_sentences(table(FAMILY, language))}) == len(ROWS) >= 120
    for row in ROWS:
        blanks = set(re.findall(r"\{(\w+)\}", row[language]))
        assert blanks == set(re.findall(r"\b(player|other|reader)\b", row["claim"])), row
        assert not re.search(r"\d|\b(he|she|his|her|elle|née?|assise?)\b", row[language]), row


def test_what_is_missing_rules_a_pattern_out():
    no_ages = dict.fromkeys(FAMILY)
    assert not re.search("age|oldest|youngest", claims(no_ages))
    assert not re.search("left|right|beside", claims(FAMILY, seated=False))
    assert not re.search("left|right|beside", claims({"Léa": 10, "Papa": 41}))
    assert "you.name" not in claims(FAMILY | {"小明": 12})
    assert "you.vowels" not in claims(FAMILY | {"Maya": 12})
    two_ages = no_ages | {"Papa": 41, "Tom": 13}
    assert not re.search("you.age|reader.age|oldest|youngest", claims(two_ages))
    older = next(one for one in table_sentences(table(two_ages)) if ".age" in one.claim)
    assert {fill(older, table(two_ages), Random(seed)).text for seed in range(9)} == {
        "Papa is older than Tom.",
        "Tom is older than Papa.",
    }


def test_a_numbered_name_has_letters_but_no_last_one():
    against_robots = claims(dict.fromkeys(["Ana", "Robot 1", "Robot 2"]))
    assert "you.name has A" in against_robots
    assert "you.last" not in against_robots


def test_two_names_that_sound_alike_are_neither_said_nor_put_in_order():
    choices = table({"Zoé": 10, "Zoe": 12, "Papa": 41, "Tom": 13})
    dealt = [fill(one, choices, Random(0)) for one in table_sentences(choices)]
    assert any("Papa" in one.text for one in dealt)
    assert not any("Zo" in one.text or "roll call" in one.text for one in dealt)


def test_the_same_age_in_years_does_not_say_who_is_older():
    assert not re.search(r"(^|/ )player.age . other.age( /|$)|oldest", claims({"Léa": 9, "Tom": 9}))


def test_a_young_child_gets_only_what_suits_six():
    dealt = {one.text for one in table_sentences(table(FAMILY | {"Léa": 6}))}
    assert dealt == {row["en"] for row in ROWS if row["suits_six"] == "yes"}


def test_no_sentence_or_truth_gives_an_age_away():
    """They only compare ages, so a table three times as old is dealt just the same."""

    def dealt(ages):
        choices, random = table(ages), Random(1)
        return msgspec.json.encode([fill(one, choices, random) for one in table_sentences(choices)])

    assert dealt(FAMILY) == dealt({name: 3 * age for name, age in FAMILY.items()})
    assert b".age" not in dealt(FAMILY)


def test_true_is_as_likely_as_false_even_where_few_pairs_are_true():
    choices = table(dict.fromkeys([*NAMES][:8]))
    left = next(one for one in table_sentences(choices) if one.claim == "player = other.left")
    assert 20 <= sum(fill(left, choices, Random(seed)).answer for seed in range(60)) <= 40


@pytest.mark.parametrize(
    ("language", "pattern", "name", "text"),
    [
        ("fr", "Le chat de {player} dort.", "Éloïse", "Le chat d’Éloïse dort."),
        ("fr", "Plus vite que {Joueur} !", "Yves", "Plus vite qu’Yves !"),
        ("fr", "Plus vite que { player } !", "Yasmine", "Plus vite que Yasmine !"),
        ("fr", "Le chat d'{player} dort.", "Tom", "Le chat de Tom dort."),
        ("fr", "Le chat de {player} dort.", "Hélène", "Le chat d’Hélène dort."),
        ("fr", "Le chat de {player} dort.", "Harry", "Le chat de Harry dort."),
        ("fr", "Je regarde {player}.", "Anna", "Je regarde Anna."),
        ("en", "Rio de {player}, {playr}.", "Anna", "Rio de Anna, {playr}."),
        ("en", "I like {player}.", r"{other} \1", r"I like {other} \1."),
    ],
)
def test_a_name_fits_into_a_family_sentence(language, pattern, name, text):
    filled = fill(Sentence(pattern, "table"), table({name: None}, language), Random(0))
    assert filled == Sentence(text, "table", pattern=pattern)


def test_each_blank_is_another_player_if_there_are_enough():
    pattern = Sentence("{reader} {player} {other}", True)
    for names, different in (("ABC", 3), ("AB", 2)):
        dealt = fill(pattern, table(dict.fromkeys(names)), Random(0))
        assert [one.text[0] for one in dealt.by_reader] == list(names)
        assert {len(set(one.text.split())) for one in dealt.by_reader} == {different}


@pytest.mark.parametrize(
    ("language", "personal", "shared"),
    [
        ("en", "Your hair is darker than mine.", "Your top is blue."),
        ("fr", "Dans l’herbe, j’ai trouvé un trèfle.", "Cette pièce a une fenêtre."),
    ],
)
def test_the_computer_reads_you_and_room_sentences_but_never_says_i(language, personal, shared):
    assert suits(table(FAMILY, language), Sentence(personal, "each"))
    assert not suits(table(FAMILY, language, host_reads=True), Sentence(personal, "each"))
    assert suits(table(FAMILY, language, host_reads=True), Sentence(shared, "table"))


def match_of(sentence):
    cards = (SentenceCard("red", (sentence,) * 4),)
    setup = events.DeclicStart("start", 1, tuple(FAMILY), 0, cards=cards)
    return Match(msgspec.json.decode(msgspec.json.encode(setup), type=events.DeclicStart))


def race(match, *slaps):
    for seat, hand in slaps:
        match.apply(Hit(match.t_us + 100_000, seat, hand, 300))
    match.apply(Wait(match.t_us + 4_000_000))
    return match.state.last and (match.state.last.winner, match.state.last.payer)


@pytest.mark.parametrize(
    "fields",
    [{"claim": "seat9.points > 1"}, {"claim": "1 has 1"}, {"claim": "?"}, {"answers": (True,)}],
)
def test_what_a_recording_leaves_unsettled_is_put_to_the_table(fields):
    match = match_of(Sentence("Hm.", "each", **fields))
    assert race(match, (1, "right")) is None
    assert match.state.reading.closed
