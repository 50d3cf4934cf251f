"""Where the set-up's thread and the daemon meet. The daemon never waits for the thread.

The daemon calls the methods down to `close`, and the thread the rest: those of a `Builder`.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from msgspec import convert, to_builtins
from msgspec.structs import replace

from slap_protocol.reports import Report
from slaptarget.kit.builder import ENTER, SKIP, Builder, BuilderView, Step
from slaptarget.kit.probe import Probe
from slaptarget.messages import Phrase, words
from slaptarget.table.session import Session

_POLL_S = 0.02
_MOST_REPORTS = 4096  # several captures' worth, and nobody reads them while a question is open
_KEYS: dict[str | None, str] = {"done": ENTER, "skip_check": SKIP}


class Closed(Exception):
    """The page has left the set-up."""


class Unplugged(Exception):
    pass


class Page(Builder):
    def __init__(self, session: Session, step: Step, send: Callable[[bytes], None]) -> None:
        self.board, self.step, self.send = session.board, step, send
        self._reports: deque[Report] = deque(maxlen=_MOST_REPORTS)
        self._session = session
        self._view = BuilderView(step, Phrase("setup.one_moment"))
        self._answers: deque[tuple[str, int | None]] = deque(maxlen=16)
        self._closed = threading.Event()

    def on_report(self, report: Report) -> None:
        self._reports.append(report)

    def tick(self, host_ns: int) -> None:
        pass

    def view(self) -> BuilderView:
        said = words(self._session.lobby.language)
        return convert(to_builtins(self._view, enc_hook=said.of), BuilderView)

    def answer(self, action: str, turn: int | None) -> None:
        """Without a `turn`, it is for whatever is on show when it is read."""
        self._answers.append((action, turn))

    def close(self) -> None:
        """A write that has begun is finished, and any further question gets a no."""
        self._closed.set()

    def show(self, prompt: str, *actions: str, **fields: Any) -> None:
        self._put(BuilderView(self.step, prompt, actions, **fields))

    def offer(self, view: BuilderView) -> str | None:
        self._put(view)
        return self.choice()

    def _put(self, view: BuilderView) -> None:
        before = self._view
        is_new = (view.prompt, view.actions) != (before.prompt, before.actions)
        self._view = replace(view, turn=before.turn + is_new)

    def choice(self) -> str | None:
        """The answer to what is on show, once. It does not wait for one."""
        while self._answers:
            action, turn = self._answers.popleft()
            if turn is None or (turn == self._view.turn and action in self._view.actions):
                return action
        return None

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
            self.show("", notes=(news,))
        else:
            self.show(news, "skip_check", notes=self._view.notes)

    def instruct(self, task: str) -> None:
        self.show(task, "done", "skip_check", notes=self._view.notes)

    def agrees(self, question: str) -> bool:
        with suppress(Closed):
            return self.ask(question, "yes", "no") == "yes"
        return False

    @contextmanager
    def progress(self, task: str, total: float) -> Iterator[Callable[[float], None]]:
        self.show(task, percent=0)
        yield lambda done: self.show(task, percent=round(100 * done / total))
        self.show(task, percent=100)

    def key(self) -> str | None:
        return _KEYS.get(self.choice())

    def probe(self) -> Probe:
        """On the daemon's own link, which `send` and `read` stand for."""
        self._reports.clear()
        if (hello := self.board.hello) is None:
            raise Unplugged
        self.port, self.hello = self.board.port or "", hello
        return Probe(self)

    def read(self) -> list[Report]:
        self.pause()
        if self.board.hello is None:
            raise Unplugged
        return [self._reports.popleft() for _ in range(len(self._reports))]
