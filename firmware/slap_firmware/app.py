"""Starts the loop, and starts it again after new settings or an exception."""

import gc
import io
from struct import pack

from slap_firmware.loop import Loop
from slap_protocol.framing import encode
from slap_protocol.messages import FAULT, FAULT_LAYOUT, FAULT_PIECE
from slap_protocol.portable import const, print_exception

TYPE_CHECKING = False
if TYPE_CHECKING:
    from slap_firmware.interfaces import Board, Port

_TRACEBACK_BYTES = const(600)


def main() -> None:
    from slap_firmware.board import Board

    run(Board())


def run(board: "Board") -> None:
    """Never returns. Ctrl-C is not an `Exception`, so it still reaches the REPL."""
    while True:
        try:
            _run_loop(board)
        except Exception as error:
            _report(board.port, error)


def _run_loop(board: "Board") -> None:
    gc.collect()  # the last loop's buffers
    step = Loop(board).step
    while step():
        pass


def _report(port: "Port", error: Exception) -> None:
    traceback = io.StringIO()
    print_exception(error, traceback)
    text = traceback.getvalue().encode()[-_TRACEBACK_BYTES:]
    pieces = [text[start : start + FAULT_PIECE] for start in range(0, len(text), FAULT_PIECE)]
    for index, piece in enumerate(pieces):
        frame = bytearray(encode(pack(FAULT_LAYOUT, FAULT, index, len(pieces)) + piece))
        port.write(frame, len(frame))  # this may wait for the FIFO, but no scan is being missed
