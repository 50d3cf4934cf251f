"""The kit's tools at a virtual target that runs in this process, as fast as it can."""

import queue
from itertools import chain

from slap_firmware.loop import Loop
from slap_protocol import requests
from slap_protocol.receiver import Receiver
from slap_protocol.reports import Hello
from slaptarget.kit.builder import ENTER
from slaptarget.kit.probe import Probe
from slaptarget.kit.verify.faults import SOUND
from slaptarget.kit.verify.procedure import Verification
from slaptarget.kit.verify.sitting import Sitting
from slaptarget.virtual.board import VirtualBoard
from slaptarget.virtual.orders import Damage, RunUntil
from slaptarget.virtual.world import World


class InProcessTarget:
    """The host's link and the board's port at once."""

    port = "in-process"
    has_written = False

    def __init__(self, build, settings_path="no such file"):
        build.stepped, build.settings_path = True, settings_path
        self._receiver, self._reports, self._to_board = Receiver(), [], bytearray()
        world = World(build, self, queue.SimpleQueue())
        self.order, self.disc = world._obey, world.disc
        self.order(RunUntil(2**60))
        self._board = VirtualBoard(build, world, self)
        self.restart()
        self.greet()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def damage(self, fault, *pads):
        """As if it had been built so."""
        for pad in pads:
            self.order(Damage(pad, fault))
        self.restart()
        self.greet()
        return self

    def greet(self):
        self.send(requests.probe())
        heard = chain.from_iterable(iter(self.read, None))
        self.hello = next(report for report in heard if isinstance(report, Hello))

    def restart(self):
        self._loop = Loop(self._board)

    def send(self, frames):
        self._to_board += frames

    def read(self):
        while not self._reports:
            self.step()
        self.send(self._receiver.reply())
        reports, self._reports = self._reports, []
        return reports

    def step(self):
        if not self._loop.step():
            self.restart()

    def room(self):
        return 128

    def write(self, buffer, length):
        self._reports += self._receiver.feed(bytes(buffer[:length]))

    def read_into(self, buffer):
        count = min(len(buffer), len(self._to_board))
        buffer[:count] = self._to_board[:count]
        del self._to_board[:count]
        return count


class ScriptedBuilder:
    """Set `key`, or `on_told`, to play a builder who does otherwise than the simulated hands."""

    def __init__(self, target=None):
        self.target = target
        self.told = []
        self.key = lambda: ENTER
        self.on_told = lambda line: None

    def tell(self, line):
        self.told.append(line)
        self.on_told(line)

    instruct = tell

    def move(self, *orders):
        for order in orders:
            self.target.order(order)


class Verifier(ScriptedBuilder):
    def __init__(self, stage=SOUND, seats=(0,), keeps_captures=False, seed=0):
        build = stage.build()
        build.seed = seed
        super().__init__(InProcessTarget(build))
        self.sitting = Sitting(Probe(self.target), self, seats, keeps_captures)
        self.sitting.stage, self.sitting.patience_us = stage, 800_000
        self.verification = Verification(self.sitting)

    def run(self, *steps):
        """The results by check. Of a pile's hands, the last."""
        self.verification.run(steps)
        return {result.check: result for result in self.verification.results().results}
