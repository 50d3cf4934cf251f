"""The serial protocol, one source for the board and the host. It does no I/O and reads no clock."""

VERSION = 1
