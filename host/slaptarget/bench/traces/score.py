"""Compares hits with the true contacts."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, median_low

import numpy as np

from slaptarget.bench.traces.detect import Hit
from slaptarget.bench.traces.truth import Contact

MATCH_US = 40_000
"""A hit matches a contact on the same pad this close to it."""
_CLEAR_GAP_US = 2000
_SMALL_HAND_CM2 = 50
_LARGE_HAND_CM2 = 85
_FEWEST_FOR_A_SHIFT = 5


@dataclass(frozen=True, slots=True)
class Match:
    contact: Contact
    hit: Hit

    @property
    def error_us(self) -> int:
        return self.hit.t_us - self.contact.t_us


@dataclass(frozen=True, slots=True)
class Pair:
    """Two matched hands of one reading, in their true order."""

    first: Match
    second: Match

    @property
    def true_gap_us(self) -> int:
        return self.second.contact.t_us - self.first.contact.t_us

    @property
    def gap_us(self) -> int:
        return self.second.hit.t_us - self.first.hit.t_us

    @property
    def called(self) -> bool:
        """Not a tie."""
        return abs(self.gap_us) > self.first.hit.uncertainty_us + self.second.hit.uncertainty_us

    @property
    def wrong(self) -> bool:
        return self.called and self.gap_us < 0 < self.true_gap_us


@dataclass(frozen=True, slots=True)
class Figures:
    """Shares are from 0 to 1. A figure is None when there was nothing to measure it on."""

    contacts: int
    missed: int
    extra: int
    pairs: int
    wrong_call_share: float | None
    called_at_2ms_share: float | None
    gap_error_p95_us: int | None
    small_hand_lag_us: int | None
    error_p95_us: int | None
    within_uncertainty_share: float | None
    latency_p99_us: int | None
    covered_share: float | None = None
    """The contacts that lie within their hit's uncertainty. In a pile, of the timed ones."""
    timed_share: float | None = None
    """In a pile only, like the next: the hands whose arrival was read."""
    first_timed_share: float | None = None


@dataclass(frozen=True, slots=True)
class Limits:
    missed: int = 0
    extra_share: float = 0.005
    """Of the contacts."""
    wrong_call_share: float = 0.01
    excess_error_us: int = 2000
    """How far any one hit may be from its contact, beyond its own uncertainty."""
    timed_share: float = 0.4
    """The least, in a pile, where `missed` counts first hands only."""


@dataclass(frozen=True, slots=True)
class Score:
    matches: list[Match]
    missed: list[Contact]
    extra: list[Hit]
    is_pile: bool = False
    """There a hand with no hit is untimed, which the game allows for."""

    @property
    def pairs(self) -> Iterator[Pair]:
        """Made as they are asked for: a truth file within its limits can hold three million."""
        readings = defaultdict(list)
        for match in self.matches:
            readings[match.contact.reading].append(match)
        return (Pair(*two) for reading in readings.values() for two in combinations(reading, 2))

    @property
    def pair_count(self) -> int:
        return sum(
            math.comb(n, 2) for n in Counter(m.contact.reading for m in self.matches).values()
        )

    @property
    def first_hands(self) -> list[Contact]:
        """Of each reading."""
        contacts = [*self.missed, *(match.contact for match in self.matches)]
        latest_first = sorted(contacts, key=lambda contact: -contact.t_us)
        return list({contact.reading: contact for contact in latest_first}.values())

    @property
    def wrongly_missed(self) -> list[Contact]:
        first_hands = set(self.first_hands)
        return [each for each in self.missed if each in first_hands or not self.is_pile]

    @property
    def reordered(self) -> list[Pair]:
        """The pairs called in the wrong order. A tie is not a call."""
        return [pair for pair in self.pairs if pair.wrong]

    def mistimed(self, limits: Limits) -> list[Match]:
        return [
            match
            for match in self.matches
            if abs(match.error_us) > match.hit.uncertainty_us + limits.excess_error_us
        ]

    def shift_us(self, limits: Limits) -> int:
        """The median error, if it is so far beyond the uncertainties that a clock must be off."""
        if len(self.matches) < _FEWEST_FOR_A_SHIFT:
            return 0
        error_us = median_low(match.error_us for match in self.matches)
        uncertainty_us = median_low(match.hit.uncertainty_us for match in self.matches)
        return error_us if abs(error_us) > uncertainty_us + limits.excess_error_us // 4 else 0

    def figures(self) -> Figures:
        matches = self.matches
        clear = (pair for pair in self.pairs if pair.true_gap_us >= _CLEAR_GAP_US)
        covered = [abs(match.error_us) <= match.hit.uncertainty_us for match in matches]
        missed, misses = set(self.missed), [False] * len(self.missed)
        first_timed = (contact not in missed for contact in self.first_hands)
        return Figures(
            contacts=len(matches) + len(self.missed),
            missed=len(self.missed),
            extra=len(self.extra),
            pairs=self.pair_count,
            wrong_call_share=_share(pair.wrong for pair in self.pairs),
            called_at_2ms_share=_share(pair.called and not pair.wrong for pair in clear),
            gap_error_p95_us=_percentile((abs(p.gap_us - p.true_gap_us) for p in self.pairs), 95),
            small_hand_lag_us=_small_hand_lag_us(matches),
            error_p95_us=_percentile([abs(match.error_us) for match in matches], 95),
            within_uncertainty_share=_share(covered),
            latency_p99_us=_percentile([m.hit.reported_us - m.contact.t_us for m in matches], 99),
            covered_share=_share(covered if self.is_pile else covered + misses),
            timed_share=_share([True] * len(matches) + misses) if self.is_pile else None,
            first_timed_share=_share(first_timed) if self.is_pile else None,
        )

    def failures(self, limits: Limits) -> list[str]:
        """A few words for each limit that is passed."""
        contacts = len(self.matches) + len(self.missed)
        untimed = len(self.missed) if self.is_pile else 0
        checks = [
            (len(self.wrongly_missed), limits.missed, "missed"),
            (untimed, contacts - limits.timed_share * contacts, "untimed"),
            (len(self.extra), limits.extra_share * contacts, "extra"),
            (len(self.reordered), limits.wrong_call_share * self.pair_count, "reordered"),
            (len(self.mistimed(limits)), 0, "mistimed"),
        ]
        failures = [f"{n} {what} (limit {int(limit)})" for n, limit, what in checks if n > limit]
        if shift_us := self.shift_us(limits):
            failures.append(
                f"most hits are {abs(shift_us)} µs {'early' if shift_us < 0 else 'late'}"
            )
        return failures


def score(hits: Iterable[Hit], contacts: Iterable[Contact], is_pile: bool = False) -> Score:
    hits = sorted(hits, key=lambda hit: hit.t_us)
    contacts = sorted(contacts, key=lambda contact: contact.t_us)
    hit_of = _match(hits, contacts)
    taken = set(hit_of.values())
    return Score(
        matches=[Match(contacts[contact], hits[hit_of[contact]]) for contact in sorted(hit_of)],
        missed=[contact for index, contact in enumerate(contacts) if index not in hit_of],
        extra=[hit for index, hit in enumerate(hits) if index not in taken],
        is_pile=is_pile,
    )


def _match(hits: list[Hit], contacts: list[Contact]) -> dict[int, int]:
    """From a contact's index to its hit's. The closest are matched first, each only once."""
    times_us = [hit.t_us for hit in hits]
    candidates = sorted(
        (abs(hits[hit].t_us - contact.t_us), index, hit)
        for index, contact in enumerate(contacts)
        for hit in range(
            bisect_left(times_us, contact.t_us - MATCH_US),
            bisect_right(times_us, contact.t_us + MATCH_US),
        )
        if hits[hit].pad == contact.pad
    )
    hit_of: dict[int, int] = {}
    taken = set()
    for _, contact_index, hit in candidates:
        if contact_index not in hit_of and hit not in taken:
            hit_of[contact_index] = hit
            taken.add(hit)
    return hit_of


def _small_hand_lag_us(matches: list[Match]) -> int | None:
    errors = [(m.contact.area_cm2, m.error_us) for m in matches if m.contact.area_cm2 is not None]
    small = [error_us for area_cm2, error_us in errors if area_cm2 < _SMALL_HAND_CM2]
    large = [error_us for area_cm2, error_us in errors if area_cm2 > _LARGE_HAND_CM2]
    return round(fmean(small) - fmean(large)) if small and large else None


def _share(flags: Iterable[bool]) -> float | None:
    packed = bytes(flags)
    return sum(packed) / len(packed) if packed else None


def _percentile(values: Iterable[int], percent: int) -> int | None:
    ordered = np.sort(np.fromiter(values, np.int64))
    return int(ordered[math.ceil(len(ordered) * percent / 100) - 1]) if len(ordered) else None
