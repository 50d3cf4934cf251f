"""A game on disk: its journal, the format of that, its replay, and the pad log beside it."""

__all__ = ["journal", "lines", "pad_log", "replay"]
