"""What a daemon keeps of a game for the bench, beside its journal."""

import asyncio

import pytest

from slaptarget.daemon import photos
from slaptarget.recordings.saved_games import trace_path, traces_of
from slaptarget.virtual.orders import Lift, Press, Tap, ToCentre
from tests.host.bench.command import bench, json_lines
from tests.support.daemon import PATIENCE_S, serving
from tests.support.games import declic


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not (found := condition()):
            await asyncio.sleep(0.02)
    return found


@pytest.mark.parametrize("style", ["pads", "pile"])
async def test_a_close_race_goes_to_the_bench_and_is_deleted_with_its_game(tmp_path, style):
    games = tmp_path / "games"
    async with serving(tmp_path) as site, site.page() as page:
        session, order = site.daemon.session, site.daemon.link.order

        async def wait(duration_us):
            until_us = clock.t_us + duration_us
            await until(lambda: clock.t_us > until_us)

        await page.send("virtual")
        await page.connected()
        await until(lambda: site.daemon._photos._finish._idle)  # as while names are typed
        session.start_as_in(declic(3, style=style))
        clock, journal = session.referee.clock, session.state.journal.path
        await wait(1_500_000)
        order(Press((0,)))
        await page.until(lambda: page.game and page.game["phase"] == "reading")
        order(Lift((0,)))
        await wait(300_000)
        at_us = clock.device_us(clock.t_us) + 600_000
        pile = [ToCentre(3, at_us), ToCentre(4, at_us + 5000)]
        for slap in pile if style == "pile" else [Tap((3, 4), at_us, gap_us=5000)]:
            order(slap)
        await page.until(lambda: page.view["photo_finish"])
        (trace,) = await until(lambda: traces_of(journal))
        await page.decide("truth", answer=True)
        await page.step("lobby")

        *_, first, second = json_lines(bench("detect", trace, "--json"))  # after any reader
        assert (first["pad"], second["pad"]) == (3, 4)
        assert second["t_us"] - first["t_us"] == pytest.approx(5000, abs=1500)
        assert bench("plot", trace, "-o", tmp_path / "race.svg").returncode == 0
        game, _ = json_lines(bench("run", games, "--json"))
        assert (game["status"], game["checked"]) == ("passed", "1 verdict and the pads")

        assert (await site.ask("DELETE", f"/api/games/{journal.stem}")).status == 200
    assert list(games.iterdir()) == []


def test_a_game_keeps_only_so_many_traces_and_a_deleted_one_none(tmp_path):
    journal, deleted = tmp_path / "[a].jsonl", tmp_path / "b.jsonl"
    journal.touch()
    for game in (journal, deleted):
        for second in range(photos.MOST_TRACES + 2):
            photos._write(game, trace_path(game, second * 10**6), [photos.Scan(0, [50])])
    assert (len(traces_of(journal)), traces_of(deleted)) == (photos.MOST_TRACES, [])
