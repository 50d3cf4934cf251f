"""Whose phone is whose, through the daemon's sockets."""

import asyncio
import time
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from slaptarget.games.declic.unfelt import REACTION_US
from slaptarget.games.events import Hit
from slaptarget.recordings.lines import open_recording
from slaptarget.recordings.replay import Replay
from tests.support.daemon import play, serving
from tests.support.table import HELLO


@asynccontextmanager
async def phone(daemon, name):
    """It answers as if pinged, and `touch` goes with its next answer."""

    async def answer():
        while True:
            now_us = time.monotonic_ns() // 1000
            sent = [(now_us, *touches.pop(0)) for _ in touches[:]]
            await page.send("touches", ping=now_us, now_us=now_us, touches=sent)
            await asyncio.sleep(0.05)

    async with daemon.page("controller") as page:
        touches = []
        page.touch = lambda is_right, is_down: touches.append((is_right, is_down))
        await page.send("claim", name=name)
        await page.until(lambda: page.you["player"] or page.you["error"])
        answering = asyncio.create_task(answer())
        try:
            yield page
        finally:
            answering.cancel()


async def start_with_two(page):
    await page.until(
        lambda: (
            len(page.view["lobby"]["options"]["players"]) == 2 and not page.view["lobby"]["problem"]
        )
    )
    await page.step("start")
    await page.until(lambda: page.game and not page.view["paused"])


async def test_a_phone_slaps_only_for_its_own_player_and_a_missing_one_is_named(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as tv, AsyncExitStack() as phones:
        await tv.send("options", phones=True, digital=True, style="pile")
        await tv.send("add_player", name="Chloé")
        await tv.until(lambda: tv.view["missing_phones"] == ["Chloé"])
        ana, ben, thief = [
            await phones.enter_async_context(phone(daemon, name)) for name in ("Ana", "Ben", " ben")
        ]
        assert (thief.you["player"], thief.you["error"]["code"]) == (None, "failed")
        await tv.send("options", first="Ana")
        await tv.until(lambda: tv.view["lobby"]["options"]["first"])
        assert tv.view["lobby"]["problem"]["text"] == "Waiting for Chloé’s phone."

        async with phone(daemon, "CHLOÉ"):
            await tv.step("start")
            await ana.until(lambda: ana.you["secret"])
            daemon.daemon._on_link([HELLO])  # a target that is plugged in now must wait
            await ben.send("claim", name=None)
            await ben.until(lambda: ben.you["error"])
            await ana.send("event", step=ana.view["step"], event={"type": "read"})
            await tv.until(lambda: tv.game["phase"] == "reading")
            await asyncio.sleep(REACTION_US / 1e6 + 0.2)  # a race so soon may have begun unseen
            thief.touch(True, True)
            ben.touch(False, True)
            await tv.until(lambda: any(player["hand_down"] for player in tv.game["players"]))
            assert [p["name"] for p in tv.game["players"] if p["hand_down"]] == ["Ben"]
            assert (tv.game["style"], tv.view["target"]["phones"]) == ("pads", True)

        await tv.until(lambda: tv.view["paused"] == "target_lost")
        assert (tv.view["missing_phones"], tv.game["phase"]) == (["Chloé"], "waiting")
        assert tv.view["captions"][-1]["text"] == "Waiting for Chloé."
        await tv.send("play_without", names=["Chloé"])
        await tv.until(lambda: not tv.view["paused"])
        assert not any(message["you"]["secret"] for message in ben.received)
    (journal,) = (tmp_path / "games").glob("*.jsonl")
    warnings = []
    assert list(Replay(open_recording(journal, warnings.append), warnings.append))
    assert warnings == []


async def test_the_computer_reads_for_a_phones_player_and_the_others_answer(tmp_path):
    async with serving(tmp_path, phones=True) as daemon, AsyncExitStack() as phones:
        ana, *others = [
            await phones.enter_async_context(phone(daemon, name)) for name in ("Ana", "Ben", "Zoé")
        ]
        await ana.send("voice", can_speak=True)
        await ana.send("options", digital=True, host_reads=True, first="Ana")
        await ana.until(lambda: ana.view["lobby"]["options"]["host_reads"])
        await ana.step("start")
        await ana.send("event", step=ana.view["step"], event={"type": "read", "by_host": True})
        await ana.until(lambda: ana.game["phase"] == "reading")
        await asyncio.sleep(REACTION_US / 1e6 + 0.2)
        await ana.send("spoken", caption=ana.view["captions"][-1]["id"])
        await ana.until(lambda: ana.game["phase"] == "slapping")
        for player in ana, *others:
            player.touch(True, True)
        await ana.until(lambda: ana.game["phase"] != "slapping")
    (journal,) = (tmp_path / "games").glob("*.jsonl")
    recording = open_recording(journal, pytest.fail)
    assert sorted(event.seat for _, event in recording if isinstance(event, Hit)) == [1, 2]


async def test_a_display_cannot_claim_a_player(tmp_path):
    async with serving(tmp_path, phones=True) as daemon, daemon.page() as tv:
        await tv.send("claim", name="Ana")
        await tv.until(lambda: tv.you["player"] or tv.you["error"])
        assert tv.you["player"] is None


async def test_a_player_who_was_excused_is_waited_for_again_once_back(tmp_path):
    async with serving(tmp_path, phones=True) as daemon, phone(daemon, "Ana") as ana:
        async with phone(daemon, "Ben"):
            await start_with_two(ana)
        await ana.until(lambda: ana.view["paused"])
        await ana.send("play_without", names=["Ben"])
        await ana.until(lambda: not ana.view["paused"])
        async with phone(daemon, "Ben"):
            await ana.until(lambda: not ana.view["missing_phones"])
            assert not ana.view["paused"]
        await ana.until(lambda: ana.view["missing_phones"] and ana.view["paused"])


async def test_a_player_is_not_excused_before_their_phone_has_gone(tmp_path):
    async with (
        serving(tmp_path, phones=True) as daemon,
        phone(daemon, "Ana") as ana,
        phone(daemon, "Ben"),
    ):
        await start_with_two(ana)
        phones = daemon.daemon._phones
        phones.play_without(frozenset({"Ben"}))  # and his phone goes before the next tick
        phones.release(next(one for one in phones._phones if one.player == "Ben"))
        await ana.until(lambda: ana.view["missing_phones"])
        assert ana.view["paused"]


@pytest.mark.parametrize("is_asked_for", [False, True])
async def test_a_target_that_is_plugged_in_takes_over_the_lobby(tmp_path, is_asked_for):
    async with serving(tmp_path, phones=True) as daemon, phone(daemon, "Ana") as ana:
        if is_asked_for:
            await ana.send("options", phones=False)
        else:
            daemon.daemon._on_link([HELLO])
        await ana.until(lambda: not ana.view["on_phones"])
        assert (ana.you["player"], ana.view["lobby"]["claiming"]) == ("Ana", "Ana")


@pytest.mark.parametrize("phones", [False, True])
async def test_a_players_own_phone_gets_the_word_and_no_other_is_waited_for(tmp_path, phones):
    async with serving(tmp_path, phones=phones) as daemon, phone(daemon, "Ana") as ana:
        async with phone(daemon, "Ben") as ben:
            await ana.send("options", first="Ana")
            await ana.start("CD", game="times_up", digital=True, removal=0)
            await ana.decide("go")
            await ana.until(lambda: ana.you["secret"] and ana.you["secret"]["word"])
            await ben.until(lambda: ben.game and ben.game["phase"] == "turn")
            assert (ben.you["secret"], ben.view["secret"]["held"]) == (None, True)
        await ana.until(lambda: "Ben" in ana.view["missing_phones"])
        assert ana.view["paused"] is None
        assert "awaiting_phones" not in repr(ana.received)


async def test_phones_are_shut_out_even_while_a_new_process_holds_the_listener(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as tv:
        await tv.open_to_phones()
        with daemon.daemon.server._listener.sockets[0].dup():
            await daemon.daemon.server.set_lan(False)
        assert not (await daemon.ask("GET", "/api/state")).body["lan"]


async def test_letting_phones_join_is_remembered_unless_the_command_says_otherwise(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as tv:
        await tv.open_to_phones()
    with play(tmp_path, "--virtual", "--no-lan") as daemon:
        assert not (await daemon.ask("GET", "/api/state")).body["lan"]
    with play(tmp_path, "--virtual") as daemon:
        async with daemon.page() as tv:
            assert tv.view["lan"]
            await tv.send("lan", open=False)
            await tv.until(lambda: not tv.view["lan"])
    async with serving(tmp_path) as daemon:
        assert not daemon.storage.load_lan()
