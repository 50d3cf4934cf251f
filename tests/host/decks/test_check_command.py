import json
import subprocess
import sys

import pytest

from slaptarget.cli.deck import describe_deck
from tests.host.decks.reading import deck_of
from tests.support.tools import slaptarget


def check(tmp_path, content, *options):
    (tmp_path / "deck.csv").write_text(content, encoding="utf-8")
    return slaptarget("deck", "check", "deck.csv", *options, cwd=tmp_path)


def test_json_is_alone_on_standard_output(tmp_path):
    done = check(tmp_path, "Quiz\nsentence,answer\nÉté,true\nYou swim,each\n", "--json")
    assert done.returncode == 0
    assert json.loads(done.stdout) == {
        "kind": "sentences",
        "items": [{"text": "Été", "answer": True}, {"text": "You swim", "answer": "each"}],
    }
    assert 'title: "Quiz"' in done.stderr


def test_words_have_only_text(tmp_path):
    done = check(tmp_path, "cat\n", "--json")
    assert json.loads(done.stdout) == {"kind": "words", "items": [{"text": "cat"}]}


def test_the_report(tmp_path):
    done = check(tmp_path, "cat\ndog\ncat\n")
    assert done.returncode == 0
    assert done.stdout.startswith("deck.csv: 3 words for Time's Up!\n  First: cat\n")
    assert "4 players need 36 more words" in done.stdout
    assert "dealt only once (line 3)" in done.stdout


def test_bad_input_is_one_line_and_status_2(tmp_path):
    done = check(tmp_path, "sentence,answer\nCats purr,maybe\n", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == (
        'slaptarget: deck.csv, line 2: "maybe" is not an answer; write true, false, table or each\n'
    )


def test_the_report_and_its_notes_in_french(tmp_path):
    content = "Quiz\nphrase;réponse\nLe chat miaule;V\nle chat miaule;V\nTu nages;toi\n"
    assert check(tmp_path, content, "--lang", "fr").stdout.replace("\xa0", " ").splitlines() == [
        "deck.csv : 3 phrases (2 vrai, 1 chacun) pour Déclic!?",
        "  Début : Le chat miaule [vrai]",
        "  Fin :   Tu nages [chacun]",
        "Ces cartes se mêlent à celles du jeu, quel que soit leur nombre. "
        "Avec « Seulement les nôtres » :",
        "  Paquet trop petit : à 2 joueurs, il faut 42 phrases de plus.",
        "Titre ignoré : « Quiz » (ligne 1).",
        "Un doublon n’est distribué qu’une fois (ligne 4).",
    ]


def test_a_refusal_is_in_the_language_of_the_system(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_BE.UTF-8")
    assert check(tmp_path, "phrase,réponse\nIl pleut,bof\n").stderr.replace("\xa0", " ") == (
        "slaptarget: deck.csv, ligne 2 : « bof » n’est pas une réponse ; "
        "écrivez vrai, faux, table ou chacun\n"
    )


@pytest.mark.parametrize(
    ("line", "count", "verdict"),
    [
        ("Cats purr {},true", 43, "Too small: 2 players need 1 more sentence."),
        ("Cats purr {},true", 44, "Enough for up to 2 players; 3 players need 20 more sentences."),
        ("Cats purr {},true", 164, "Enough for 2 to 8 players."),
        (
            "w{}",
            38,
            "A game of 30: enough for up to 4 players; 5 players need 2 more words, "
            "or skip the secret removal.",
        ),
        ("w{}", 38, "A game of 40: too small: 4 players need 10 more words."),
        ("w{}", 74, "A game of 50: enough for 4 to 12 players."),
    ],
)
def test_how_many_players_a_deck_is_enough_for(line, count, verdict):
    assert f"  {verdict}" in describe_deck(deck_of("\n".join(map(line.format, range(count)))))


def test_only_a_workbook_imports_openpyxl():
    script = "import sys, slaptarget.decks as d; d.parse_deck(b'cat', 'a'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "slaptarget.decks" in modules
    assert "openpyxl" not in modules
