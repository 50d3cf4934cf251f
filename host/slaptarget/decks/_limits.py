"""How large a deck may be. docs/decks.md states the same figures."""

MAX_BYTES = 20 * 1024 * 1024  # of the file, and of a workbook once unpacked
