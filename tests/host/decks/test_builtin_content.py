"""The shipped decks' size, variety and balance, read without the project's own reader."""

import csv
import re
import unicodedata
from collections import Counter, defaultdict
from importlib.resources import files
from itertools import combinations

import pytest

BUILTIN = files("slaptarget.decks") / "builtin"
MARKED = ("true", "false")
SECOND_PERSON = {"en": {"you", "your"}, "fr": {"tu", "te", "toi", "ton", "ta", "tes", "tien"}}


@pytest.fixture(params=["en", "fr"])
def language(request):
    return request.param


@pytest.fixture
def rows(language):
    header, *body = csv.reader(lines_of(f"sentences_{language}.csv"), strict=True)
    assert header == ["sentence", "answer", "age"]
    return [row[:2] for row in body]


@pytest.fixture
def words(language):
    return [row["word"] for row in csv.DictReader(lines_of(f"words_{language}.csv"))]


def lines_of(name):
    return (BUILTIN / name).read_text(encoding="utf-8").splitlines()


def tokens(text):
    return re.findall(r"\w+", text.casefold())


@pytest.mark.parametrize("pattern", ["sentences_{}.csv", "words_{}.csv"])
def test_files_are_composed_utf8_with_lf_and_no_bom(language, pattern):
    text = (BUILTIN / pattern.format(language)).read_bytes().decode("utf-8")
    assert unicodedata.is_normalized("NFC", text)
    assert text.endswith("\n")
    assert not re.search(r"[\r\t\ufeff]|  |^ | $", text, re.MULTILINE)


def test_there_are_360_sentences(rows):
    assert len(rows) == 360
    assert {answer for _, answer in rows} == {*MARKED, "table", "each"}


@pytest.mark.parametrize(
    ("answer", "share"), [("true", 0.30), ("false", 0.30), ("table", 0.18), ("each", 0.22)]
)
def test_each_answer_has_its_share(rows, answer, share):
    answers = [given for _, given in rows]
    assert answers.count(answer) / len(answers) == pytest.approx(share, abs=0.03)


def test_a_child_of_six_has_enough_for_the_largest_table_and_no_answer_is_a_safe_bet(language):
    rows = csv.DictReader(lines_of(f"sentences_{language}.csv"))
    answers = Counter(row["answer"] for row in rows if row["age"] == "6")
    assert answers.total() >= 164 + 12
    assert answers["true"] / (answers["true"] + answers["false"]) == pytest.approx(0.5, abs=0.1)


def test_sentences_can_be_read_aloud_in_one_breath(rows):
    for sentence, _ in rows:
        assert len(sentence) <= 90, sentence
        assert sentence[0].isupper(), sentence
        assert sentence.endswith((".", "»")), sentence
        # Speech synthesisers disagree on how to say digits and symbols.
        assert not re.search(r"[\d%&/()+=]", sentence), sentence


def test_no_two_sentences_share_most_of_their_words(rows):
    vocabularies = [(sentence, set(tokens(sentence))) for sentence, _ in rows]
    alike = [
        (first, second)
        for (first, ours), (second, theirs) in combinations(vocabularies, 2)
        if len(ours & theirs) / len(ours | theirs) > 0.6
    ]
    assert alike == []


def test_no_common_first_word_gives_the_answer_away(rows):
    answers_after = defaultdict(list)
    for sentence, answer in rows:
        if answer in MARKED:
            answers_after[tokens(sentence)[0]].append(answer)
    giveaways = [
        word
        for word, answers in answers_after.items()
        if len(answers) >= 4 and len(set(answers)) == 1
    ]
    assert giveaways == []


def test_sentences_judged_for_each_player_address_the_player(language, rows):
    for sentence, answer in rows:
        if answer == "each":
            assert SECOND_PERSON[language] & set(tokens(sentence)), sentence


def test_there_are_440_different_words(words):
    assert len(words) == 440
    spellings = Counter("".join(tokens(word)).removesuffix("s") for word in words)
    assert [word for word, count in spellings.items() if count > 1] == []


def test_words_are_short(words):
    assert [word for word in words if not 1 <= len(word.split()) <= 4 or len(word) > 24] == []


@pytest.mark.parametrize("name", ["sentences_fr.csv", "words_fr.csv"])
def test_french_has_curly_apostrophes_and_unbreakable_spaces(name):
    assert [line for line in lines_of(name) if re.search("'|« | [»!?:;]", line)] == []
