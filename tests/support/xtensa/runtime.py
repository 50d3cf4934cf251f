"""Lets CPython call viper's Xtensa code: a 32-bit memory, and MicroPython's py/nativeglue.h.

Objects stay CPython's. Every pointer is checked against its buffer, and every integer that
becomes an object against the chip's 31-bit small ints.
"""

import builtins
import collections
import inspect
import struct

from tests.support.xtensa import cpu
from tests.support.xtensa.compiled import FUNCTION_TABLE, compile_viper

_REGION_BITS = 18
_OFFSET_MASK = (1 << _REGION_BITS) - 1
_SMALL_INTS = range(-(2**30), 2**30)
_OBJECT, _BOOL, _INT, _UINT = range(4)  # py/emitglue.h; higher ones are pointers

# MicroPython's C is not run here. Each piece of it is priced at about the instructions that it
# takes in the 64-bit unix build, and each of those at two cycles, for a simpler instruction set
# that is fetched through the flash cache.
CYCLES_PER_INSTRUCTION = 2
_RUNTIME = {  # by index in mp_fun_table
    3: ("_from_object", 30),
    4: ("_to_object", 15),
    5: ("_swap_globals", 10),
    7: ("_load_global", 120),
    9: ("_load_attribute", 145),
    10: ("_load_method", 145),
    14: ("_store_attribute", 115),
    15: ("_subscript", 110),
    16: ("_is_true", 20),
    27: ("_call_function", 60),
    28: ("_call_method", 70),
    32: ("_nothing", 10),  # nlr_push
    33: ("_nothing", 10),  # nlr_pop
    46: ("_floor_divide", 20),
    47: ("_modulo", 20),
    49: ("_nothing", 150),  # setjmp, which spills the register windows
}
CLASS_LOOK_UP = 255  # more instructions, for a method that is not in the instance itself
_BUFFER_CYCLES = 80 * CYCLES_PER_INSTRUCTION  # more, to find a buffer's address
REGISTER_CYCLES = 14  # more, for an access that crosses to the 80 MHz peripheral bus


class Machine:
    """`counted` and `assumed` are cycles by function name. Set `running` to use the Xtensa code."""

    def __init__(self):
        self.running = False
        self.counted = collections.Counter()
        self.assumed = collections.Counter()
        self._regions = [None]
        self._addresses = {}
        self._objects = [None, None]  # 0 and 4 are MP_OBJ_NULL and MP_OBJ_SENTINEL
        self._handles = {}
        self._names = []
        self._frames = []
        self.stack_pointer = self._address_of(bytearray(16384)) + 16384
        singletons = [self._handle(value) for value in (None, False, True)]
        self._function_table = self._words(*singletons, *range(3, 80))

    def take_over(self, module, monkeypatch):
        """Replaces each of the module's viper functions."""
        compiled = compile_viper(inspect.getsource(module))
        first = len(self._names)
        self._names += compiled.names
        names = struct.pack(f"<{len(compiled.names)}H", *range(first, len(self._names)))
        constants = [
            self._function_table if value is FUNCTION_TABLE else self._handle(value)
            for value in compiled.constants
        ]
        context = self._words(0, 0, self._address_of(names), self._words(*constants))
        function_object = self._words(0, context, 0, 0)
        for (owner, name), code in compiled.functions.items():
            holder = getattr(module, owner) if owner else module
            stand_in = self._stand_in(getattr(holder, name), code, function_object)
            monkeypatch.setattr(holder, name, stand_in)

    def _stand_in(self, function, code, function_object):
        def call(*arguments):
            if not self.running:
                return function(*arguments)
            self._frames.append(function)
            self.stack_pointer -= 4 * len(arguments)
            for index, argument in enumerate(arguments):
                self.store(self.stack_pointer + 4 * index, 4, self._handle(argument))
            registers = function_object, len(arguments), 0, self.stack_pointer
            result, cycles = cpu.run(code, registers, self)
            self.stack_pointer += 4 * len(arguments)
            self.counted[self._frames.pop().__qualname__] += cycles
            return self._object(result)

        return call

    def load(self, address, width):
        region, offset = self._locate(address, width)
        if isinstance(region, memoryview):
            return int.from_bytes(region[offset : offset + width], "little")
        return region[offset // 4]

    def store(self, address, width, value):
        region, offset = self._locate(address, width)
        if isinstance(region, memoryview):
            region[offset : offset + width] = value.to_bytes(4, "little")[:width]
        else:
            region[offset // 4] = value

    def call(self, index, *registers):
        assert index in _RUNTIME, f"viper now calls mp_fun_table[{index}]: add it to _RUNTIME"
        name, instructions = _RUNTIME[index]
        self._assume(instructions * CYCLES_PER_INSTRUCTION)
        return getattr(self, name)(*registers) or 0

    def _assume(self, cycles):
        self.assumed[self._frames[-1].__qualname__] += cycles

    def _locate(self, address, width):
        region, offset = self._regions[address >> _REGION_BITS], address & _OFFSET_MASK
        assert offset % width == 0, "an unaligned access"
        if isinstance(region, memoryview):
            assert offset + width <= len(region), "outside its buffer"
        else:
            self._assume(REGISTER_CYCLES)
        return region, offset

    def _address_of(self, target):
        """A buffer, or else a model of registers, indexed in words."""
        if id(target) not in self._addresses:
            try:
                self._regions.append(memoryview(target).cast("B"))
            except TypeError:
                self._regions.append(target)
            self._addresses[id(target)] = len(self._regions) - 1 << _REGION_BITS
        return self._addresses[id(target)]

    def _words(self, *values):
        return self._address_of(struct.pack(f"<{len(values)}I", *values))

    def _handle(self, value):
        if type(value) is int and value in _SMALL_INTS:
            return (value << 1 | 1) & cpu.MASK
        if id(value) not in self._handles:
            self._handles[id(value)] = 4 * len(self._objects)
            self._objects.append(value)
        return self._handles[id(value)]

    def _object(self, handle):
        return cpu.signed(handle) >> 1 if handle & 1 else self._objects[handle // 4]

    def _objects_at(self, address, count):
        return [self._object(self.load(address + 4 * index, 4)) for index in range(count)]

    def _from_object(self, handle, kind, *_):
        if kind <= _UINT:
            return handle if kind == _OBJECT else int(self._object(handle))
        self._assume(_BUFFER_CYCLES)
        return self._address_of(self._object(handle))

    def _to_object(self, value, kind, *_):
        if kind == _OBJECT:
            return value
        number = {_BOOL: bool(value), _INT: cpu.signed(value), _UINT: value}[kind]
        assert number in _SMALL_INTS, "this integer would be allocated"
        return self._handle(number)

    def _swap_globals(self, *_):
        return 1  # "they differed", which is the slower way

    def _load_global(self, name, *_):
        namespace = collections.ChainMap(self._frames[-1].__globals__, vars(builtins))
        return self._handle(namespace[self._names[name]])

    def _load_attribute(self, owner, name, *_):
        return self._handle(getattr(self._object(owner), self._names[name]))

    def _store_attribute(self, owner, name, value, _):
        setattr(self._object(owner), self._names[name], self._object(value))

    def _load_method(self, owner, name, destination, _):
        if self._names[name] not in getattr(self._object(owner), "__dict__", ()):
            self._assume(CLASS_LOOK_UP * CYCLES_PER_INSTRUCTION)
        self.store(destination, 4, self._load_attribute(owner, name))

    def _subscript(self, owner, index, value, _):
        if value == 4:  # MP_OBJ_SENTINEL
            return self._handle(self._object(owner)[self._object(index)])
        self._object(owner)[self._object(index)] = self._object(value)
        return 0

    def _is_true(self, handle, *_):
        return int(bool(self._object(handle)))

    def _call_function(self, function, count, arguments, _):
        return self._handle(self._object(function)(*self._objects_at(arguments, count)))

    def _call_method(self, count, keywords, frame, _):
        return self._call_function(self.load(frame, 4), count, frame + 8, 0)

    def _floor_divide(self, dividend, divisor, *_):
        return cpu.signed(dividend) // cpu.signed(divisor)

    def _modulo(self, dividend, divisor, *_):
        return cpu.signed(dividend) % cpu.signed(divisor)

    def _nothing(self, *_):
        return 0
