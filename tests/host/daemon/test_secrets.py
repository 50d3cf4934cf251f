"""The secret stays with whoever holds it, and the clock waits when nobody does."""

from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from slaptarget.daemon.secret_holder import SecretHolder
from slaptarget.errors import Rejected
from slaptarget.table.commands import Ready
from slaptarget.views.secret import SecretOffer
from slaptarget.web.sockets import Client
from tests.support.daemon import serving
from tests.support.games import cards, declic


def phone(player=None):
    client = Client(None, "controller", trusted=True, local=False)
    client.player = player
    return client


def held_by(client, *others):
    holder = SecretHolder()
    holder.follow(SecretOffer("1", "Ana"), [client, *others])
    holder.ask(client, Ready("1", "a"))
    return holder


def test_a_tap_on_another_phone_takes_the_secret_only_once_it_is_confirmed():
    ours, theirs = phone(), phone()
    holder = held_by(ours, theirs)
    for name in ("b", None):
        with pytest.raises(Rejected):
            holder.ask(theirs, Ready("1", name))
    holder.ask(theirs, Ready(None))
    assert holder.client is ours
    holder.ask(theirs, Ready("1", "b", take_over=True))
    assert holder.client is theirs


def test_a_reconnection_brings_the_secret_back_only_to_the_phone_that_had_it_last():
    ours, theirs, ours_again = phone(), phone(), phone()
    holder = held_by(ours, theirs)
    holder.ask(theirs, Ready("1", "b", again=True))
    holder.ask(ours_again, Ready("1", "a", again=True))  # before its old socket is found dead
    assert holder.client is ours_again
    holder.follow(SecretOffer("1", "Ana"), [theirs])
    holder.ask(theirs, Ready("1", "b", again=True))
    assert holder.client is None
    holder.ask(theirs, Ready("1", "b"))  # a tap, now that the other phone has gone
    assert holder.client is theirs


def test_a_players_own_phone_gets_their_secrets_and_no_others():
    ana, ben, ana_again, shared = phone("Ana"), phone("Ben"), phone("Ana"), phone()
    holder, holders = SecretHolder(), []
    for name, connected in [
        ("Ana", [ana, ben]),
        ("Ana", [ben, ana_again]),
        ("Ben", [ana, ben]),
        ("Zoé", [ana, ben]),
    ]:
        holder.follow(SecretOffer(name, name), connected)
        holders.append(holder.client)
    assert holders == [ana, ana_again, ben, None]
    holder.follow(SecretOffer("Ana", "Ana"), [ana, shared])
    holder.ask(shared, Ready("Ana", "s", take_over=True))
    holder.follow(SecretOffer("Ana", "Ana"), [ana, shared])
    assert holder.client is shared


@asynccontextmanager
async def speaking(daemon, **ready):
    """A phone that has taken the secret on offer."""
    async with daemon.page("controller") as page:
        await page.send("ready", key=page.view["secret"]["key"], **ready)
        await page.until(lambda: page.you["secret"])
        yield page


@pytest.fixture
async def table(tmp_path):
    async with AsyncExitStack() as stack:
        daemon = await stack.enter_async_context(serving(tmp_path))
        tv = await stack.enter_async_context(daemon.page())
        await tv.start("ABCD", game="times_up", digital=True, removal=0)
        yield daemon, tv


async def test_the_clock_waits_while_the_only_phone_is_away(table):
    daemon, tv = table
    async with speaking(daemon) as first:
        await first.decide("go")
        word = first.you["secret"]["word"]
    await tv.until(lambda: tv.view["paused"] == "phone")
    remaining_ms = tv.game["remaining_ms"]
    assert not tv.view["secret"]["held"]
    await tv.decide("resume")
    assert tv.view["paused"] == "phone"
    async with speaking(daemon) as second:
        assert (second.you["secret"]["word"], second.view["paused"]) == (word, None)
        assert second.game["remaining_ms"] == remaining_ms


async def test_the_clock_waits_after_an_undo_into_a_turn_whose_phone_was_passed_on(table):
    daemon, _ = table
    async with speaking(daemon) as page:
        await page.decide("go")
        while page.game["phase"] == "turn":
            await page.step("event", event={"type": "pass"}, after=0)
        await page.decide("undo")
        assert (page.game["phase"], page.view["paused"]) == ("turn", "phone")
        assert page.you["secret"] is None


async def test_a_word_that_has_not_reached_the_speakers_screen_cannot_be_scored(table):
    daemon, tv = table
    async with speaking(daemon, phone="a") as page:
        await page.decide("go")
        await tv.until(lambda: tv.game["phase"] == "turn")
        await tv.send("event", step=tv.view["step"], event={"type": "found"})
        await tv.until(lambda: tv.you["error"])
        assert (tv.game["found"], tv.view["secret"]["opened"]) == (0, False)
        await page.send("shown", step=page.view["step"])
        await tv.until(lambda: tv.view["secret"]["opened"])
        await tv.decide("found")
        assert tv.game["found"] == 1


async def test_declics_card_stays_with_its_reader(tmp_path):
    async with serving(tmp_path) as daemon:
        daemon.daemon.session.start_as_in(declic(3, cards=cards(True)))
        async with speaking(daemon) as reader, daemon.page("controller") as other:
            await other.send("ready", key=other.view["secret"]["key"])
            await other.until(lambda: other.you["error"])
            assert (other.you["secret"], other.view["secret"]["held"]) == (None, True)
            await reader.decide("read")
            assert reader.you["secret"]["sentence"]
