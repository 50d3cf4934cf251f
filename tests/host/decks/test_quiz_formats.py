"""Open Trivia DB's JSON and Moodle's GIFT."""

import base64
import json
from urllib.parse import quote, quote_plus

import pytest

from tests.host.decks.reading import items_of, notes_of, refusal_of

TEXT = 'A "café" isn\'t tea & milk.'
ESCAPED = "A &quot;caf&eacute;&quot; isn&#039;t tea &amp; milk. "
BOOLEAN = {"type": "boolean", "question": ESCAPED, "correct_answer": "True"}
MULTIPLE = {"type": "multiple", "question": "Which is a keyword?", "correct_answer": "True"}
REPLY = {"response_code": 0, "results": [MULTIPLE, BOOLEAN]}


@pytest.mark.parametrize("name", ["quiz.json", "api.php"])
@pytest.mark.parametrize("document", [REPLY, REPLY["results"], [REPLY]])
def test_trivia_keeps_true_false_questions_and_counts_the_others(document, name):
    assert items_of(json.dumps(document), name) == [(TEXT, True)]
    assert "Left out 1 other question" in notes_of(json.dumps(document), name)


def test_replies_pasted_one_after_another():
    assert items_of(f"{json.dumps(REPLY)}\n{json.dumps(REPLY)}") == [(TEXT, True)] * 2


@pytest.mark.parametrize(
    "encode", [quote, quote_plus, lambda text: base64.b64encode(text.encode()).decode()]
)
def test_the_other_encodings_of_the_api(encode):
    entry = {key: encode(value) for key, value in {**BOOLEAN, "question": TEXT}.items()}
    assert items_of(json.dumps([entry])) == [(TEXT, True)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n{"type": }]', "line 2: bad JSON in column 10"),
        ('{"response_code": 5, "results": []}', 'no questions (response_code "5")'),
        (json.dumps([BOOLEAN, {"type": "boolean"}]), 'question 2: "question" is missing'),
        (json.dumps([{**BOOLEAN, "correct_answer": "Maybe"}]), "not True or False"),
        (json.dumps([MULTIPLE]), "Left out 1 other question"),
        ('["cat"]', "question 1: expected an object"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_bad_trivia(content, cause):
    assert cause in refusal_of(content, "quiz.json")


@pytest.mark.parametrize(
    ("question", "text", "answer"),
    [
        ("Cats purr.{T}", "Cats purr.", True),
        ("::Pets\\::: Cats\n  bark. {\n FALSE#No.#Yes.####Dogs do.\n}", "Cats bark.", False),
        ("$CATEGORY: pets\n// easy {F}\nCats\n// aside\npurr {true}.", "Cats purr.", True),
        (r"\{1\} \= \#1 \~ a\:b\\{F}", "{1} = #1 ~ a:b\\", False),
        ("[html]<p>10<sup>2</sup> &gt; <b>9</b></p><p>m</p>{T}", "10^2 > 9 m", True),
        ("[markdown]A **big** _cat_ is 2 * 3 * a_b_c.{F}", "A big cat is 2 * 3 * a_b_c.", False),
        ("[plain]<b> &amp; is a tag.{T}", "<b> &amp; is a tag.", True),
        ("If a<b and c>d, R&D is <i>fun</i>.{VRAI}", "If a<b and c>d, R&D is fun.", True),
    ],
)
def test_gift_question(question, text, answer):
    assert items_of(question, "quiz.gift") == [(text, answer)]


def test_gift_counts_the_other_questions_even_in_a_txt_file():
    content = "Read on.\n\nWho purrs?{=cats ~dogs}\n\nCats purr.{T}\n\n1+0?{#1}\n\nWhy?{}\n"
    assert items_of(content, "export.txt") == [("Cats purr.", True)]
    assert "4 other questions: only true/false ones can be played (lines 1, 3, 7, 9)" in notes_of(
        content, "export.txt"
    )


def test_gift_without_blank_lines():
    content = "Cats purr.{T}\n::Two::\nCats bark.{F}\nDogs\nbark.{T}\n"
    assert items_of(content, "quiz.gift") == [
        ("Cats purr.", True),
        ("Cats bark.", False),
        ("Dogs bark.", True),
    ]


@pytest.mark.parametrize(
    ("question", "cause"),
    [("Cats purr.{T", "do not pair up"), ("A{T} B{F}", "two answers"), ("::A::{T}", "is missing")],
)
def test_bad_gift(question, cause):
    message = refusal_of(f"Dogs bark.{{T}}\n\n{question}\n", "quiz.gift")
    assert "line 3: " in message
    assert cause in message
