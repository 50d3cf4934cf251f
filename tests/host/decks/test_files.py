"""Encodings, files that are not decks, and limits."""

import io
import sys
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slaptarget.decks import MAX_BYTES, parse_deck, read_deck
from slaptarget.errors import BadInput
from slaptarget.text import printable
from tests.host.decks.reading import items_of, notes_of, refusal_of

WORDS = ["crème brûlée", "garçon", "Noël", "à côté"]
QUESTION = '"question": "Cats purr.", "correct_answer": "True"'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding",
    ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman", "cp850"],
)
def test_encodings(encoding, line_end):
    assert items_of(line_end.join(WORDS).encode(encoding)) == WORDS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "žirafa čokoláda ředkvička šťáva kůň"),
        ("cp1251", "жираф шоколад подушка"),
        ("cp1253", "καμηλοπάρδαλη σοκολάτα μαξιλάρι"),
        ("cp932", "きりんの首は長い チョコレートは甘い"),
        ("gb18030", "猫有四条腿 鲸鱼是一种鱼 太阳是冷的"),
        ("utf-16-le", "жираф шоколад подушка"),
        ("utf-16-be", "καμηλοπάρδαλη σοκολάτα μαξιλάρι"),
    ],
)
def test_other_alphabets_are_read_and_the_guess_is_told(encoding, text):
    text = text.replace(" ", "\n")
    assert items_of(text.encode(encoding)) == text.split()
    assert f"Read as {encoding.upper()};" in notes_of(text.encode(encoding))
    assert notes_of(text) == ""


@pytest.mark.parametrize("word", ["café", "Pokémon", "Noël", "it’s", "5 €"])
def test_one_accent_in_an_english_file_from_windows(word):
    lines = ["The dog is in the garden,true", f"They say that {word} is the word,false"]
    assert items_of("\n".join(lines).encode("cp1252"))[1] == (lines[1][:-6], False)


def test_invisible_differences_are_removed():
    typed = unicodedata.normalize("NFD", "\ufeff\ufeffcrème\xa0 brû\xadlée\u200b\n\u200b\n\x1a")
    assert items_of(typed) == ["crème brûlée"]


def test_control_characters_are_made_inert_and_told():
    content = "cat\n\x1b[2Jdog\u202e\n"
    assert items_of(content) == ["cat", "\ufffd[2Jdog"]
    assert "(line 2)" in notes_of(content)


def test_mixed_encodings_are_refused():
    content = "été\ncat\n".encode() + "Noël\n".encode("cp1252")
    assert "line 1: this line is in another encoding" in refusal_of(content)


def archive_of(*members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for member in members:
            archive.writestr(member, "<a/>")
    return file.getvalue()


NOT_DECKS = {
    "empty": b" \r\n",
    "old Office file": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100),
    "PDF": b"%PDF-1.7\n",
    "rich text": rb"{\rtf1\ansi cat\par dog}",
    "picture": b"\x89PNG\r\n",
    "web page": b"<!DOCTYPE html>\n<p>cat",
    "not a text file": bytes(range(256)),
    "OpenDocument": archive_of("mimetype", "content.xml"),
    "Numbers": archive_of("Index/Document.iwa"),
    "Word document": archive_of("[Content_Types].xml", "word/document.xml"),
    "zip archive": archive_of("deck.csv"),
    "damaged": archive_of("[Content_Types].xml")[:-30],
}


@pytest.mark.parametrize("what", NOT_DECKS)
def test_a_file_given_by_mistake_is_named(what):
    assert what in refusal_of(NOT_DECKS[what])


def test_the_content_tells_the_format_not_the_name():
    assert items_of("Cats can purr,true", "deck.xlsx") == [("Cats can purr", True)]


def test_paths(tmp_path):
    (tmp_path / "mots.txt").write_text("chat\n")
    assert read_deck(tmp_path / "mots.txt").name == "mots.txt"
    with pytest.raises(BadInput, match="folder"):
        read_deck(tmp_path)
    with pytest.raises(BadInput, match=r"absent\.csv: No such file"):
        read_deck(tmp_path / "absent.csv")


def test_the_size_limit_is_exact(tmp_path):
    path = tmp_path / "large.txt"
    path.write_bytes(b"cat".ljust(MAX_BYTES, b"\n"))
    assert len(read_deck(path).items) == 1
    path.write_bytes(b"cat".ljust(MAX_BYTES + 1, b"\n"))
    with pytest.raises(BadInput, match="over 20 MB"):
        read_deck(path)


@pytest.mark.parametrize(
    ("piece", "count", "limit"),
    [
        ("cat\n", 200_000, "at most 100,000"),
        ("[]", 2_000_000, "more than 1,100,000 values"),
        ("cat\n", 2_000_000, "at most 1,100,000 lines"),
        ('"', 1_000_000, "line 1: a line may have 50,000 characters"),
    ],
)
def test_limits(piece, count, limit):
    assert limit in refusal_of(piece * count)


@pytest.mark.parametrize(
    ("limit", "made", "cause"),
    [
        ("MAX_ITEMS", lambda n: "word\n" + "cat\n" * n, "at most 40 "),
        ("MAX_ITEMS", lambda n: "A cat purrs.,true\n" * n, "at most 40 "),
        ("MAX_LINES", lambda n: "cat" + "\n" * (n - 1) + "dog\n", "at most 40 lines"),
        ("MAX_CELLS", lambda n: "Cats can purr,true" + "," * (n - 2), "more than 40 cells"),
        ("MAX_FILLED_CELLS", lambda n: "Cats can purr,true" + ",7" * (n - 2), "40 filled"),
        (
            "MAX_JSON_VALUES",
            lambda n: f'{{{QUESTION}, "type": "boolean", "a": {[7] * (n - 7)}}}',
            "40 values",
        ),
    ],
)
def test_input_exactly_at_a_limit_is_accepted(monkeypatch, limit, made, cause):
    for name, module in sys.modules.items():
        if name.startswith("slaptarget.decks.") and limit in vars(module):
            monkeypatch.setattr(module, limit, 40)
    assert items_of(made(40))
    assert cause in refusal_of(made(41))


def test_a_sentence_and_a_line_exactly_at_their_limits_are_accepted():
    line = f"{'é' * 500},true,".ljust(50_000, "7")
    assert items_of(f"sentence,answer,note\n{line}") == [("é" * 500, True)]
    assert "50,000 characters" in refusal_of(f"sentence,answer,note\n{line}7")


@pytest.mark.parametrize(
    ("start", "line", "end"),
    [
        ('Cats can purr,true\nA dog barks,true,"', "long\n", '"'),
        ("Cats purr.{T}\n\n", "long\n", ""),
        ("#Q Cats purr.\n^ True\n#Q ", "long\n", ""),
        ('{"type": "multiple", "correct_answer": "A", "question": "', "long ", '"}'),
    ],
)
def test_a_vast_cell_or_question_is_refused_even_if_it_would_not_be_played(start, line, end):
    assert "may have 500 characters" in refusal_of(start + line * 10_010 + end, "deck.txt")


def test_a_word_that_draws_nothing_is_refused():
    assert "line 2: the word is missing" in refusal_of("cat\n\u3164\n")


_PIECES = [
    *',;\t"\n\r {}[]:#\\=~\x1b\xa0',
    *["true", "F", "1", "-V-", "sentence", "answer", "word", "Cats can purr.", "::", "sep=", "é"],
    *["#Q ", "^ ", "A) ", "B) ", "ANSWER: A", "#html:true", "#columns:", "Option A", "Option B"],
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(_PIECES), max_size=25).map("".join).map(str.encode) | st.binary(),
    st.sampled_from(["a.csv", "a.txt", "a.gift", "a.json"]),
)
def test_any_bytes_give_an_inert_deck_or_a_refusal(data, name):
    try:
        deck = parse_deck(data, name)
        texts = [item.text for item in deck.items] + list(deck.notes)
    except BadInput as refusal:
        texts = str(refusal).split("\n")
    assert texts
    assert all(text and text == printable(text) for text in texts)
