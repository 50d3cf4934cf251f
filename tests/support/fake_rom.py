"""An ESP32's boot ROM on a pty: as much of its serial protocol as the real esptool needs."""

import hashlib
import os
import select
import struct
import threading
import tty
import zlib

_MEM_END, _SYNC, _READ_REG, _DEFLATE_BEGIN, _DEFLATE_DATA = 0x06, 0x08, 0x0A, 0x10, 0x11
_MD5, _SECURITY_INFO, _ERASE_ALL = 0x13, 0x14, 0xD0
_CHIP_IDS = {"ESP32-S3": 9, "ESP32-C3": 5}
_REGISTERS = {
    0x40001000: 0x00F01D83,  # how an original ESP32 is told apart
    0x3FF40014: 347,  # each chip's UART divider: a 40 MHz crystal
    0x60000014: 347,
    0x3FF42080: 0x1740EF,  # each chip's first SPI data word: an 8 MB flash chip's id
    0x60002058: 0x1740EF,
}


class FakeRom:
    """`written` is called each time an image has been written and checked."""

    def __init__(self, chip, written=lambda: None):
        self._chip = chip
        self._written = written
        self._stub_runs = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve)
        self.erased = False
        self.writes = []  # [offset, bytes]

    def __enter__(self):
        self._fd, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()
        os.close(self._fd)
        os.close(self._host_end)

    def _serve(self):
        pending = b""
        while not self._stopping.is_set():
            if select.select([self._fd], [], [], 0.05)[0]:
                *frames, pending = (pending + os.read(self._fd, 65536)).split(b"\xc0")
                for frame in frames:
                    if len(frame) >= 8 and frame[0] == 0:
                        packet = frame.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb")
                        self._obey(packet[1], packet[8:])

    def _obey(self, command, data):
        if command == _SYNC:
            self._stub_runs = False
            for _ in range(8):
                self._reply(command, value=0x20120707)
        elif command == _READ_REG:
            self._reply(command, value=_REGISTERS.get(int.from_bytes(data[:4], "little"), 0))
        elif command == _SECURITY_INFO and self._chip in _CHIP_IDS:
            self._reply(command, struct.pack("<12xII", _CHIP_IDS[self._chip], 0))
        elif command == _SECURITY_INFO:
            self._reply(command, status=b"\x01\x05")  # unknown to an original ESP32
        elif command == _MEM_END:
            self._reply(command)
            self._stub_runs = True
            self._send(b"OHAI")
        else:
            self._reply(command, self._change_flash(command, data))

    def _change_flash(self, command, data):
        if command == _ERASE_ALL:
            self.erased = True
        elif command == _DEFLATE_BEGIN:
            self._inflater = zlib.decompressobj()
            self.writes.append([struct.unpack_from("<I", data, 12)[0], b""])
        elif command == _DEFLATE_DATA:
            self.writes[-1][1] += self._inflater.decompress(data[16:])
        elif command == _MD5 and self.writes:
            self._written()
            return hashlib.md5(self.writes[-1][1]).digest()
        return b""

    def _reply(self, command, body=b"", value=0, status=b"\x00\x00"):
        body += status if self._stub_runs else status + b"\x00\x00"
        self._send(struct.pack("<BBHI", 1, command, len(body), value) + body)

    def _send(self, packet):
        escaped = packet.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc")
        os.write(self._fd, b"\xc0" + escaped + b"\xc0")
