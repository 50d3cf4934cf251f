"""The two ways of saying no."""

from slaptarget.errors import UserError


class Refused(Exception):
    """The event makes no sense in this state, which it leaves as it was."""


class Rejected(UserError):
    """A command that cannot be obeyed. Pages translate `code`, and fall back on the text."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code
