"""Runs the Xtensa instructions that MicroPython's py/asmxtensa.h can emit, and counts cycles.

The timing is an assumed five-stage pipeline: a cycle an instruction, two more for a branch that
is taken, and one more to use a value straight after loading or multiplying it.
"""

import functools
import operator

MASK = 0xFFFFFFFF
_TAKEN_BRANCH_CYCLES = 2

_ARITHMETIC = {  # by (op1, op2)
    (0, 1): operator.and_,
    (0, 2): operator.or_,
    (0, 3): operator.xor,
    (0, 8): operator.add,
    (0, 9): lambda s, t: 2 * s + t,
    (0, 10): lambda s, t: 4 * s + t,
    (0, 12): operator.sub,
    (2, 8): operator.mul,
}
_CONDITIONS = {  # of two registers; adding 8 negates one
    1: operator.eq,
    2: lambda s, t: signed(s) < signed(t),
    3: operator.lt,
}


def signed(value, bits=32):
    return value - (value >> bits - 1 << bits)


@functools.cache
def _decode(code, pc):
    """(kind, size, the registers read, its own fields...)"""
    word = int.from_bytes(code[pc : pc + 3], "little")
    op0, t, s, r, op1, op2 = (word >> shift & 15 for shift in range(0, 24, 4))
    imm8 = word >> 16
    match op0, op1, op2:
        case 0, 0, 0 if t == 0b1110:
            return "call", 3, (s,), s
        case 0, 0, 4:
            return "set shift", 3, (s,), s
        case 0, 0, 6:
            return "compute", 3, (t,), r, t, t, lambda _, t: -t
        case 0, 1, 9 | 10 | 11:
            return "shift", 3, (s if op2 == 10 else t,), r, op2
        case 0, _, _:
            return "compute", 3, (s, t), r, s, t, _ARITHMETIC[op1, op2]
        case 1, _, _:
            at = (pc + 3 & ~3) + ((word >> 8) - 0x10000) * 4
            return "constant", 3, (), t, int.from_bytes(code[at : at + 4], "little"), True
        case 2, _, _ if r in (0, 1, 2):
            return "load", 3, (s,), t, s, imm8 << r, 1 << r
        case 2, _, _ if r in (4, 5, 6):
            return "store", 3, (s, t), t, s, imm8 << r - 4, 1 << r - 4
        case 2, _, _ if r == 10:
            return "constant", 3, (), t, signed(s << 8 | imm8, 12) & MASK, False
        case 2, _, _ if r == 12:
            return "compute", 3, (s,), t, s, s, lambda s, _: s + signed(imm8, 8)
        case 6, _, _ if t & 3 == 0:
            return "branch", 3, (), 0, 0, lambda *_: True, True, signed(word >> 6, 18)
        case 6, _, _ if t in (1, 5):
            return "branch", 3, (s,), s, s, lambda s, _: s == 0, t == 1, signed(word >> 12, 12)
        case 6, _, _ if t == 3:
            return "entry", 3, (), (word >> 12) * 8
        case 7, _, _:
            return "branch", 3, (s, t), s, t, _CONDITIONS[r & 7], r < 8, signed(imm8, 8)
        case 8, _, _:
            return "load", 2, (s,), t, s, r * 4, 4
        case 9, _, _:
            return "store", 2, (s, t), t, s, r * 4, 4
        case 10, _, _:
            return "compute", 2, (s, t), r, s, t, operator.add
        case 12, _, _ if t < 8:
            value = t << 4 | r
            return "constant", 2, (), s, (value - 128 if value >= 96 else value) & MASK, False
        case 13, _, _ if r == 0:
            return "compute", 2, (s,), t, s, s, lambda s, _: s
        case 13, _, _ if (r, t) == (15, 1):
            return "return", 2, ()
    raise NotImplementedError(f"instruction {word:06x} at {pc}")


def run(code, arguments, machine):
    """Returns the function's result and its cycles. `machine` has the memory and the runtime."""
    a = [0, machine.stack_pointer, *arguments, *[0] * (14 - len(arguments))]
    caller_stack_pointer = machine.stack_pointer
    pc = shift = cycles = 0
    late = None  # the register that the last instruction has not yet written
    while True:
        kind, size, reads, *fields = _decode(code, pc)
        cycles += 2 if late in reads else 1
        late = None
        next_pc = pc + size
        if kind == "compute":
            r, s, t, operation = fields
            a[r] = operation(a[s], a[t]) & MASK
            late = r if operation is operator.mul else None
        elif kind == "load":
            late, s, offset, width = fields
            a[late] = machine.load(a[s] + offset, width)
        elif kind == "store":
            t, s, offset, width = fields
            machine.store(a[s] + offset, width, a[t])
        elif kind == "constant":
            t, a[t], is_loaded = fields
            late = t if is_loaded else None
        elif kind == "branch":
            s, t, condition, wanted, distance = fields
            if condition(a[s], a[t]) == wanted:
                next_pc = pc + 4 + distance
                cycles += _TAKEN_BRANCH_CYCLES
        elif kind == "set shift":
            shift = a[fields[0]] & 31
        elif kind == "shift":
            value = a[reads[0]]
            shifted = {9: value >> shift, 10: value << shift, 11: signed(value) >> shift}
            a[fields[0]] = shifted[fields[1]] & MASK
        elif kind == "entry":
            machine.stack_pointer = a[1] = a[1] - fields[0]
        elif kind == "call":
            a[10] = machine.call(a[fields[0]], *a[10:14]) & MASK
        else:
            machine.stack_pointer = caller_stack_pointer
            return a[2], cycles
        pc = next_pc
