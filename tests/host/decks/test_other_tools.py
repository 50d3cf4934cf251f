"""Anki, Aiken, OpenTriviaQA, sheets with options, and Google Forms."""

import datetime

import pytest

from tests.host.decks.reading import items_of, notes_of, refusal_of, workbook_of

A, B = "Snails have teeth.", "A bat is a bird."
CLEAN = [(A, True), (B, False)]
OTHER = "Which one purrs?"
KAHOOT = [
    "Question - max 120 characters",
    *(f"Answer {number} - max 75 characters" for number in range(1, 5)),
    "Time limit (sec) – 5, 10, 20, 30, 60, 90, 120, or 240 secs",
    "Correct answer(s) - choose at least one",
]
BLOOKET = (
    '"Blooket\nImport Template",,,,,,,\nQuestion #,Question Text,Answer 1,Answer 2,'
    '"Answer 3\n(Optional)","Answer 4\n(Optional)","Time Limit (sec)\n(Max: 300 seconds)",'
    '"Correct Answer(s)\n(Only include Answer #)"\n'
    f'1,{A},False,True,,,20,2\n2,{OTHER},Cat,Cow,Lynx,,20,"1,3"\n3,{B},True,False,,,20,2\n4,,,,,,,\n'
)
BY_NUMBER = "Question,Answer 1,Answer 2,Correct answer\n"
BY_LETTER = "Question,Option A,Option B,Answer\n"

WITH_ONE_OTHER = {
    "kahoot": workbook_of(
        Sheet1=[
            [None, "Quiz template"],
            [None, "Write each question below, with its answers."],
            [None, *KAHOOT],
            [1, A, True, False, None, None, 20, 1],
            [2, OTHER, "Cat", "Cow", None, None, 20, 1],
            [3, B, "Vrai", "Faux", None, None, 20, 2],
            [4],
        ]
    ),
    "kahoot as text": ";".join(KAHOOT)
    + f"\n{A};Yes;No;;;20;1\n{OTHER};Cat;Cow;;;5;1\n{B};No;Yes;;;5;1\n",
    "blooket": BLOOKET,
    "letters": f"Question,A,B,Answer\n{A},True,False,a\n{OTHER},Cat,Cow,A\n{B},True,False,B)\n",
    "numbers for letters": f"{BY_LETTER}{A},True,False,1\n{B},False,True,1\n{OTHER},Cow,Cat,2\n",
    "the option's text": f"{BY_NUMBER}{A},False,True,TRUE\n{B},,,faux\nHow many suns?,0,1,1\n",
    "french": f"Énoncé;Réponse 1;Réponse 2;Bonne réponse\n{A};V;F;1,0\n{B};V;F;2\nAzote ?;N;O;1\n",
    "wrong answers": "Question,Correct Answer,Incorrect Answer 1,Incorrect Answer 2 (Optional)\n"
    f"{A},True,False\nSuns we have,1,2,3\n{B},False,True\n",
    "aiken": f"{A}\nA) True\nB) False\nANSWER: A\n\n{OTHER}\nA. Cat\nB. Cow\nANSWER: A\n"
    f"{B}\nA. True\nB. False\nANSWER: B\n",
    "aiken as typed": f"Our quiz\n\n1. Snails have\nteeth.\n\n a) faux\n b) vrai\n\nRéponse : b\n"
    f"2. {OTHER}\na) True\nb) False\nc) Both\nanswer:a\n3. {B}\na) Vrai\nb) Faux\nRÉPONSE : Faux",
    "opentriviaqa": f"\n#Q {A}\r\n^ True\nA False\nB True\n\n#Q {OTHER}\n^ No\nA No\nB Cat\n\n"
    "#Q \nA bat\n\nis a bird.\n^ No\nA Yes\nB No\n",
}
SAME_AS_CLEAN = {
    "anki": f"#separator:tab\n#html:false\n{A}\tTrue\n{B}\tFalse\n",
    "anki with everything": "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n"
    "#deck column:3\n#tags column:6\n"
    'x{=1\tBasic\tZoo::Small ones\t"<div class=""q"">Snails&nbsp;have<br>teeth.</div>"'
    "\t<b>true</b>\tno\n"
    "y\tBasic\tZoo::Flying ones\tA {{c1::bat::animal}} is a bird.[sound:bat.mp3]\tfalse\t\n",
    "anki with named columns": f"#separator:Semicolon\n#columns:Answer;Question\nV;{A}\nF;{B}\n",
    "anki with other names": f"#separator:,\n#columns:Front,Back\n#deck:Zoo\n{A},1\n{B},0\n",
    "anki saved by a spreadsheet": f"#separator:tab;\n#html:false;\n\n{A};true\n{B};false\n",
    "form": "Horodateur,Prénom et nom,Écris une phrase sur les bêtes,Est-ce vrai ?\n"
    f"14/07/2030 09:05:00,Ana Roy,{A},Oui\n14/07/2030 09:06:00,Ben Roy,{B},Non\n",
    "form with no noun": "Timestamp,Tell us something,Is it true or false?\n"
    f"2030/07/14 9:05:00 PM GMT+2,{A},True\n2030/07/14 9:06:00 PM GMT+2,{B},False\n",
    "form as a workbook": workbook_of(
        Form=[
            ["Horodateur", "Ta phrase", "Cette phrase est-elle vraie ?"],
            [datetime.datetime(2030, 7, 14, 9, 5), A, "Oui"],
            [datetime.datetime(2030, 7, 14, 9, 6), B, "Non"],
        ]
    ),
}


@pytest.mark.parametrize("content", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_an_export_reads_like_a_clean_deck(content):
    assert items_of(content, "export.txt") == CLEAN


@pytest.mark.parametrize("content", WITH_ONE_OTHER.values(), ids=WITH_ONE_OTHER)
def test_true_false_questions_are_kept_and_the_rest_counted(content):
    assert items_of(content, "export.txt") == CLEAN
    assert "Left out 1 other question:" in notes_of(content)


def test_anki_words_keep_their_lines_and_their_angle_brackets():
    content = "#separator:tab\n#html:false\n#tags column:2\n<b>\tsigns\n#1 fan\tpeople\n<b>\t\n"
    assert items_of(content) == ["<b>", "#1 fan", "<b>"]
    assert "dealt only once (line 6)" in notes_of(content)


def test_a_form_that_asks_for_words():
    content = (
        "Horodateur,Nom,Propose un mot\n14/07/2030 09:05,Ana,loutre\n14/07/2030 09:06,Ben,phare"
    )
    assert items_of(content) == ["loutre", "phare"]


def test_a_question_that_starts_like_an_option():
    content = "A. Lincoln was tall.\nA. True\nB. False\nANSWER: A"
    assert items_of(content) == [("A. Lincoln was tall.", True)]


def test_a_public_banks_stray_bytes_and_long_riddles_do_not_spoil_it():
    content = b"#Q Milk isn\x92t tea.\n^ True\n#Q " + b"Long. " * 99 + b"\n^ True\n"
    content += "#Q A café is a tea.\n^ False\n".encode()
    assert items_of(content) == [("Milk isn’t tea.", True)]
    assert "another encoding than the rest (line 5)" in notes_of(content)
    assert "more than 500 characters (line 3)" in notes_of(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{BY_LETTER}{A},True,False,0\n{B},True,False,1\n", 'line 2: the answer "0" is ambiguous'),
        (f"{BY_LETTER}{B},True,False,1\n", '"1" is ambiguous'),
        (f"{BY_NUMBER}{B},True,False,1\n{OTHER},Cat,Cow,0\n", '"1" is ambiguous'),
        (f"{BY_NUMBER}{A},True,False,2\n{B},True,False,3\n", "line 3: " + f'"{B}" needs exactly'),
        (f'{BY_NUMBER}{A},True,False,"1,2"\n', "needs exactly one"),
        (f"{BY_NUMBER}{A},True,False,\n", "needs exactly one"),
        (f"Question,Option A,Option B,Score\n{A},True,False,1\n", 'one column "correct answer"'),
        (f"Our quiz\n{BY_NUMBER}{OTHER},Cat,Cow,1\n", "only multiple choice"),
        (f"{OTHER},Cat,Cow,1\nWho barks?,Dog,Hen,1\n", "looks like multiple choice"),
        (f"{OTHER}\nA) Cat\nB) Cow\nANSWER: A\n", "only multiple choice"),
        (f"{A}\nA) True\nB) False\n{B}\nA) True\nB) False\nANSWER: B\n", "line 1: "),
        (f"#Q {OTHER}\n^ Cat\nA Cat\nB Cow\n", "only multiple choice"),
        (f"#separator:tab\n#html:false\n{OTHER}\tThe cat\n", "line 3: these look like sentences"),
        ("Answer 1,Answer 2,Correct answer\nTrue,False,1\n", "the sentence is missing"),
        ("Horodateur,Est-ce vrai ?\n14/07/2030 09:05,Oui\n", "the sentence is missing"),
        ("#separator:tab\n#html:false\n", "no sentences or words"),
    ],
)
def test_an_ambiguous_or_multiple_choice_file_is_refused(content, cause):
    assert cause in refusal_of(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("#html:true\nOwls hoot\tTrue<br>At night\nCows fly\tFalse<br>No wings\n", "line 2: this"),
        ("Les poules volent;Faux : trop lourdes\nLe sel fond;Vrai (dans l'eau)\n", "like a quiz"),
        (
            "1. Who purrs?\na) Cat\nb) Cow\n2. Who moos?\na) Cat\nb) Cow\nc) Owl\n",
            "multiple choice",
        ),
    ],
)
def test_a_quiz_that_cannot_be_played_is_not_taken_for_words(content, cause):
    assert cause in refusal_of(content, "quiz.txt")


@pytest.mark.parametrize(
    "content",
    [
        "cat,True Grit\ndog,False teeth\nowl,piano\nbat,spoon\n",
        "Animals\na) cat\nb) dog\nFruit\na) fig\nb) plum\nToys\na) top\nb) kite\n",
        "word\nWho?\nA. Lincoln\nB. Obama\nWhy?\nA. Merkel\nB. Bardot\n",
    ],
)
def test_words_that_resemble_a_quiz_are_still_words(content):
    assert len(items_of(content, "words.txt")) >= 6
