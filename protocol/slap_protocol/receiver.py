"""The host's end of the link: bytes in, reports out, and a reply to send back.

A frame counts only if its checksums, length, boot id and ranges are all right. Frames of a boot
whose hello has not been seen are ignored, and answered with a probe.
"""

from struct import calcsize, unpack_from

from slap_protocol import VERSION, codes, messages, requests, ticks
from slap_protocol.ordering import Ordering
from slap_protocol.reports import (
    Fault,
    Heartbeat,
    Hello,
    Hit,
    Meter,
    Release,
    Report,
    Scan,
    Stored,
    WrongVersion,
)
from slap_protocol.splitter import FrameSplitter

_HELLO_SIZE = calcsize(messages.HELLO_LAYOUT)
_FAULT_SIZE = calcsize(messages.FAULT_LAYOUT)
_LAYOUTS = {
    messages.HIT: messages.EVENT_LAYOUT,
    messages.RELEASE: messages.EVENT_LAYOUT,
    messages.HEARTBEAT: messages.HEARTBEAT_LAYOUT,
    messages.METER: messages.METER_LAYOUT,
    messages.STORED: messages.STORED_LAYOUT,
}


def _text(data: bytes) -> str:
    return "".join([chr(byte) if byte < 0x80 else "?" for byte in data])


class Receiver:
    def __init__(self) -> None:
        self.hello: Hello | None = None
        self.frames = 0  # from a board and with a sound checksum, repeats included
        self._splitter = FrameSplitter()
        self._ordering = Ordering(0)
        self._layouts = dict(_LAYOUTS)
        self._fault_pieces: dict[int, bytes] = {}
        self._owes_probe = False
        self._owes_acknowledgement = False

    def feed(self, data: bytes) -> list[Report]:
        reports: list[Report] = []
        for payload in self._splitter.feed(data):
            if payload[0] >= messages.PROBE:
                continue  # our own frame, echoed by a REPL
            self.frames += 1
            if payload[0] == messages.HELLO:
                reports += self._on_hello(payload)
            elif payload[0] == messages.FAULT:
                reports += self._on_fault(payload)
            else:
                reports += self._on_message(payload)
        return reports

    def reply(self) -> bytes:
        """What to send back for the bytes fed since the last call."""
        frames = requests.probe() if self._owes_probe else b""
        if self._owes_acknowledgement and self.hello:
            frames += requests.acknowledge(self.hello.boot_id, self._ordering.next_seq)
        self._owes_probe = self._owes_acknowledgement = False
        return frames

    def _on_hello(self, payload: bytes) -> list[Report]:
        if len(payload) > 1 and payload[1] != VERSION:
            self.hello = None
            return [WrongVersion(payload[1])]
        if len(payload) != _HELLO_SIZE:
            return []
        _, _, boot_id, oldest_seq, major, minor, patch, *rest = unpack_from(
            messages.HELLO_LAYOUT, payload
        )
        hello = Hello(boot_id, (major, minor, patch), *rest)
        if not 0 < hello.pad_count <= codes.MAX_PADS or oldest_seq > ticks.MASK:
            return []
        if self.hello and self.hello.boot_id == boot_id:
            return []
        self.hello = hello
        self._ordering = Ordering(oldest_seq)
        self._layouts[messages.SCAN] = messages.SCAN_LAYOUT + "H" * hello.pad_count
        return [hello]

    def _on_fault(self, payload: bytes) -> list[Report]:
        if len(payload) < _FAULT_SIZE:
            return []
        _, piece, pieces = unpack_from(messages.FAULT_LAYOUT, payload)
        self._fault_pieces[piece] = payload[_FAULT_SIZE:]
        if piece + 1 < pieces:
            return []
        text = b"".join([self._fault_pieces.get(index, b"...") for index in range(pieces)])
        self._fault_pieces = {}
        return [Fault(_text(text))]

    def _on_message(self, payload: bytes) -> list[Report]:
        layout = self._layouts.get(payload[0])
        if layout is None or len(payload) != calcsize(layout):
            return []
        kind, boot_id, *fields = unpack_from(layout, payload)
        if self.hello is None or boot_id != self.hello.boot_id:
            self._owes_probe = True
            return []
        pad_count = self.hello.pad_count
        if kind == messages.HEARTBEAT:
            return self._on_heartbeat(fields, pad_count)
        if kind == messages.METER:
            return [Meter(*fields)] if fields[0] < pad_count else []
        if kind == messages.SCAN:
            return self._on_scan(fields)
        if kind == messages.STORED:
            return [Stored(bool(fields[0]))]
        return self._on_event(kind, fields, pad_count)

    def _on_event(self, kind: int, fields: list[int], pad_count: int) -> list[Report]:
        seq, laps, lap_us, pad, uncertainty_us, check = fields
        if check != messages.cross_check(lap_us, laps, seq, uncertainty_us, kind << 8 | pad):
            return []
        if pad >= pad_count or max(seq, lap_us, uncertainty_us) > ticks.MASK:
            return []
        self._owes_acknowledgement = True
        device_us = ticks.widen(laps, lap_us)
        if kind == messages.HIT:
            return self._ordering.event(seq, Hit(pad, device_us, uncertainty_us))
        return self._ordering.event(seq, Release(pad, device_us))

    def _on_heartbeat(self, fields: list[int], pad_count: int) -> list[Report]:
        oldest_seq, next_seq, laps, lap_us, scan_period_us, pads_down, *faulty, check = fields
        if check != messages.cross_check(lap_us, laps, next_seq, oldest_seq, pads_down):
            return []
        if max(oldest_seq, next_seq, lap_us) > ticks.MASK:
            return []
        health = [codes.PAD_OK] * pad_count
        for code, pads in enumerate(faulty, codes.PAD_SHORTED):
            if pads:
                health = [code if pads >> pad & 1 else old for pad, old in enumerate(health)]
        beat = Heartbeat(ticks.widen(laps, lap_us), scan_period_us, pads_down, tuple(health))
        reports = self._ordering.heartbeat(oldest_seq, next_seq, beat)
        if oldest_seq != self._ordering.next_seq:
            self._owes_acknowledgement = True
        return reports

    def _on_scan(self, fields: list[int]) -> list[Report]:
        capture_id, row, rows, lap_us, *counts = fields
        near_us = self._ordering.watermark_us
        device_us = near_us + ticks.diff(lap_us, near_us & ticks.MASK)
        return [Scan(capture_id, row, rows, device_us, tuple(counts))]
