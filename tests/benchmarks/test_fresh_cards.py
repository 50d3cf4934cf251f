"""Simulated evenings of Déclic!?: how much is heard before a sentence comes back."""

from random import Random
from statistics import median

import pytest

from slaptarget.decks import RecentCards, builtin_items
from slaptarget.games.choices import Player
from slaptarget.games.declic.patterns import table_sentences
from slaptarget.table.dealing import Dealer
from slaptarget.table.lobby import Lobby
from tests.support.readings import heard_before_a_repeat, sentences_read

FAMILIES = 10
NAMES = ("Léa", "Papa", "Tom", "Ana", "Mamie", "Hugo", "Zoé", "Karim")


class Forgetful(RecentCards):
    """The baseline: cards shuffled afresh for each game, as cardboard is."""

    def add(self, texts):
        pass


@pytest.fixture(autouse=True)
def no_disk(monkeypatch):
    monkeypatch.setattr("slaptarget.decks.recent.save_json", lambda *_: None)


def table(players, youngest, language):
    ages = dict(zip(NAMES[:players], (youngest, 41, 12, 39, 70, 15, 17, 33), strict=False))
    lobby = Lobby.from_flat({"digital": True, "language": language, "ages": ages})
    lobby.players = [Player(name, seat) for seat, name in enumerate(NAMES[:players])]
    return lobby


@pytest.mark.parametrize("reader", ["players", "the computer", "either"])
@pytest.mark.parametrize(
    ("players", "youngest", "language"), [(2, 30, "fr"), (4, 10, "en"), (4, 6, "fr"), (8, 6, "en")]
)
def test_nothing_comes_back_until_four_fifths_are_heard(
    tmp_path, figures, players, youngest, language, reader
):
    def family(memory, seed):
        def choose_reader():
            is_drawn = reader == "either" and random.random() < 0.5
            lobby.options.host_reads = reader == "the computer" or is_drawn

        random, dealer = Random(seed), Dealer(memory(tmp_path / "recent.json"))
        heard, game = heard_before_a_repeat(dealer, lobby, random, choose_reader)
        return len(heard) / suitable, game

    lobby = table(players, youngest, language)
    # "I" sentences count too, though the computer cannot say them.
    suitable = len(builtin_items("sentences", language, youngest)) + len(table_sentences(lobby))
    ours, shuffled = (
        list(zip(*(family(memory, seed) for seed in range(FAMILIES)), strict=True))
        for memory in (RecentCards, Forgetful)
    )
    figures(
        f"first repeat: {players} players from age {youngest} ({language}), read by {reader}",
        *(
            f"{min(share):.0%} of {suitable}, game {median(at):.0f}"
            for share, at in (ours, shuffled)
        ),
        "80% at worst",
    )
    assert min(ours[0]) >= 0.8


@pytest.mark.parametrize("typed", [3, 8])
def test_typed_sentences_are_heard_in_the_next_game(tmp_path, figures, typed):
    heard = 0
    for seed in range(100):
        dealer = Dealer(RecentCards(tmp_path / "recent.json"))
        for number in range(typed):
            dealer.family["sentences"].write(f"Ours {number}", True)
        read = sentences_read(dealer, table(4, 6, "en"), Random(seed))
        heard += sum(sentence.text.startswith("Ours") for sentence in read)
    figures(f"{typed} typed sentences, heard in the next game", f"{heard / typed:.0f}%", "", "95%")
    assert heard / typed >= 95
