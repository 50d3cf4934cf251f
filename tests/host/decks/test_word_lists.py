import pytest

from tests.host.decks.reading import deck_of, items_of, notes_of, refusal_of

CLEAN = ["éléphant", "table", "pomme de terre", "Père Noël"]
BODY = "\n".join(CLEAN) + "\n"

SAME_AS_CLEAN = {
    "clean": BODY,
    "header": f"Mots\n{BODY}",
    "title and header": f"Vacances 2030\n\nword\n{BODY}",
    "title": f"Nos mots pour Noël\n\n{BODY}",
    "title with a colon": f"Vacances :\n{BODY}",
    "comment": f"# pour Léa\n{BODY}",
    "empty rows": BODY.replace("\n", "\n\n"),
    "trailing delimiters": BODY.replace("\n", ";;\r\n"),
    "quoted": "".join(f'"{word}"\n' for word in CLEAN),
    "bullets": "".join(f"- {word}\n" for word in CLEAN),
    "numbered": "".join(f"{n}. {word}\n" for n, word in enumerate(CLEAN, 1)),
    "number column": "".join(f"{n},{word}\n" for n, word in enumerate(CLEAN, 1)),
    "label column": "".join(f"{word};facile\n" for word in CLEAN),
    "named column": "thème,mot\n" + "".join(f"t{n},{word}\n" for n, word in enumerate(CLEAN)),
    "two colours": "Bleu;Jaune\néléphant;table\npomme de terre;Père Noël\n",
    "two numbered columns": "Mot 1;Mot 2\néléphant;table\npomme de terre;Père Noël\n",
    "names and labels": "Nom,Catégorie\n" + "".join(f"{w},t{n}\n" for n, w in enumerate(CLEAN)),
    "two columns": "éléphant\ttable\npomme de terre\tPère Noël\n",
    "headings with colons": f"BÊTES :\n{CLEAN[0]}\nChoses :\n" + "\n".join(CLEAN[1:]),
    "headings in a column": "Noms :,éléphant,table\nAutres :,pomme de terre,Père Noël\n",
    "headings in capitals": "UN MOT\néléphant\ntable\nPLUSIEURS\npomme de terre\nPère Noël\n",
    "headings in a row": "COURTS;LONGS\néléphant;table\npomme de terre;Père Noël\n",
    "adorned headings": "== un ==\néléphant\ntable\n== deux ==\npomme de terre\nPère Noël\n",
    "headings of bullets": "un\n- éléphant\n- table\ndeux\n- pomme de terre\n- Père Noël\n",
    "headings set apart": "un\n\néléphant\ntable\n\ndeux\n\npomme de terre\nPère Noël\n",
    "headings of groups": "Un\néléphant\ntable\n\nDeux\npomme de terre\nPère Noël\n",
    "groups": "éléphant\ntable\n\npomme de terre\nPère Noël\n",
    "one long back": "#separator:tab\n"
    + "".join(f"{word}\t{'long ' * 30 if word == 'table' else word[::-1]}\n" for word in CLEAN),
    "definitions": "".join(f"{word}\tThat is thing {n} here.\n" for n, word in enumerate(CLEAN)),
    "definitions after a dash": "".join(f"{w} - That is a {w} here.\n" for w in CLEAN),
    "definitions with commas": "".join(f"{w},One of the things to see {w},or {w}\n" for w in CLEAN),
    "front and back": "Front,Back\n" + "".join(f"{word},{word[::-1]}\n" for word in CLEAN),
    "title over columns": "Vacances\n" + "".join(f"{word};facile\n" for word in CLEAN),
    "boxes to tick": "".join(f"- [ ] {word}\n" for word in CLEAN),
    "tight bullets": "".join(f"•{word}\n" for word in CLEAN),
    "numbered with dashes": "".join(f"{n} - {word}\n" for n, word in enumerate(CLEAN, 1)),
    "headings of indents": "un\n  éléphant\n  table\ndeux\n  pomme de terre\n  Père Noël\n",
    "one line": ", ".join(CLEAN),
    "slashes": "/".join(CLEAN),
    "dots": " ... ".join(CLEAN),
    "single quotes": ", ".join(f"'{word}'" for word in CLEAN),
    "bold": "".join(f"- **{word}**\n" for word in CLEAN),
}


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
@pytest.mark.parametrize("content", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_an_ordinary_list_reads_like_a_clean_one(content, name):
    assert items_of(content, name) == CLEAN


@pytest.mark.parametrize(
    "odd",
    [
        "blue",
        "answer",
        "name",
        "level",
        "word 1",
        "no",
        "1984",
        "Louis V",
        "Rocky (V)",
        "rock, paper, scissors",
        "Ni oui, ni non",
        "Doctor No",
        "#hashtag",
        "[brackets]",
        "=1+1",
        "<b>bold</b>",
    ],
)
@pytest.mark.parametrize("position", [0, 1, 4])
def test_a_word_that_looks_like_something_else_is_a_word(odd, position):
    words = [*CLEAN[:position], odd, *CLEAN[position:]]
    assert items_of("\n".join(words), "words.txt") == words


@pytest.mark.parametrize("odd", ["word", "mot", "question", "phrase"])
def test_a_header_name_down_the_list_is_a_word(odd):
    assert items_of(f"cat\n{odd}\ndog\n") == ["cat", odd, "dog"]
    assert items_of(f"ice cream\n\n{BODY}{odd}\n") == ["ice cream", *CLEAN, odd]


def test_a_line_may_open_with_its_heading():
    assert items_of("Pets: cat, dog, hen\nToys: top, kite, ball\n")[2:4] == ["hen", "top"]
    films = ["Alien: Romulus", "Dune: Part Two"]
    assert items_of("\n".join(films)) == films


def test_a_header_makes_words_of_anything():
    words = ["Paris, France", "Ready, steady, go.", "Who are you?", "Maybe so, no"]
    assert items_of("\n".join(["word", *words])) == words


def test_a_comma_in_a_word_beside_other_columns():
    assert items_of("word,topic\nrock, paper,games\ncat,pets\n") == ["rock, paper", "cat"]
    assert "line 2: 3 cells where 2 are expected" in refusal_of("word,topic\nrock,paper,games\n")


@pytest.mark.parametrize("words", [["AC/DC", "Tom/Jerry"], ["14/07/1789", "11/11/1918"]])
def test_a_slash_can_be_part_of_every_word(words):
    assert items_of("\n".join(words)) == words


def test_a_quiz_answered_with_ticks_and_crosses_is_not_dealt_as_words():
    assert "looks like a quiz" in refusal_of("Cats purr ✅\nDogs meow ❌\nFish swim ✅\n")


def test_guesses_are_told():
    assert "All of 2 columns" in notes_of(SAME_AS_CLEAN["two columns"])
    assert "other columns (lines 1, 2, 3, 4)" in notes_of(SAME_AS_CLEAN["label column"])
    assert '"Nos mots pour Noël" (line 1)' in notes_of(SAME_AS_CLEAN["title"])
    assert "if it is a title" in notes_of(f"Vacances 2030\n\n{BODY}")
    assert "if it is a title" in notes_of(f"Vacances\nMot\n{BODY}")
    assert items_of(f"Vacances\n\nword\n{BODY}") == CLEAN
    assert "another separator (lines 5, 6)" in notes_of(f"{BODY}cat,dog\nAC/DC\n")
    assert "a heading (lines 1, 4)" in notes_of(SAME_AS_CLEAN["headings in capitals"])
    assert "end it with a colon (lines 1, 4)" in notes_of(SAME_AS_CLEAN["groups"])
    assert deck_of(BODY).notes == ()


@pytest.mark.parametrize(
    "words", [["Oui-Oui", "porte-clés"], ["Gone with the Wind", "R: the film of the book"]]
)
def test_a_hyphen_or_a_colon_makes_no_quiz(words):
    assert items_of("\n".join(words)) == words


@pytest.mark.parametrize(
    "words", [["cat", "NASA", "dog", "owl", "TV", "bat"], ["E.T.", "U.F.O.", "cat"]]
)
def test_capitals_that_head_nothing_are_words(words):
    assert items_of("\n".join(words)) == words


@pytest.mark.parametrize(
    "content",
    ['cat\n"Grease\nowl\nbat"\ndog', 'cat\n"Grease\nruler 12"\n', 'a,b\n"c,d\ne,f\ng,h"\ni,j\nk,l'],
)
def test_a_stray_quote_never_joins_lines(content):
    assert 'line 2: a quote (") is not closed' in refusal_of(content)


def test_a_cell_of_two_lines_is_one_word_and_is_told():
    content = 'cat\n"ice\ncream"\n'
    assert items_of(content) == ["cat", "ice cream"]
    assert "read as one word (line 2)" in notes_of(content)


def test_a_long_word_is_refused():
    assert items_of("a" * 100) == ["a" * 100]
    assert "line 2: a word may have 100 characters" in refusal_of("cat\n" + "a" * 101)
