"""Damages a sound sample: its bytes, its lines, and the values in its JSON."""

import re

_VALUE = re.compile(rb'-?\d+|true|false|null|"[^"]*"|\[[^\[\]]*\]')
_ODD_VALUES = (
    *(b"0", b"1", b"2", b"3", b"7", b"-1", b"12", b"1e400", b"9" * 30, b"9007199254740992", b"0.5"),
    *(b"true", b"null", b"[]", b"[[]]", b"[0, 0]", b"{}", b'""', b'"\\ud800"', b'"{0}"', b'"\xff"'),
    b"[" * 3000,
)


def mutate(sample, random):
    for _ in range(random.choice((1, 1, 2, 5))):
        sample = random.choice(_MUTATIONS)(sample or b"~", random)
    return sample


def _change_a_byte(data, random):
    at = random.randrange(len(data))
    return data[:at] + random.randbytes(1) + data[at + 1 :]


def _cut_or_repeat(data, random):
    start, end = sorted(random.randrange(len(data)) for _ in range(2))
    return data[:start] + data[start:end] * random.choice((0, 2)) + data[end:]


def _change_a_value(data, random):
    values = list(_VALUE.finditer(data))
    if not values:
        return data
    value = random.choice(values)
    other = random.choice((random.choice(_ODD_VALUES), random.choice(values)[0]))
    return data[: value.start()] + other + data[value.end() :]


def _replace_a_line(data, random):
    """With another, at the same time, so that a recording stays well formed."""
    lines = data.split(b"\n")
    at = random.randrange(len(lines))
    time = re.search(rb'"t_us": \d+', lines[at])
    other = random.choice([*lines, b""])
    lines[at] = re.sub(rb'"t_us": \d+', time[0], other) if time else other
    return b"\n".join(lines)


_MUTATIONS = (_change_a_byte, _cut_or_repeat, _change_a_value, _change_a_value, _replace_a_line)
