"""What people call the columns of a deck, in English and French."""

import re
from typing import Literal

from slaptarget.decks.text import plain_words

# A "text" is a sentence or a word. A "label" stands beside the words, and is not one of them.
Role = Literal["sentence", "answer", "word", "text", "label"]

_NAMES: dict[Role, str] = {
    "sentence": "sentence, question, statement, affirmation, enonce, proposition, assertion, "
    "question text, texte de la question",
    "answer": "answer, reponse, solution, truth, verite, correct, correct answer, right answer, "
    "bonne reponse, reponse correcte, reponse attendue, true false, true or false, t f, is true, "
    "vrai faux, vrai ou faux, v f, v ou f, yes no, oui non, "
    "correct option, right option, correct choice, answer key, answer index, bon choix",
    "word": "word, mot, term, terme, word list, liste de mot, mot a deviner, word to guess, "
    "mot a faire deviner, blue, bleu, yellow, jaune, blue word, mot bleu, yellow word, mot jaune, "
    "name, nom, character, personnage",
    "text": "text, texte, phrase, front, recto",
    "label": "category, categorie, theme, topic, difficulty, difficulte, level, niveau, hint, "
    "indice, comment, commentaire, definition, back, verso",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split(", ")}
LIKELY_WORDS = ("blue", "bleu", "yellow", "jaune", "name", "nom", "character", "front")
# A form's headers are the questions that it asked: "Write a sentence", "Est-ce vrai ?".
_ASKS_TRUTH = re.compile(
    r"(est ce (que c est )?|c est |is (it|this|that) |.*(phrase|affirmation|sentence|statement) "
    r"(est elle |est )?|)(vraie?|true)( (ou|or) (faux|fausse|false))?"
)
_ASKS_CARD = re.compile(r"\b(sentence|phrase|statement|affirmation|question|word|mot)\b")


def name_in(cell: str) -> str:
    """The bare name: "reponse" for "Réponses (V/F)", "answer 1" for "Answer 1 - max 75"."""
    name = " ".join(plain_words(re.split(r"\(| [-–] max", cell[:100])[0]))
    return name if name in _ROLES else re.sub(r"s\b", "", name)


def role_of(cell: str) -> Role | None:
    if cell.rstrip().endswith("#"):  # "Question #" holds numbers
        return None
    if cell.rstrip().endswith("?") and _ASKS_TRUTH.fullmatch(" ".join(plain_words(cell[:100]))):
        return "answer"
    return _ROLES.get(name_in(cell))


def roles_of(cells: list[str]) -> list[Role | None]:
    """A form asks for a first name too, and for its sentence or word in any way."""
    roles, names = list(map(role_of, cells)), list(map(name_in, cells))
    asks_truth = any(role == "answer" and "?" in cells[at] for at, role in enumerate(roles))
    if asks_truth or names[0] in ("timestamp", "horodateur"):
        for at, name in enumerate(names):
            if name in ("name", "nom"):
                roles[at] = "label"
            elif (noun := _ASKS_CARD.search(name)) and not {_ROLES[noun[0]], "text"} & set(roles):
                roles[at] = roles[at] or _ROLES[noun[0]]
    return roles
