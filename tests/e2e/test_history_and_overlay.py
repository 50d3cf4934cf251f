"""The lobby's past games, a replay's controls, and the scoreboard for a video."""

import io
import json

from PIL import Image
from playwright.sync_api import expect

from tests.e2e.pages_support import LAPTOP, PHONE

NAMES = ["Ana", "<b>Ben</b>", "Chloé", *"DEFGH"]
LINES = [
    {"type": "start", "format": 1, "game": "declic", "players": NAMES, "first": 0},
    {"type": "read", "t_us": 0},
    {"type": "open", "t_us": 0},
    {"type": "hit", "t_us": 300_000, "seat": 1, "hand": "right", "uncertainty_us": 100},
    {"type": "hit", "t_us": 312_000, "seat": 2, "hand": "right", "uncertainty_us": 100},
    {"type": "truth", "t_us": 400_000, "answer": True},
]


def test_a_past_game_is_watched_resumed_and_deleted_under_the_overlay(screens, playing, tmp_path):
    journal = tmp_path / "data/games/2026-01-03_203015_1_declic.jsonl"
    journal.parent.mkdir(parents=True)
    journal.write_text("".join(json.dumps(line) + "\n" for line in LINES))
    with playing() as url:
        phone, overlay = screens(PHONE).visit(f"{url}/controller"), screens(LAPTOP)
        overlay.page.goto(f"{url}/overlay")
        phone.tap("Past games")
        phone.shows(".history .scores", "<b>Ben</b>0300 ms0")
        expect(phone.page.locator(".history .scores tbody tr")).to_have_count(len(NAMES))
        phone.shows(".past-game", "Unfinished")
        phone.tap("Watch")
        phone.shows(".replay-controls", "The replay has ended.")
        overlay.shows(".last-verdict", "True! <b>Ben</b> by 12 ms.")
        scores = [f"{name}{int(seat == 1)}" for seat, name in enumerate(NAMES)]
        expect(overlay.page.locator(".score-strip li")).to_have_text(scores)
        picture = Image.open(io.BytesIO(overlay.page.screenshot(omit_background=True)))
        assert picture.getbbox()[1] > 0.7 * picture.height  # all above it is transparent

        phone.tap("Back to the lobby")
        expect(overlay.page.locator(".strip")).to_have_count(0)
        phone.tap("Past games")
        phone.tap("Resume")
        overlay.shows(".last-verdict", "by 12 ms.")
        phone.until(lambda: phone.game)
        phone.decide("Undo")
        expect(overlay.page.locator(".last-verdict")).to_have_count(0)
        phone.command(type="event", step=phone.view["step"], event={"type": "end"})
        phone.shows("main h2", "Nobody has scored")
        phone.tap("Change game or players")

        phone.tap("Past games")
        phone.tap("Delete")
        phone.tap("Keep it")
        phone.tap("Delete")
        phone.shows("dialog", "Delete this game for good?")
        assert journal.exists()
        phone.tap("Delete")
        phone.shows(".history", "No game has been played yet.")
        assert not journal.exists()
