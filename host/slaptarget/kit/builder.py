"""The person who is being guided: what they are shown, and how a terminal talks to them."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Literal, Protocol

import click
from msgspec import Struct

from slaptarget.kit.pad_states import PadState
from slaptarget.kit.report import Finding
from slaptarget.kit.target import Hands
from slaptarget.messages import Phrase, Words
from slaptarget.text import printable
from slaptarget.virtual.orders import Order

ENTER, SKIP = "\n", "s"
CLOSED = ""  # every key, once the input has ended


Step = Literal["board", "pads", "calibration", "race", "report"]


class LiveMeter(Struct, frozen=True):
    """In counts. `level` is the highest since the last reading, so that a quick slap shows."""

    pad: int
    state: PadState
    level: int
    threshold: int


class BuilderView(Struct, frozen=True):
    """In the terminal or on the page. Each text is a `Phrase`."""

    step: Step
    prompt: str
    actions: tuple[str, ...] = ()  # the answers on offer
    hint: str = ""
    notes: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    percent: int | None = None
    meters: tuple[LiveMeter, ...] = ()
    full_scale: int = 0  # the level at which to draw a meter full
    asked: int | None = None  # the pad to slap
    learnt: tuple[int, ...] = ()
    turn: int = 0  # an answer names it, so that a double click cannot answer the next question


class Builder(Protocol):
    """At a terminal or at the page. Each text is a `Phrase`."""

    hands: Hands | None = None  # a virtual target's

    def move(self, *orders: Order) -> None:
        """Simulated hands do this, where people follow the words."""
        if self.hands:
            for order in orders:
                self.hands(order)

    def tell(self, news: str) -> None: ...

    def instruct(self, task: str) -> None:
        """Something that the target cannot feel. `key` gives `ENTER` once it is done."""

    def agrees(self, question: str) -> bool: ...

    def progress(self, task: str, total: float) -> AbstractContextManager[Callable[[float], None]]:
        """Gives a function to call with the amount done."""

    def key(self) -> str | None:
        """The next key pressed, in lower case. It does not wait for one."""


class Terminal(ExitStack, Builder):
    """Speaks on standard error. Leaving it restores the keyboard."""

    def __init__(self, said: Words, hands: Hands | None = None, yes: bool = False) -> None:
        """`yes` agrees to everything."""
        super().__init__()
        self.said, self.hands, self.yes = said, hands, yes
        self._keys: deque[str] | None = None

    def tell(self, news: str) -> None:
        click.echo("\n".join(map(printable, self.said.of(news).split("\n"))), err=True)

    def instruct(self, task: str) -> None:
        self.tell(Phrase("verify.then_enter", task=task))

    def agrees(self, question: str) -> bool:
        if self.yes:
            self.tell(Phrase("flash.agreed", question=question))
            return True
        say = self.said.say
        yes, no = say("flash.yes_answers").split(), say("flash.no_answers").split()
        asked, answer = printable(say("flash.question", question=question)), ""
        try:
            while answer not in yes + no:
                typed = click.prompt(asked, no[0], prompt_suffix=" ", show_default=False, err=True)
                answer = typed.strip().lower()
        except click.Abort:  # Ctrl-C, or nobody there
            click.echo(err=True)
        return answer in yes

    def progress(self, task: str, total: float) -> AbstractContextManager[Callable[[float], None]]:
        return progress_bar(total, self.said.of(task), stays=True)

    def key(self) -> str | None:
        if sys.platform == "win32" and sys.stdin.isatty():
            import msvcrt

            return _plain(click.getchar())[:1] or None if msvcrt.kbhit() else None
        if self._keys is None:
            self._keys = deque()
            if sys.platform != "win32" and sys.stdin.isatty():
                import termios
                import tty

                before = termios.tcgetattr(sys.stdin)
                self.callback(termios.tcsetattr, sys.stdin, termios.TCSAFLUSH, before)
                tty.setcbreak(sys.stdin)
            threading.Thread(target=_forward, args=(self._keys,), daemon=True).start()
        if self._keys and self._keys[0] == CLOSED:
            return CLOSED
        return self._keys.popleft() if self._keys else None


@contextmanager
def progress_bar(total: float, task: str, stays: bool = False) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes how much is done. Only a bar that `stays` reaches a log."""
    from rich.console import Console  # here, since the daemon has no use for it
    from rich.progress import Progress

    console = Console(stderr=True)
    is_shown = stays or console.is_terminal
    with Progress(console=console, transient=not stays, disable=not is_shown) as progress:
        bar = progress.add_task(task, total=total)
        yield lambda done: progress.update(bar, completed=done)
        progress.update(bar, completed=total)


def _forward(keys: deque[str]) -> None:
    with suppress(OSError):
        # Not through sys.stdin, whose lock this thread would still hold as Python exits.
        while typed := os.read(sys.stdin.fileno(), 64):
            keys.extend(_plain(typed.decode("latin-1")))
    keys.append(CLOSED)


def _plain(typed: str) -> str:
    """Nothing for an arrow or a function key: F2 and F4 end in Q and S."""
    is_special = typed.startswith(("\x1b", "\x00", "\xe0"))
    return "" if is_special else typed.lower().replace("\r\n", ENTER).replace("\r", ENTER)
