"""The REPL's serial port, used without ever waiting for it.

Writes go through `sys.stdout.buffer`, which feeds UART0 and, on the S3, the native USB socket as
well (MicroPython ports/esp32/mphalport.c, mp_hal_stdout_tx_strn). The UART drains whether or not
anything listens, so its FIFO paces both. docs/firmware.md has the USB socket's one drawback.
"""

import select
import sys

from slap_protocol import codes
from slap_protocol.portable import const, micropython, ptr8, ptr32

# ESP-IDF components/soc/{esp32,esp32s3}/register/soc/uart_reg.h: UART_STATUS_REG(0), and the
# width of its UART_TXFIFO_CNT field.
_STATUS = {codes.CHIP_ESP32: (0x3FF4001C, 0xFF), codes.CHIP_ESP32_S3: (0x6000001C, 0x3FF)}
_TXFIFO_CNT_SHIFT = const(16)
_FIFO_BYTES = const(128)  # soc_caps.h, SOC_UART_FIFO_LEN


class Uart:
    def __init__(self, chip: int) -> None:
        address, self._fill_mask = _STATUS[chip]
        self._status = ptr32(address)
        self._output = sys.stdout.buffer  # the text streams rewrite line ends
        self._read = sys.stdin.buffer.readinto
        self._byte = bytearray(1)
        poller = select.poll()
        poller.register(sys.stdin, select.POLLIN)
        self._poll = poller.ipoll
        self._poll(0)  # it allocates on its first call only

    def room(self) -> int:
        """How much `write` can take. Any more would sleep up to 10 ms (ports/esp32/uart.c)."""
        return _FIFO_BYTES - _fifo_fill(self._status, self._fill_mask)

    def write(self, buffer: bytearray, length: int) -> None:
        self._output.write(buffer, length)

    @micropython.viper
    def read_into(self, buffer: object) -> int:
        """Takes what has arrived, a byte at a time: a longer read would wait until it is full."""
        poll, read, byte = self._poll, self._read, self._byte
        out, received = ptr8(buffer), ptr8(byte)
        size = int(len(buffer))  # type: ignore[arg-type]  # noqa: RUF046
        for count in range(size):
            if not any(poll(0)):
                return count
            read(byte)
            out[count] = received[0]
        return size


@micropython.viper
def _fifo_fill(registers: ptr32, mask: int) -> int:
    """In viper because the register's top bits are line levels: `mem32` would allocate."""
    return registers[0] >> _TXFIFO_CNT_SHIFT & mask
