"""The family's cards, through the routes that the lobby uses."""

import json
import shutil
import threading

from slaptarget import decks
from tests.support.daemon import play, serving
from tests.support.full_disk import full_disk
from tests.support.tools import ROOT


def words(prefix):
    return "\n".join(f"{prefix} word {number}" for number in range(40)).encode()


async def listed(daemon):
    return (await daemon.ask("GET", "/api/cards")).body


async def loaded(page):
    await page.until(lambda: page.view["lobby"]["own_deck"])
    return page.view["lobby"]["own_deck"]


async def test_typed_cards_are_kept_listed_and_deleted_and_are_in_no_view(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as page:
        for text in "Our cat snores.", "Papa <b>sings</b>.":
            reply = await daemon.ask("POST", "/api/cards", json={"text": text, "answer": "table"})
            assert reply.body == {"error": None}
        for bad in b'{"text": "No answer."}', b'{"text": 1}', b"\xff":
            assert (await daemon.ask("POST", "/api/cards", data=bad)).status == 422
        await loaded(page)
        assert page.view["lobby"]["options"]["digital"]
        assert "snores" not in json.dumps(page.received)
    async with serving(tmp_path) as daemon:
        newest, oldest = (await listed(daemon))["written"]
        assert (newest["text"], newest["answer"]) == ("Papa <b>sings</b>.", "table")
        for status in 200, 404:
            assert (await daemon.ask("DELETE", f"/api/cards/{newest['id']}")).status == status
    async with serving(tmp_path) as daemon:
        assert (await listed(daemon))["written"] == [oldest]


async def test_a_word_typed_after_it_was_heard_still_comes_up_and_no_game_lists_it(tmp_path):
    async with serving(tmp_path, game="times_up") as daemon, daemon.page() as page:
        daemon.storage.recent.add(["pizza"])
        await daemon.ask("POST", "/api/cards", json={"text": "pizza"})
        await page.start("ABCD", removal=0)
        assert "pizza" in daemon.daemon.session.referee.match.setup.words
        assert (await daemon.ask("GET", "/api/cards")).status == 422


async def test_files_add_up_and_are_dealt_after_a_restart_until_they_are_given_up(tmp_path):
    async with serving(tmp_path) as daemon:
        bad = b"sentence;answer\nCats purr;true\nDogs fly;maybe\n"
        assert "line 3" in (await daemon.ask("POST", "/api/deck", data=bad)).body["error"]
        for name, prefix in ("a.txt", "old"), ("b.txt", "our other"), ("a.txt", "our"):
            reply = await daemon.ask("POST", f"/api/deck?name={name}", data=words(prefix))
            assert reply.body == {"error": None}
    async with serving(tmp_path) as daemon, daemon.page() as page:
        assert page.view["lobby"]["options"]["game"] == "times_up"
        await page.until(lambda: (page.view["lobby"]["own_deck"] or {}).get("items") == 80)
        await page.start("ABCD", removal=0, only_ours=True)
        assert all("our " in word for word in daemon.daemon.session.referee.match.setup.words)
        await page.decide("end")
        await page.step("lobby")
        await page.send("builtin_deck")
        await page.until(lambda: not page.view["lobby"]["own_deck"])
    assert not list(tmp_path.glob("deck_*"))


async def test_a_second_deck_on_the_command_line_adds_to_the_first(tmp_path):
    for name in "a", "b":
        (tmp_path / name).write_bytes(words(name))
    with play(
        tmp_path / "data", "--virtual", "--deck", tmp_path / "a", "--deck", tmp_path / "b"
    ) as daemon:
        deck = (await daemon.ask("GET", "/api/state")).body["lobby"]["own_deck"]
    assert (deck["name"], deck["items"]) == ("a, b", 80)


async def test_a_deck_kept_by_the_release_opens_without_holding_up_the_page(tmp_path, monkeypatch):
    def slow_parse(*arguments):
        may_finish.wait()
        return parse(*arguments)

    may_finish, parse = threading.Event(), decks.parse_deck
    monkeypatch.setattr(decks, "parse_deck", slow_parse)
    shutil.copy(ROOT / "tests/fixtures/deck_format_1.json", tmp_path / "deck_words.json")
    async with serving(tmp_path, game="times_up", digital=True) as daemon, daemon.page() as page:
        for name in "ABCD":
            await page.send("add_player", name=name)
        await page.until(lambda: page.view["lobby"]["problem"]["code"] == "cards_loading")
        may_finish.set()
        deck = await loaded(page)
        assert (deck["name"], deck["items"]) == ("vacances.txt", 4)
        assert page.view["lobby"]["problem"] is None


async def test_an_upload_on_a_full_disk_leaves_the_file_that_was_kept(tmp_path):
    async with serving(tmp_path) as daemon:
        await daemon.ask("POST", "/api/deck", data=words("old"))
        [kept] = tmp_path.glob("deck_*")
        before = kept.read_bytes()
        with full_disk(3):
            await daemon.ask("POST", "/api/deck", data=words("new"))
            assert kept.read_bytes() == before
        assert daemon.storage.retry()
        assert kept.read_bytes() != before


async def test_damaged_files_are_named_and_stay_until_they_are_deleted(tmp_path):
    for name in "deck_words.json", "our_cards.json":
        (tmp_path / name).write_text('{"format": 1, "na')
    async with serving(tmp_path, game="times_up") as daemon, daemon.page() as page:
        await page.until(lambda: [w["code"] for w in page.view["warnings"]] == ["deck_lost"] * 2)
        await daemon.ask("POST", "/api/cards", json={"text": "cat"})
        await daemon.ask("POST", "/api/deck", data=words("our"))
        for name in (await listed(daemon))["damaged"]:
            assert (tmp_path / name).read_text() == '{"format": 1, "na'
            await daemon.ask("DELETE", f"/api/cards/{name}")
            assert not (tmp_path / name).exists()
        await page.until(lambda: not page.view["warnings"])
