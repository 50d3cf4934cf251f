import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.host.decks.reading import items_of, notes_of, refusal_of

A, B, C = "Un chat sait aboyer.", "L’été est chaud à Nîmes.", "Tu as un frère."
CLEAN = [(A, False), (B, True), (C, "each")]
BODY = f"{A},false\n{B},true\n{C},each\n"

SAME_AS_CLEAN = {
    "clean": f"sentence,answer\n{BODY}",
    "no header": BODY,
    "no last line end": BODY.strip(),
    "french excel": f"Phrase;Réponse\r\n{A};FAUX\r\n{B};VRAI\r\n{C};chacun\r\n;\r\n;\r\n",
    "lone carriage returns": f"sentence,answer\n{BODY}".replace("\n", "\r"),
    "tabs": f"QUESTION\tTrue/False\n{A}\tF\n{B}\tT\n{C}\tyou\n",
    "aligned with tabs": f"{A}\t\tF\n{B}\tV\n{C}\t\t\ttoi\n",
    "excel's hint": f"sep=;\n{A};non\n{B};oui\n{C};chacun\n",
    "title": f"Our quiz, by Ana\n\nsentence,answer\n{BODY}",
    "title like a header": f"Questions,\n,\nÉnoncés,Réponse (V/F)\n{BODY}",
    "title like an answer header": f"Vrai ou faux ?\n{BODY}",
    "title with a number": f"Deck,1\nsentence,answer\n{BODY}",
    "title and no header": f"Our quiz, by Ana\nSaved on Monday.\n\n{BODY}",
    "empty rows": f"\n\nsentence,answer\n\n{A},false\n , \n{B},true\n\n\n{C},each\n\n",
    "stray spaces": f" sentence , answer \n  {A} , false\n{B}\xa0,\xa0true \n {C}, each\n",
    "all quoted": f'"sentence","answer"\n"{A}","false"\n "{B}" , "true"\n"{C}","each"\n',
    "single quotes": f"'sentence','answer'\n'{A}','false'\n'{B}','true'\n'{C}','each'\n",
    "curly quotes": f"“{A}”,“false”\n« {B} »,true\n\u2018{C}’,each\n",
    "dots": f"{A} ... F\n{B} ... V\n{C} ... toi\n",
    "exclamation marks": f"{A}!!false\n{B}!!true\n{C}!!each\n",
    "digits": f"{A},0\n{B},1\n{C},each\n",
    "decimal digits": f"{A};0,0\n{B};1,00\n{C};each\n",
    "marks in a column": f"{A},-F-\n{B},-V-\n{C},each\n",
    "answer first": f"answer,sentence\nno,{A}\nyes,{B}\neach,{C}\n",
    "answer first, no header": f"F;{A}\nV;{B}\nchacun;{C}\n",
    "margin": f",,\n,sentence,answer\n,{A},false\n,{B},true\n,{C},each\n",
    "more columns": f"N°;Thème;Phrase;Réponse;Vu\n1;a;{A};F;oui\n2;b;{B};V;\n3;c;{C};toi;non\n",
    "numbered digits": f"1,{A},0\n2,{B},1\n3,{C},each\n",
    "longer comment": f"{A},F,Only dogs do that as all know\n{B},V,It is in the south of France\n"
    f"{C},each,Step-brothers count as well here\n",
    "category": f"Les bêtes;{A};F\nLes bêtes;{B};V\nLes bêtes;{C};chacun\n",
    "only the answers named": f"Devinette,Réponse\n{BODY}",
    "only the sentences named": f"Phrase,Alors\n{BODY}",
    "an answer as a header": f"Phrase,Vrai\n{BODY}",
    "two files joined": f"sentence,answer\n{A},F\n\ufeffsentence,answer\n{B},T\n{C},each\n",
    "numbered blank rows": f"n,sentence,answer\n1,{A},F\n2,{B},T\n3,{C},each\n4,,\n",
    "comment": f"sentence,answer\n# about animals\n{BODY}",
    "one odd delimiter": f"{A},false\n{B};true\n{C},each\n",
    "marks at the end": f"{A} -F-\n{B} -V-\n{C} -chacun-\n",
    "marks at the start": f"-F- {A}\n-V- {B}\n-each- {C}\n",
    "marks with long dashes": f"{A} – F –\n{B}–V–\n{C} -toi-\n",
    "marks under a header": f"Phrases\n{A} -F-\n{B} -V-\n{C} -toi-\n",
    "marks or answers": f"sentence,answer\n{A} -F-,\n{B} -V-,true\n{C},each\n",
    "marks beside numbers": f"1;{A} -F-\n2;{B} -V-\n3;{C} -toi-\n",
    "typed": f"1. {A} (faux)\n2. {B} : vrai\n3. {C} - chacun\n",
    "typed after the stop": f"{A} Faux\n{B} Vrai\n{C} Chacun\n",
    "copied from a chat": f"```csv\nsentence,answer\n{BODY}```\n",
    "copied from a terminal": f"\x1b[1;32m{A}\x1b[0m,false\n{B},true\n{C},each\n",
    "padded with zeros": f"{A}\0\0,false\n{B},true\n{C},each\n",
    "markdown": f"| Phrase | Réponse |\n|---|:-:|\n| {A} | F |\n| {B} | V |\n| {C} | toi |\n",
    "headings": f"{A},F\n{B},V\nLA FAMILLE :\n{C},toi\n",
    "an odd delimiter": f"n#sentence#answer\n1#{A}#0\n2#{B}#1\n3#{C}#each\n",
    "an arrow, then digits": f"{A} --> 0\n{B} --> 1\n{C} --> each\n",
    "an odd delimiter, answer first": f"F*{A}*easy\nV*{B}*hard\ntoi*{C}*easy\n",
    "a header of other names": f"Q,R\n{BODY}",
    "a heading of one word": f"Phrase;Réponse\nBêtes;\n{A};F\n{B};V\nFamille;\n{C};toi\n",
    "Q. and A.": f"Q. {A}\nA. false\nQ. {B}\nA. true\nQ. {C}\nA. each\n",
    "any symbol": f"{A} = faux\n{B}::vrai\n{C} --> toi\n",
    "a label on the line": f"{A} Réponse : faux\n{B} R: vrai\n{C} / Answer: each\n",
    "answers below": f"Quiz\n\n1. {A}\nRéponse : Faux\n\n2. {B}\nRéponse : V\n\n3. {C}\n→ toi\n",
    "digits below": f"{A}\n0\n{B}\n1\n{C}\neach\n",
    "Q and A": f"Q: {A}\nA: false\nQ: {B}\nA: true\nQ: {C}\nA: each\n",
    "line break in a cell": f'"Un chat\nsait aboyer.",F\n{B},V\n{C},each\n',
}


@pytest.mark.parametrize("content", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_an_ordinary_file_reads_like_a_clean_one(content):
    assert items_of(content) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "Like dogs, cats purr.",
        "No, cats purr, and bark.",
        "Over 1,000 cats purr.",
        '"Hamlet" is a play.',
        'A 12" ruler is long.',
        "Cats purr; dogs, never.",
    ],
)
@pytest.mark.parametrize(
    "form",
    [
        "sentence,answer\n{},true",
        "{},true",
        "{}, true",
        "{};true",
        "answer,sentence\ntrue,{}",
        "n,sentence,answer\n1,{},true",
        "{} -V-",
        "-V- {}",
    ],
)
def test_a_typed_sentence_keeps_its_punctuation(form, text):
    assert items_of(form.format(text)) == [(text, True)]


@pytest.mark.parametrize(
    "content",
    [
        f"Phrase;Vrai;Faux\n{A};;X\n{B};x;\n",
        f"Notre quiz\n\tFaux\tVrai\n{A}\t✓\t\n{B}\t\t✓\n",
        f"N°,Ce que je dis,V,F\n1,{A},,☑\n2,{B},☑,\n",
        f"Vrai;Faux;Phrase\n;x;{A}\nx;;{B}\n",
        f"V;F;Phrase\n-;-\n;x;{A}\nx;;{B}\n",
        f"Sentence,True,False\n{A},FALSE,TRUE\n{B},1,0\n",
        f"Sentence,True,False\n{A},☐,☒\n{B},[x],[ ]\n",
    ],
)
def test_a_tick_under_true_or_false_is_the_answer(content):
    assert items_of(content) == CLEAN[:2]


def test_commas_in_only_some_rows():
    content = "Cats purr,true\nLike cats, dogs purr,false\nRed,white and blue are colours,true\n"
    assert [text for text, _ in items_of(content)] == [
        "Cats purr",
        "Like cats, dogs purr",
        "Red,white and blue are colours",
    ]
    assert "part of the text (lines 2, 3)" in notes_of(content)


def test_a_numbered_sentence_is_not_a_header():
    assert items_of("Question 1,1\nQuestion 2,0\n") == [("Question 1", True), ("Question 2", False)]


def test_a_decimal_comma_is_not_an_answer():
    assert items_of("1,5 km font 1500 m;vrai\n0,5 vaut 1;faux\n") == [
        ("1,5 km font 1500 m", True),
        ("0,5 vaut 1", False),
    ]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (f"sentence,answer\n{A},false\n{B},maybe\n", 3, '"maybe" is not an answer'),
        (f"{A},maybe\n{B},true\n", 1, '"maybe" is not an answer'),
        (f"{A},false\n{B},true?\n", 2, '"true?" is not an answer'),
        (f"{A},0\n{B},2\n{C},1\n", 2, '"2" is not an answer'),
        (f"sentence,answer\n{A},false\n\n{B},\n", 4, "has no answer"),
        (f"{A}\n{B},true\n{C},each\n", 1, "has no answer"),
        (f"{A} -F-\n{B}\n", 2, "has no answer"),
        (f"sentence\n{A}\n", 2, "has no answer"),
        (f"{A}\n{B}\n", 1, "look like sentences, but have no answers"),
        (f"{A},maybe\n{B},perhaps\n", 1, "look like sentences, but have no answers"),
        (f"{A} -F- I think\n{B} -V-\n", 1, "has no answer"),
        ("answer\ntrue\nfalse\n", 1, "looks like a quiz"),
        ("Cats purr true\nDogs purr false\n", 1, "looks like a quiz"),
        ("Cats purr 1\nDogs purr 0\nOwls hoot 1\n", 1, "looks like a quiz"),
        ("true Cats purr\nfalse Dogs purr\n", 1, "looks like a quiz"),
        ("Cats purr true often\nDogs purr false never\n", 1, "looks like a quiz"),
        (f"{A} V / F\n{B} V / F\n", 1, "offer both true and false"),
        (f"{A} Vrai - Faux\n{B} Vrai - Faux\n", 1, "offer both true and false"),
        (f"1. {A}\n2. {B}\n3. {C}\n\nCorrigé\n1. F\n2. V\n3. V\n", 1, "looks like a quiz"),
        ("TRUE\nMost cats can purr\nAll owls lay eggs\nFALSE\nA cow has wings", 1, "like a quiz"),
        ("1. Most cats can purr\n2. A cow has wings\nAnswers: 1T 2F\n", 1, "looks like a quiz"),
        ("Q: Capital of Peru\nA: Lima\nQ: Largest ocean\nA: Pacific\n", 1, "looks like a quiz"),
        (
            "".join(f"A cat has {n} legs={'ok' if n == 4 else 'ko'}\n" for n in range(5)),
            1,
            "no answers",
        ),
        (f"{A}\nVrai\nFaux\n{B}\nVrai\nFaux\n", 3, "looks like a quiz"),
        (f"{A}\nA: Vrai\nB: Faux\n{B}\nA: Vrai\nB: Faux\n", 3, "looks like a quiz"),
        (f"{A}\nFaux\n{B}\n{C}\nVrai\n", 3, "has no answer"),
        (f"Phrase;Vrai;Faux\n{A};;x\n{B};x;x\n", 3, "tick either"),
        (f"Phrase;Vrai;Faux\n{A};;x\n{B};;\n", 3, "has no answer"),
        (f"{A} (faux)\nTu connais Oui-Oui\n{B} (vrai)\n", 2, "has no answer"),
        ("sentence,answer\n,true\n", 2, "the sentence is missing"),
        (f"{A} -V-,false\n{B},true\n{C},each\n", 1, "contradicts"),
        (f"{A},true,false\n{B},false,false\n", 1, "two columns could hold the answers"),
        (f"sentence,answer,solution\n{A},F,V\n", 1, "two columns could hold the answers"),
        (f"{A};{C};F\n{B};{A};V\n", 1, "two columns could hold the sentences"),
        (f"sentence,answer\n{A},true,false\n", 2, "put it in quotes"),
        (f"sentence,answer,seen\n{A},maybe,yes\n", 2, '"maybe" is not an answer'),
        ("sentence,topic,answer\nLike dogs, cats purr,pets,true\n", 2, "put it in quotes"),
        ("answer,sentence,note\ntrue,Like dogs, cats purr,easy\n", 2, "put it in quotes"),
        ("answer,sentence,note\ntrue,Like dogs, cats purr\n", 2, "put it in quotes"),
        (f'sentence,answer\n"{A},false\n{B}",true\n', 2, "is not closed"),
        (f'sentence,answer\n"{A},false\n{B},true\n', 2, "is not closed"),
        (f'sep=,\n"Two\nlines",true\n{A},so-so\n', 4, "is not an answer"),
        (f"sentence,answer\n{'a' * 501},true\n", 2, "may have 500 characters"),
        ("sentence,answer\n#REF!,true\n", 2, "spreadsheet error"),
    ],
)
def test_an_ambiguous_file_is_refused_with_its_line(content, line, cause):
    message = refusal_of(content)
    assert f"line {line}: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("case", "note"),
    [
        ("title", 'Left out as a title: "Our quiz, by Ana" (line 1)'),
        ("title and no header", '"Saved on Monday." (line 2)'),
        ("more columns", "other columns (lines 2, 3, 4)"),
        ("two files joined", "repeat of the header (line 3)"),
        ("numbered blank rows", "a heading (line 5)"),
        ("comment", "a comment (line 2)"),
        ("headings", "a heading (line 3)"),
    ],
)
def test_what_is_left_out_is_told(case, note):
    assert note in notes_of(SAME_AS_CLEAN[case])


def test_a_header_alone_is_no_deck():
    assert "no sentences or words" in refusal_of("sentence,answer\n")


_TEXTS = st.text("abé1 ,;|\"'", min_size=1, max_size=20).map(lambda t: " ".join(f"A{t}z".split()))


@given(
    rows=st.lists(st.tuples(_TEXTS, st.sampled_from([True, False, "table", "each"])), min_size=1),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read_back(rows, delimiter, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(
        [("sentence", "answer"), *rows]
    )
    assert items_of(file.getvalue()) == rows


def test_o_and_n_are_oui_and_non():
    assert items_of("Les chats miaulent;O\nLes chiens volent;N\n") == [
        ("Les chats miaulent", True),
        ("Les chiens volent", False),
    ]


def test_a_quiz_with_unknown_answers_is_refused_and_not_taken_for_words():
    quiz = "A spider has eight legs,right\nThe Moon is a cheese,wrong\n"
    for content in quiz, f"Our quiz\n{quiz}":
        assert "have no answers" in refusal_of(content)
