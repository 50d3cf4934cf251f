"""A simulated board on a pty: the real MicroPython, booting the files in a folder.

    with FakeBoard(tmp_path, start_us=2**30 - 1_000_000) as board:  # wraps a second after boot
        ...  # open board.port with pyserial or mpremote, and wait for the hello
        contacts = board.slap({3: 0, 6: 2000})  # pad 6 lands 2 ms after pad 3

The firmware is unmodified and its viper runs as viper, except for the functions that read
registers. The clock is simulated: it moves with the firmware's work, never faster than the wall
clock. Ctrl-C leaves the firmware for a REPL with Ctrl-A, Ctrl-B and Ctrl-D, as on a board.
"""

import json
import os
import shutil
import socket
import subprocess
import tty

from slap_firmware import pins
from tests.support.tools import ROOT, program

_SCRIPTS = ROOT / "tests" / "micropython"
_APPROACH_US = 150_000
_FLIGHT_US = 175_000


def install_firmware(folder):
    """What `slaptarget flash` leaves on a board, without the wait."""
    for package in (ROOT / "firmware" / "slap_firmware", ROOT / "protocol" / "slap_protocol"):
        shutil.copytree(
            package,
            folder / package.name,
            ignore=shutil.ignore_patterns("__pycache__", "*.pyi", "py.typed"),
        )
    shutil.copy(ROOT / "firmware" / "main.py", folder)


class FakeBoard:
    def __init__(
        self,
        parent,
        *,
        chip="ESP32-S3",
        firmware=True,
        gpios=None,
        start_us=0,
        hands=(),
        version=None,
        wiring=None,
        has_centre=False,
        winter=False,
        read_ns=440,
    ):
        """The board's files are in `self.folder`, which can be filled before entering.

        gpios: where each pad is wired, if not as in the chip's kit.
        start_us: what `ticks_us` reads at power-up.
        hands: (pad, contact_us, hold_us), counted from power-up.
        version: the MicroPython version that the board claims.
        wiring: "charge" for an S3 whose resistors go to 3V3.
        winter: hands carry static, and the hum of a two-pin charger.
        read_ns: a pass of the sampling loop. A real chip's is about 121, and slow to simulate.
        """
        self.folder = parent / "board"
        self.folder.mkdir()
        if firmware:
            install_firmware(self.folder)
        self._setup = {
            "folder": str(self.folder),
            "chip": chip,
            "gpios": gpios or (pins.ESP32_TOUCH if chip == "ESP32" else pins.S3_BALANCED),
            "start_us": start_us,
            "hands": hands,
            "version": version,
            "wiring": wiring,
            "has_centre": has_centre,
            "winter": winter,
            "read_ns": read_ns,
        }

    def __enter__(self):
        board_end, self._host_end = os.openpty()  # held open, so the board never sees a hang-up
        tty.setraw(self._host_end)
        os.set_blocking(board_end, False)
        self.port = os.ttyname(self._host_end)
        self._control, control = socket.socketpair()
        self._control.settimeout(60)
        self._answers = self._control.makefile("rb")
        setup = json.dumps({**self._setup, "control_fd": control.fileno()})
        self._process = subprocess.Popen(
            [program("micropython"), _SCRIPTS / "simulated_board.py"],
            env={**os.environ, "BOARD_SETUP": setup},  # an argument may be only 255 bytes long
            stdin=board_end,
            stdout=board_end,
            pass_fds=[control.fileno()],
        )
        os.close(board_end)
        control.close()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._answers.close()
        self._control.close()
        os.close(self._host_end)

    def slap(self, delays_us, hold_us=80_000):
        """Lands a hand on each pad, after its delay. Returns each pad's contact in `ticks_us`."""
        hands = [(pad, _APPROACH_US + delay_us, hold_us) for pad, delay_us in delays_us.items()]
        now_us = self._setup["start_us"] + self._ask(hands=hands)["now_us"]
        return {pad: (now_us + after_us) % 2**30 for pad, after_us, _ in hands}

    def pile(self, delays_us, rest_us):
        """Rests both hands of each pad's seat. Each pad's then leaves, and lands on the centre."""
        hands, arrivals = [], []
        for pad, delay_us in delays_us.items():
            left_us = rest_us + delay_us
            hands += [(pad, _APPROACH_US, left_us), (pad ^ 1, _APPROACH_US, left_us + 600_000)]
            arrivals.append((pad ^ 1, _APPROACH_US + left_us + _FLIGHT_US, 300_000))
        self._ask(hands=hands, arrivals=arrivals)

    def uptime_us(self):
        """Simulated time since the first power-up, which the clock does not forget at a reset."""
        return self._ask()["now_us"]

    def stalls(self):
        """How many writes have overfilled the transmit FIFO, tracebacks and the REPL included."""
        return self._ask()["stalls"]

    def reset(self):
        """Presses the reset button."""
        self._ask(reset=True)

    def _ask(self, **order):
        self._control.sendall(json.dumps(order).encode() + b"\n")
        return json.loads(self._answers.readline())
