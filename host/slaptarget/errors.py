"""The errors a user can cause and cure. The command line prints them without a traceback."""

from pathlib import Path

from slaptarget.messages import Phrase


class UserError(Exception):
    """Bad input or usage. The message, one or two lines, names the cause.

    Give it a `Phrase`, and `Words.of` can word the error in any language.
    """

    exit_status = 2


class CheckFailed(UserError):
    """The command ran, and what it checks is wrong."""

    exit_status = 1


class BadInput(UserError):
    """A file that cannot be used, with the line at fault when there is one."""

    def __init__(self, source: object, cause: str, line: int | None = None) -> None:
        key = "error.in_file" if line is None else "error.at_line"
        message = Phrase(key, source=source, cause=cause, line=line)
        super().__init__(message if isinstance(cause, Phrase) else str(message))  # no mixed tongues
        self.cause = cause
        self.line = line


def read_at_most(path: Path, most_bytes: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        limit = f"{most_bytes // 10**6} MB" if most_bytes >= 10**6 else f"{most_bytes // 1000} kB"
        raise BadInput(path, f"larger than the limit of {limit}")
    return data


class Rejected(UserError):
    """A command that cannot be obeyed. Pages translate `code`, and fall back on the text."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code
