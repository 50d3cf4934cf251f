"""The bench's progress bar: on standard error, and only in a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress_bar(total: float, task: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes how much is done."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        number = bar.add_task(task, total=total)
        yield lambda done: bar.update(number, completed=done)
