"""The errors a user can cause and cure. The command line prints them without a traceback."""


class UserError(Exception):
    """Bad input or usage. The message, one or two lines, names the cause."""

    exit_status = 2


class CheckFailed(UserError):
    """The command ran, and what it checks is wrong."""

    exit_status = 1


class BadInput(UserError):
    """A file that cannot be used, with the line at fault when there is one."""

    def __init__(self, source: object, cause: str, line: int | None = None) -> None:
        super().__init__(
            f"{source}: {cause}" if line is None else f"{source}, line {line}: {cause}"
        )
        self.cause = cause
        self.line = line
