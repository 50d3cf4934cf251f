"""Truth files: the contacts that a trace really holds, as CSV `reading,pad,t_us,area_cm2`."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from slap_protocol.codes import MAX_PADS
from slaptarget.bench.traces.number_csv import open_table
from slaptarget.capture.trace import write_lines
from slaptarget.errors import BadInput

MAX_CONTACTS = 100_000
MAX_CONTACTS_A_READING = 64  # every pair of them is scored
_READING_US = 100_000  # with no `reading` column, a reading lasts this long from its first hand


@dataclass(frozen=True, slots=True)
class Contact:
    reading: int
    pad: int
    t_us: int
    area_cm2: int | None = None


def read_truth(path: Path) -> list[Contact]:
    """In time order. Only `pad` and `t_us` are required. Raises BadInput."""
    contacts: list[Contact] = []
    with open_table(path) as table:
        optional = [name for name in ("reading", "area_cm2") if name in table.columns]
        names = ["pad", "t_us", *optional]
        for row in table.rows(names, last_is_optional="area_cm2" in names):
            contact = Contact(**{"reading": 0, **dict(zip(names, row, strict=False))})
            if not 0 <= contact.pad < MAX_PADS:
                raise table.error(f"pad is outside 0 to {MAX_PADS - 1}")
            if len(contacts) == MAX_CONTACTS:
                raise table.error(f"more than {MAX_CONTACTS} contacts")
            contacts.append(contact)
    contacts.sort(key=lambda contact: contact.t_us)
    if "reading" not in optional:
        contacts = _group_into_readings(contacts)
    for reading, size in Counter(contact.reading for contact in contacts).most_common(1):
        if size > MAX_CONTACTS_A_READING:
            raise BadInput(path, f"reading {reading} has over {MAX_CONTACTS_A_READING} contacts")
    return contacts


def write_truth(path: Path, contacts: list[Contact]) -> None:
    names = ["reading", "pad", "t_us"]
    if all(contact.area_cm2 is not None for contact in contacts):
        names.append("area_cm2")
    rows = [names, *([str(getattr(contact, name)) for name in names] for contact in contacts)]
    write_lines(path, (f"{','.join(row)}\n".encode() for row in rows))


def _group_into_readings(contacts: list[Contact]) -> list[Contact]:
    grouped: list[Contact] = []
    reading = -1
    start_us = None
    for contact in contacts:
        if start_us is None or contact.t_us - start_us > _READING_US:
            reading, start_us = reading + 1, contact.t_us
        grouped.append(replace(contact, reading=reading))
    return grouped
