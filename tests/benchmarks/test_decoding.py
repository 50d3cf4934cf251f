"""Frames decoded a second on the host, beside the usual way of doing it with pyserial."""

import binascii
import random
import struct
import timeit

from cobs.cobs import _cobs_py as cobs  # its pure-Python codec
from serial.threaded import Packetizer

from slap_protocol import framing, messages
from slap_protocol.splitter import FrameSplitter

FRAMES = 20_000
CHUNK_BYTES = 256


class CobsPacketizer(Packetizer):
    def __init__(self):
        super().__init__()
        self.payloads = []

    def handle_packet(self, packet):
        body = cobs.decode(bytes(packet))
        if binascii.crc_hqx(body, 0xFFFF) == 0:
            self.payloads.append(body[:-2])


def chunks(frames):
    data = b"".join(frames)
    return [data[at : at + CHUNK_BYTES] for at in range(0, len(data), CHUNK_BYTES)]


def test_frames_a_second(benchmark, figures):
    draw = random.Random(1).randrange
    payloads = [
        struct.pack(
            messages.EVENT_LAYOUT, 2, 0x12345678, seq, 0, draw(2**30), draw(16), 300, draw(2**30)
        )
        for seq in range(FRAMES)
    ]
    stuffed = chunks(map(framing.encode, payloads))
    cobs_coded = chunks(
        cobs.encode(payload + binascii.crc_hqx(payload, 0xFFFF).to_bytes(2)) + b"\0"
        for payload in payloads
    )

    def ours():
        splitter = FrameSplitter()
        return [payload for chunk in stuffed for payload in splitter.feed(chunk)]

    def baseline():
        packetizer = CobsPacketizer()
        for chunk in cobs_coded:
            packetizer.data_received(chunk)
        return packetizer.payloads

    assert benchmark.pedantic(ours, rounds=15) == baseline() == payloads
    rate = FRAMES / benchmark.stats["min"]
    baseline_rate = FRAMES / min(timeit.repeat(baseline, number=1, repeat=15))
    figures(
        "Host frame decoding",
        f"{rate:,.0f} frames/s, {rate / baseline_rate:.1f}x",
        f"Packetizer, cobs, CRC {baseline_rate:,.0f}",
        ">= 1x",
    )
