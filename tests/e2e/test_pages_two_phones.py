"""One phone a team plays Time's Up! through a stall, a reconnection and a restart."""

import json
import socket
import threading
from contextlib import closing, suppress

import pytest
from playwright.sync_api import expect

from tests.e2e.pages_support import DOUBLE_TAP_MS, PHONE, without_usb
from tests.support.daemon import play


class WiFi:
    """One phone's way to the daemon. While `flowing` is clear, bytes wait in both directions."""

    def __init__(self):
        self.flowing = threading.Event()
        self.flowing.set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def lead_to(self, daemon):
        self._port = int(daemon.url.rpartition(":")[2])

    def close(self):
        self.flowing.set()
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                accepted = self._listener.accept()
                threading.Thread(target=self._join, args=accepted, daemon=True).start()

    def _join(self, phone, _address):
        with phone, suppress(OSError), socket.create_connection(("127.0.0.1", self._port)) as host:
            back = threading.Thread(target=self._carry, args=(host, phone), daemon=True)
            back.start()
            self._carry(phone, host)
            back.join()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self.flowing.wait()
                sink.sendall(data)
        self.flowing.wait()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


def word_on(phone):
    return phone.page.locator(".secret .fit").inner_text()


def words_sent_to(phone):
    return {(message["you"]["secret"] or {}).get("word") for message in phone.received} - {None}


def strike_out_words_through_a_reload(ours, theirs):
    ours.tap("I’m ready")
    theirs.shows(".notice", "Ana is choosing")
    for at in (1, 4):
        ours.tap(ours.page.locator(".word").nth(at))
    struck = ours.page.locator(".word[aria-pressed=true]")
    expect(struck).to_have_count(2)
    before = struck.all_inner_texts()
    ours.page.reload()
    expect(struck).to_have_text(before)
    ours.decide("Remove 2/2")
    ours.decide("Skip this and play")


def tap_twice_in_a_stall(ours, wifi):
    wifi.flowing.clear()
    for _ in range(2):
        ours.tap("Found")
        ours.page.wait_for_timeout(DOUBLE_TAP_MS)
    wifi.flowing.set()
    ours.until(lambda: ours.received[-1]["you"]["error"] and ours.game["found"])
    assert ours.game["found"] == 1


def lose_the_link(ours, theirs, wifi):
    word = word_on(ours)
    wifi.flowing.clear()
    theirs.until(lambda: theirs.view["paused"] == "phone")
    remaining_ms = theirs.game["remaining_ms"]
    theirs.page.reload()
    theirs.shows(".notice", "Pass the phone to Ana")
    assert theirs.game["remaining_ms"] == remaining_ms
    wifi.flowing.set()
    theirs.shows(".notice", "Ana is speaking")
    ours.shows(".secret", word)
    assert theirs.view["paused"] is None


def test_two_phones_play_through_a_stall_a_reconnection_and_a_restart(screens, tmp_path):
    players = [{"name": name, "team": at % 2} for at, name in enumerate(["Ana", "Ben", "Cy", "Di"])]
    lobby = {"game": "times_up", "digital": True, "players": players, "first": "Ana"}
    (tmp_path / "lobby.json").write_text(json.dumps(lobby))
    ours, theirs = screens(PHONE), screens(PHONE)
    with closing(WiFi()) as our_wifi, closing(WiFi()) as their_wifi:
        with play(tmp_path, launcher=without_usb()) as daemon:
            for phone, wifi in (ours, our_wifi), (theirs, their_wifi):
                wifi.lead_to(daemon)
                phone.visit(f"{wifi.url}/controller")
            ours.command(type="start", step=ours.view["step"])
            strike_out_words_through_a_reload(ours, theirs)
            ours.tap("I’m ready")
            ours.decide("Go!")
            theirs.shows(".notice", "Ana is speaking")
            expect(theirs.button("I’m ready")).to_have_count(0)
            tap_twice_in_a_stall(ours, our_wifi)
            lose_the_link(ours, theirs, our_wifi)
            ours.decide("Found")
            word = ours.received[-1]["you"]["secret"]["word"]
            daemon.process.kill()

        with play(tmp_path, "--resume", launcher=without_usb()) as daemon:
            for wifi in our_wifi, their_wifi:
                wifi.lead_to(daemon)
            ours.until(lambda: ours.view["paused"] and ours.view["secret"]["held"])
            ours.decide("Play on")
            ours.shows(".secret", word)
            # Until it is back, it shows the same words from before the restart.
            theirs.until(lambda: all(theirs.view[key] == ours.view[key] for key in ("run", "step")))
            theirs.shows(".notice", "Ana is speaking")
            assert (ours.game["found"], words_sent_to(theirs)) == (2, set())
            assert len(words_sent_to(ours)) == 3

            theirs.tap("Take over")
            theirs.shows("dialog", "Are you Ana?")
            theirs.tap("Take over")
            theirs.shows(".secret", word)
            ours.shows(".notice", "Ana is speaking")
            theirs.decide("Found")
            theirs.tap("More")
            theirs.decide("Finish it later")
            assert theirs.view["lobby"]["saved_game"]["points"] == [3, 0, 3, 0]
            for phone in ours, theirs:
                phone.page.goto("about:blank")
                phone.errors = [error for error in phone.errors if "net::ERR_" not in error]


def put_out_of_sight(phone, is_hidden):
    """A headless browser never hides a tab."""
    script = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    phone.page.evaluate(script, is_hidden)


@pytest.mark.parametrize("is_own", [False, True])
def test_a_phone_that_is_locked_stops_the_clock_and_keeps_the_word_from_nobody(
    screens, tmp_path, is_own
):
    players = [{"name": name, "team": at % 2} for at, name in enumerate(["Ana", "Ben", "Cy", "Di"])]
    lobby = {"game": "times_up", "digital": True, "players": players, "first": "Ana", "removal": 0}
    (tmp_path / "lobby.json").write_text(json.dumps(lobby))
    with play(tmp_path, launcher=without_usb()) as daemon:
        ours, other = (screens(PHONE).visit(f"{daemon.url}/controller") for _ in range(2))
        ours.command(type="start", step=ours.view["step"])
        ours.command(type="claim", name="Ana") if is_own else ours.tap("I’m ready")
        ours.decide("Go!")
        word = word_on(ours)
        put_out_of_sight(ours, True)
        other.until(lambda: other.view["paused"] == "phone")
        put_out_of_sight(ours, False)
        other.until(lambda: other.view["paused"] is None)
        ours.shows(".secret", word)

        # As when the code is scanned again, which opens another tab.
        put_out_of_sight(ours, True)
        other.until(lambda: other.view["paused"] == "phone")
        other.command(type="claim", name="Ana")
        other.shows(".secret", word)
        for phone in ours, other:
            phone.page.goto("about:blank")
