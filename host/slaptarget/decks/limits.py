"""How large a deck may be. docs/decks.md states the same figures."""

MAX_BYTES = 20_000_000  # of the file, and of a workbook once unpacked
MAX_ITEMS = 100_000
MAX_SENTENCE_CHARACTERS = 500
MAX_WORD_CHARACTERS = 100
MAX_TITLE_ROWS = 20
MAX_FILES = 20  # of one game; together they hold no more than one file may
MAX_WRITTEN = 2000  # typed in the lobby, for one game
# These stop a file that cannot be a deck before much time or memory goes into it.
MAX_LINES = 1_100_000  # a spreadsheet can save a million empty rows
MAX_LINE_CHARACTERS = 50_000
MAX_ROWS = MAX_ITEMS + 10_000  # with titles, headers and comments
MAX_CELLS = 2_000_000
MAX_FILLED_CELLS = 810_000  # a quiz sheet of eight columns, at its longest
MAX_JSON_VALUES = 1_100_000  # a question of Open Trivia DB has ten

SAMPLE_CHARACTERS = 100_000  # enough to tell a text's format
SAMPLE_ROWS = 200  # and a table's layout
