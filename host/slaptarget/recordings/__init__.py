"""A game on disk: its journal, the format of that, its replay, and the pad log beside it."""
