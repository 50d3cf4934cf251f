"""Reads a file's rows as they are, with none of a `Source`'s checks."""

from slaptarget.bench.traces.number_csv import open_table
from slaptarget.bench.traces.scene_file import scene_parts
from slaptarget.bench.traces.trace import trace_scans


def read_trace(path):
    with open_table(path) as table:
        yield from trace_scans(table)


def read_scene(path):
    with open_table(path) as table:
        yield from scene_parts(table)
