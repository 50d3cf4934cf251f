# ruff: noqa: N801
from typing import TypeAlias, TypeVar

_T = TypeVar("_T")

class micropython:
    @staticmethod
    def viper(function: _T) -> _T: ...
    @staticmethod
    def native(function: _T) -> _T: ...

def const(value: _T) -> _T: ...

class _Pointer:
    def __init__(self, buffer_or_address: object) -> None: ...
    def __getitem__(self, index: int) -> int: ...
    def __setitem__(self, index: int, value: int) -> None: ...

ptr8: TypeAlias = _Pointer
ptr16: TypeAlias = _Pointer
ptr32: TypeAlias = _Pointer
uint: TypeAlias = int
