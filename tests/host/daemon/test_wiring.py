"""What the daemon passes between the screens, the table and the target."""

import asyncio

from slap_protocol import requests
from slaptarget.daemon.target_link import Lights
from slaptarget.virtual.orders import Plug
from tests.support.daemon import PATIENCE_S, serving

RED, BLUE = ((255, 0, 0),), ((0, 0, 255),)


def test_lights_are_sent_five_times_a_second_at_most_and_once_at_least():
    sent = []
    lights = Lights(lambda frame: sent.append((ms, frame)))
    for ms in range(0, 5000, 50):
        lights.wanted = RED if ms < 100 else BLUE if ms < 2500 else ()
        lights.tick(ms * 1_000_000)
    red, blue = (requests.set_lights(list(colours)) for colours in (RED, BLUE))
    assert sent == [(0, red), (200, blue), (1200, blue), (2200, blue)]


def is_lit(lights, seats):
    middles = [lights[len(lights) * (2 * seat + 1) // 16] for seat in range(8) if lights]
    return [seat for seat, light in enumerate(middles) if any(light)] == seats


async def test_the_virtual_target_shows_the_seats_taken_even_after_a_replug(tmp_path):
    async def until_lit(seats):
        async with asyncio.timeout(PATIENCE_S):
            while not is_lit(link.virtual.lights, seats):
                await asyncio.sleep(0.02)

    async with serving(tmp_path) as daemon, daemon.page() as page:
        link = daemon.daemon.link
        await page.send("virtual")
        await page.connected()
        assert page.view["target"]["centre"]
        await page.send("add_player", name="Ana")
        await page.send("pads", pads=[4], down=True)
        await until_lit([2])
        link.order(Plug(False))
        await page.until(lambda: page.view["target"]["state"] == "lost")
        await page.send("add_player", name="Ben")
        await page.send("edit_player", name="Ben", seat=0)
        link.order(Plug(True))
        await until_lit([0, 2])


async def test_the_table_hears_of_an_open_sheet_and_an_opened_secret(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as tv:
        await tv.start("ABCD", game="times_up", digital=True, removal=0)
        referee = daemon.daemon.session.referee
        async with daemon.page() as laptop:
            await laptop.send("deciding", open=True)
            await laptop.decide("pause")
            assert (referee.has_controller, referee.is_deciding) == (True, True)
        await tv.until(lambda: tv.view["paused"])
        await tv.decide("resume")
        assert (referee.has_controller, referee.is_deciding) == (False, False)
        async with daemon.page("controller") as phone:
            await phone.send("ready", key="an old one")
            await phone.decide("pause")
            assert not phone.view["secret"]["opened"]
            await phone.send("ready", key=phone.view["secret"]["key"])
            await tv.until(lambda: tv.view["secret"]["opened"])


async def test_a_decision_that_the_rules_refuse_is_answered_in_the_tables_language(tmp_path):
    async with serving(tmp_path) as daemon, daemon.page() as page:
        await page.start("ABCD", game="times_up", language="fr")
        await page.send("event", step=page.view["step"], event={"type": "found"})
        await page.until(lambda: page.you["error"])
        assert page.you["error"]["code"] == "refused"
        reply = await daemon.ask("POST", "/api/deck", data=b"cat\ndog\n")
        assert reply.body["error"] == "cela se fait à l’accueil, entre deux parties"
