"""Where the set-up's thread and the daemon meet. The daemon never waits for the thread.

The daemon calls the methods down to `close`, and the thread the rest: those of a `Builder`.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from slap_protocol.reports import Hello, Report
from slaptarget.kit.builder import ENTER, SKIP
from slaptarget.kit.calibration.view import CalibrationView
from slaptarget.kit.report import Finding
from slaptarget.messages import Language, Phrase, words
from slaptarget.table.target_status import TargetStatus
from slaptarget.virtual.orders import Order

Step = Literal["board", "pads", "calibration", "race", "report"]

_POLL_S = 0.02
_MOST_REPORTS = 4096  # several captures' worth, and nobody reads them while a question is open
_KEYS: dict[str | None, str] = {"done": ENTER, "skip": SKIP}


class Closed(Exception):
    """The page has left the set-up."""


class Unplugged(Exception):
    pass


class SetupView(Struct, frozen=True):
    step: Step = "board"
    turn: int = 0  # an answer names it, so that a double click cannot answer the next question
    prompt: str = ""
    actions: tuple[str, ...] = ()  # the answers on offer
    notes: tuple[str, ...] = ()
    percent: int | None = None
    findings: tuple[Finding, ...] = ()
    calibration: CalibrationView | None = None
    has_report: bool = False


class Page:
    def __init__(
        self, board: TargetStatus, send: Callable[[bytes], None], language: Callable[[], Language]
    ) -> None:
        self.board, self.send = board, send
        self.step: Step = "board"
        self.bundle: bytes | None = None
        self.reports: deque[Report] = deque(maxlen=_MOST_REPORTS)
        self._language = language
        self._view = SetupView()
        self._answers: dict[int, str] = {}
        self._closed = threading.Event()

    def on_report(self, report: Report) -> None:
        self.reports.append(report)

    def tick(self, host_ns: int) -> None:
        pass

    def view(self) -> SetupView:
        return convert(to_builtins(self._view, enc_hook=words(self._language()).of), SetupView)

    def answer(self, action: str, turn: int) -> None:
        if turn == (view := self._view).turn and action in view.actions:
            self._answers = {turn: action}

    def close(self) -> None:
        """A write that has begun is finished, and any further question gets a no."""
        self._closed.set()

    def show(self, prompt: str, *actions: str, **fields: Any) -> None:
        before = self._view
        turn = before.turn + ((prompt, actions) != (before.prompt, before.actions))
        self._view = SetupView(
            self.step, turn, prompt, actions, **fields, has_report=self.bundle is not None
        )

    def choice(self) -> str | None:
        """The answer to what is on show, once. It does not wait for one."""
        return self._answers.pop(self._view.turn, None)

    def pause(self, seconds: float = _POLL_S) -> None:
        if self._closed.wait(seconds):
            raise Closed

    def ask(self, prompt: str, *actions: str, **fields: Any) -> str:
        self.show(prompt, *actions, **fields)
        while (action := self.choice()) is None:
            self.pause()
        return action

    def tell(self, news: str) -> None:
        if self.step != "report":
            self.show(news)
        elif isinstance(news, Phrase) and news.key == "verify.step":
            self.show("", "skip", notes=(news,))
        else:
            self.show(news, "skip", notes=self._view.notes)

    def instruct(self, task: str) -> None:
        self.show(task, "done", "skip", notes=self._view.notes)

    def move(self, *orders: Order) -> None:
        """A virtual target needs no setting up."""

    def agrees(self, question: str) -> bool:
        with suppress(Closed):
            return self.ask(question, "yes", "no") == "yes"
        return False

    @contextmanager
    def progress(self, task: str, total: float) -> Iterator[Callable[[float], None]]:
        def done(amount: float) -> None:
            self._view = replace(self._view, percent=round(100 * amount / total))

        self.show(task, percent=0)
        yield done
        done(total)

    def key(self) -> str | None:
        return _KEYS.get(self.choice())


class SharedLink:
    """The daemon's own link, for a probe in the set-up's thread."""

    def __init__(self, page: Page, hello: Hello) -> None:
        self.port, self.hello, self.send = page.board.port or "", hello, page.send
        self._page = page
        page.reports.clear()

    def read(self) -> list[Report]:
        self._page.pause()
        if self._page.board.hello is None:
            raise Unplugged
        return [self._page.reports.popleft() for _ in range(len(self._page.reports))]
