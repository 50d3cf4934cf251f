"""What is dealt: the mix of the family's cards and the built-in ones, their fit and freshness."""

import json
from random import Random

import pytest

from slaptarget.cards import Sentence
from slaptarget.decks import FamilyCards, RecentCards, Stock, Word, builtin_items, limits, playable
from slaptarget.errors import Rejected, UserError
from slaptarget.games.choices import Player
from slaptarget.table.dealing import Dealer
from slaptarget.table.lobby import Lobby
from tests.host.decks.reading import deck_of
from tests.support.full_disk import full_disk
from tests.support.readings import heard_before_a_repeat, sentences_read


@pytest.fixture
def dealer(tmp_path, monkeypatch):
    monkeypatch.setattr("slaptarget.decks.recent.save_json", lambda *_: None)
    return Dealer(RecentCards(tmp_path / "recent.json"))


def table(names=("Ana", "Ben", "Chloé", "Dan"), **options):
    lobby = Lobby.from_flat({"digital": True, **options})
    lobby.players = [Player(name, seat, seat % 2) for seat, name in enumerate(names)]
    return lobby


def sentences(count):
    return deck_of("".join(f"Sentence number {n},true\n" for n in range(count)))


def words(prefix, count):
    return [Word(f"{prefix}{n}") for n in range(count)]


def dealt(setup):
    return [sentence for card in setup.cards for sentence in card.sentences]


@pytest.mark.parametrize("seed", range(8))
def test_three_typed_sentences_and_one_about_the_table_are_in_the_first_five_read(dealer, seed):
    dealer.family["sentences"].load("a", sentences(seed % 2 * 300 + 1))
    typed = ["Our cat snores.", "I burnt the toast.", "{player} sings in the bath."]
    for text in typed:
        dealer.family["sentences"].write(text, "table")
    read = list(sentences_read(dealer, table(host_reads=seed > 3), Random(seed), 1))
    assert set(typed) <= {sentence.original for sentence in read[:5]}
    assert any(sentence.pattern and sentence.pattern not in typed for sentence in read[:5])
    assert not any("{" in sentence.text for sentence in read)


def test_a_large_file_leaves_room_for_the_built_in_cards():
    drawn = Stock("words", words("in", 99), loaded=words("ours", 999)).draw(30, Random(0))
    assert sum(word.text.startswith("ours") for word in drawn) == 18


def test_a_few_words_of_the_family_are_all_in_the_next_game(dealer):
    dealer.family["words"].write("Tante Ida", None)
    dealer.family["words"].load("a", deck_of("Médor\nnotre camping-car\n"))
    removal = dealer.deal(table(game="times_up"), 0, 1)
    assert {"Tante Ida", "Médor", "notre camping-car"} < set(removal.start().words)


def test_only_ours_deals_nothing_else_and_says_how_many_are_lacking(dealer):
    dealer.family["sentences"].load("a", sentences(42))
    with pytest.raises(Rejected, match="2 more sentences: it has 42 and this game takes 44"):
        dealer.deal(table("AB", only_ours=True), 0, 0)
    dealer.family["sentences"].load("b", deck_of("Cats purr,true\nDogs purr,false\n"))
    setup = dealer.deal(table("AB", only_ours=True), 0, 0)
    assert set(dealt(setup)) == set(dealer.family["sentences"].loaded)
    assert dealer.deal(table(game="times_up", only_ours=True, removal=0), 0, 0).words


@pytest.mark.parametrize("count", [45, 46, 47])
def test_every_sentence_is_heard_before_any_comes_back_whatever_their_number(dealer, count):
    dealer.family["sentences"].load("a", sentences(count))
    heard, _ = heard_before_a_repeat(dealer, table("AB", only_ours=True), Random(count))
    assert len(heard) < count + 12  # the host reads built-in ones, but only in a tiebreak
    assert len([text for text in heard if text.startswith("Sentence")]) == count


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_youngest_age_decides_which_built_in_cards_are_dealt(dealer, language):
    def texts(kind, age):
        return {item.text for item in builtin_items(kind, language, age)}

    for kind in "sentences", "words":
        assert texts(kind, 3) == texts(kind, 8) < texts(kind, 9) == texts(kind, None)
    lobby = table("ABCDEFGH", language=language, host_reads=True, ages={"A": 40, "B": 6})
    setup = dealer.deal(lobby, 0, 0)
    plain = {one.text for one in (*dealt(setup), *setup.host_sentences) if not one.pattern}
    assert plain <= texts("sentences", 6)
    lobby.game = "times_up"
    assert set(dealer.deal(lobby, 0, 0).start().words) <= texts("words", 6)


def test_the_computer_says_you_but_not_i_even_against_its_own_players(dealer):
    lobby = table(host_reads=True)
    lobby.players[0].simulated = True
    games = (dealer.deal(lobby, 0, seed) for seed in range(8))
    asked = [one for game in games for one in dealt(game) if not (one.claim or one.truths(4))]
    assert {one.answer for one in asked} == {"each", "table"}
    assert not any(one.text.startswith(("I ", "My ")) for one in asked)


def test_the_seed_decides_the_deal(dealer):
    first, again, other = (dealer.deal(table(), 0, seed).cards for seed in (1, 1, 2))
    assert first == again != other


def test_words_come_from_the_colour_then_the_other_then_those_heard_longest_ago():
    heard = [f"w{n}" for n in (*range(5, 10), *range(5))]
    drawn = Stock("words", words("w", 40), heard=heard).draw(35, Random(5), half=1)
    numbers = [int(word.text[1:]) for word in drawn]
    assert set(numbers[:15]) == set(range(11, 40, 2))
    assert set(numbers[30:]) == set(range(5, 10))


def test_the_familys_answer_stands_against_a_built_in_one():
    ours, theirs = Sentence("cats bark", True), Sentence("Cats bark", False)
    stock = Stock("sentences", [theirs], written=[ours])
    assert stock.draw(1, Random(0)) == [ours]
    with pytest.raises(UserError, match="1 more sentence"):
        stock.draw(2, Random(0))


def test_a_repeat_is_dealt_once_and_a_sentence_with_two_answers_never():
    deck = deck_of("sentence,answer\nA,true\nB,true\nA,false\nC,true\nb,true\n")
    assert [item.text for item in playable(deck.items)] == ["B", "C"]
    assert deck.notes == (
        "Not dealt: the same sentence has different answers (lines 2, 4).",
        "A repeat is dealt only once (line 6).",
    )


def test_a_card_typed_again_replaces_the_first():
    cards = FamilyCards("sentences")
    cards.write("Cats  bark. ", True)
    cards.write("cats bark.", False)
    assert cards.written == (Sentence("cats bark.", False),)


@pytest.mark.parametrize(
    ("text", "answer", "cause"),
    [
        (" \u200b", True, "the sentence is missing"),
        ("a" * 501, True, "may have 500 characters"),
        ("{playr} snores.", "table", "{playr} is not"),
        ("Cats purr.", None, "choose its answer"),
    ],
)
def test_a_card_that_could_not_be_played_is_refused(text, answer, cause):
    with pytest.raises(UserError, match=cause):
        FamilyCards("sentences").write(text, answer)


def test_the_limits_hold_for_all_the_files_together_and_for_what_is_typed(monkeypatch):
    cards, deck = FamilyCards("sentences"), sentences(3)
    monkeypatch.setattr(limits, "MAX_ITEMS", 6)
    monkeypatch.setattr(limits, "MAX_WRITTEN", 1)
    for key in "aba":
        cards.load(key, deck)
        cards.write("One is enough.", True)
    with pytest.raises(UserError, match="delete one"):
        cards.load("c", deck)
    with pytest.raises(UserError, match="delete some"):
        cards.write("Two are too many.", True)
    assert (list(cards.files), len(cards.written)) == (["a", "b"], 1)


def test_recent_cards_are_kept_in_order_between_runs(tmp_path):
    path = tmp_path / "new" / "recent.json"
    RecentCards(path).add(["été", "b", "c"])
    RecentCards(path).add(["été", "d"])
    assert RecentCards(path).texts == ("b", "c", "été", "d")
    assert json.loads(path.read_bytes()) == {"format": 1, "texts": ["b", "c", "été", "d"]}


@pytest.mark.parametrize(
    "content",
    [b"", b'{"format": 1, "texts": ["\xff"]}', b"[1]", b'{"format": 2, "texts": ["a"]}'],
)
def test_a_damaged_file_is_forgotten(tmp_path, content):
    path = tmp_path / "recent.json"
    path.write_bytes(content)
    RecentCards(path).add(["cat"])
    assert RecentCards(path).texts == ("cat",)


def test_a_full_disk_spoils_nothing(tmp_path):
    recent = RecentCards(tmp_path / "recent.json")
    recent.add(["cat"])
    with full_disk(3):
        recent.add(["dog"])
    assert recent.texts == ("cat", "dog")
    assert RecentCards(tmp_path / "recent.json").texts == ("cat",)
    assert [path.name for path in tmp_path.iterdir()] == ["recent.json"]
