"""A short game of each kind in Firefox and WebKit, on a phone beside a tablet."""

import pytest

from tests.integration.browsers import firefox, webkit
from tests.integration.hands import race
from tests.integration.window import PHONE, TABLET, Window
from tests.support.daemon import play

ENTER = "\ue007"


@pytest.mark.parametrize("engine", [firefox, webkit])
async def test_a_game_of_each_kind_and_then_the_history(engine, home, x_display, tmp_path):
    faults = []

    async def check(scene):
        faults.extend(await phone.faults(tmp_path / f"{scene}_phone"))
        faults.extend(await tablet.faults(tmp_path / f"{scene}_tablet"))

    async def choose(**options):
        async with daemon.page() as table:
            await table.connected()
            await table.send("options", **options)

    async def end_the_game(winners):
        for label in ("More", "End the game", "End the game"):
            await phone.tap(label)
        await tablet.shows(winners)
        await phone.shows(winners)

    with play(tmp_path / "data", "--virtual") as daemon:
        async with engine(home | {"DISPLAY": x_display}) as browser:
            await choose(digital=False)
            tablet = await Window.open(browser, daemon.url, TABLET)
            phone = await Window.open(browser, f"{daemon.url}/controller", PHONE)
            await phone.tap("First name")
            for name in ("Ana", "Ben", "Chloé", "Dev"):
                await phone.type(name + ENTER)
                await tablet.shows(name)
            await check("lobby")

            await phone.tap("Play!")
            async with daemon.page() as table:
                winner = await race(table)
            await phone.tap("TRUE")
            await tablet.until(
                f"document.querySelector('.verdict h2')?.innerText.includes('{winner}')"
            )
            await check("verdict")
            await end_the_game(f"{winner} wins!")
            await check("podium")

            await phone.tap("Change game or players")
            await phone.tap("Time’s Up!")
            await choose(digital=True, removal=0, first="Ana")
            await phone.shows("Write our own cards")
            for label in ("Play!", "I’m ready", "Go!", "Found", "Found"):
                await phone.tap(label)
            await tablet.shows("2 found")
            assert await phone.evaluate("document.querySelector('.secret').innerText")
            await check("turn")
            await end_the_game("Ana and Chloé win!")

            await phone.tap("Change game or players")
            await phone.tap("Past games")
            await phone.shows("Best reaction")
            await check("history")
            await phone.tap("Watch")
            await tablet.shows("Replay")
            await check("replay")
            await phone.tap("Back to the lobby")
            await tablet.shows("Who starts?")
    assert not faults, "\n".join(faults)
