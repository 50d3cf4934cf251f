import pickle
import re
import tomllib
from collections import Counter

import pytest

from slaptarget.errors import BadInput, UserError
from slaptarget.messages import LANGUAGES, Phrase, system_language, words
from tests.support.tools import ROOT

KEY_IN_CALL = re.compile(r'\b(?:Phrase|say|note|error)\([^"]{0,40}"(\w+\.\w+)"')


def blanks(language):
    return {
        f"{section}.{name}": set(re.findall(r"\{(\w+)", str(text)))
        for section, entries in words(language).sections.items()
        for name, text in entries.items()
    }


@pytest.mark.parametrize("language", sorted({*LANGUAGES, "fr"} - {"en"}))
def test_every_language_has_the_same_keys_and_blanks(language):
    assert blanks(language) == blanks("en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_key_stands_in_two_files(language):
    keys = Counter(
        (section, name)
        for file in (ROOT / "host/slaptarget/messages" / language).glob("*.toml")
        for section, entries in tomllib.loads(file.read_text("utf-8")).items()
        for name in entries
    )
    assert [key for key, count in keys.items() if count > 1] == []


def test_every_phrase_that_the_host_names_exists():
    named = {
        key
        for file in (ROOT / "host").rglob("*.py")
        for key in KEY_IN_CALL.findall(file.read_text("utf-8"))
    }
    assert named
    assert named - blanks("en").keys() == set()


def test_a_cause_with_no_translation_keeps_its_whole_line_in_english():
    assert words("fr").of(BadInput("a.csv", "too wide", 3)) == "a.csv, line 3: too wide"


def test_zero_is_plural_in_english_and_singular_in_french():
    assert words("en").say("page.points_count", count=0) == "0 points"
    assert words("fr").say("page.points_count", count=0) == "0 point"


@pytest.mark.parametrize(
    ("us", "text"), [(449, "0,4 ms"), (950, "1 ms"), (2500, "3 ms"), (1_235_000, "1,24 s")]
)
def test_a_duration_rounds_halves_up(us, text):
    assert words("fr").duration(us) == text


def test_an_error_is_english_until_it_is_worded():
    error = BadInput("{a}.csv", Phrase("voice.tiebreak", names=["A", Phrase("voice.red")]), 1200)
    assert str(error) == "{a}.csv, line 1200: Tiebreak between A and red!"
    french = "{a}.csv, ligne 1200\xa0: Phrase décisive entre A et rouge\xa0!"
    assert words("fr").of(error) == french
    assert words("fr").of(pickle.loads(pickle.dumps(error.args[0]))) == french
    assert words("fr").of(UserError("plain {text}")) == "plain {text}"


@pytest.mark.parametrize(("name", "language"), [("fr_CA.UTF-8", "fr"), ("C", "en"), ("zu", "en")])
def test_the_system_language_is_one_that_has_a_catalogue(monkeypatch, name, language):
    monkeypatch.setenv("LC_ALL", name)
    assert system_language() == language
