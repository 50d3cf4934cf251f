"""Puts a price on every statement of the firmware, so that running it also times it.

A priced copy adds to `_spent` as it goes: word 0 counts the Xtensa instructions of viper's own
code, and word 1 those of MicroPython's interpreter and runtime. The prices are estimates, from
counting instructions on an emulated ESP32. They are fixed: docs/firmware.md has what they must
reproduce. Both sides of an `and`, an `or` or a conditional expression are always paid for.
"""

import ast
from collections import Counter

OWN, RUNTIME = 0, 1

# Viper's own code.
OPERAND, OPERATOR, COMPARISON, POINTER, STORE, BRANCH, RANGE_TURN, DIVISION = (
    1,
    3,
    5,
    4,
    2,
    2,
    12,
    12,
)
# The runtime, which viper and bytecode share.
GLOBAL, ATTRIBUTE, SET_ATTRIBUTE, ITEM, TO_INT, TO_POINTER = 66, 78, 88, 106, 40, 92
CALL, ARGUMENT, METHOD = 110, 25, 270
VIPER_ENTRY, VIPER_GLOBALS, BYTECODE_ENTRY = 120, 300, 780
BUILT_INS = {"min": 200, "max": 200, "pack_into": 500}
PACKED_FIELD = 150
# The interpreter.
OPCODE, ARITHMETIC, JUMP, LOOP_TURN = 15, 60, 100, 235

# Those prices come from tight loops. In a whole program, look-ups miss their cache and deeper calls
# spill the register windows. This one factor is fitted, to the emulated chip's periods.
RUNTIME_FACTOR = 1.38

_CASTS = {"int": TO_INT, "ptr8": TO_POINTER, "ptr16": TO_POINTER, "ptr32": TO_POINTER}


def price_tree(folder):
    """Rewrites every module under `folder`."""
    for path in folder.rglob("*.py"):
        path.write_text(priced(path.read_text("utf-8")), "utf-8")


def priced(source):
    tree = ast.parse(source)
    constants = {
        node.targets[0].id
        for node in tree.body
        if isinstance(node, ast.Assign) and _called(node.value) == "const"
    }
    modules = {
        alias.asname or alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        _Function(function, constants, modules).meter()
    for node in ast.walk(tree):  # in brackets, `a, b = b, a` would build a tuple
        match node:
            case ast.Assign([ast.Tuple()], ast.Tuple(values)):
                node.value = ast.Name(", ".join(map(ast.unparse, values)))
    return ast.unparse(tree)


def _called(node):
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


class _Function:
    def __init__(self, node, constants, modules):
        self._node = node
        self._constants = constants
        self._modules = modules
        self._is_viper = "micropython.viper" in map(ast.unparse, node.decorator_list)
        self._types = {each.arg: each.annotation for each in node.args.args}
        for each in ast.walk(node):
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
                self._types.setdefault(each.id, None)
        self._pointers = {
            name for name, kind in self._types.items() if kind and "ptr" in ast.unparse(kind)
        }
        for each in ast.walk(node):
            if isinstance(each, ast.Assign):
                targets, values = (
                    getattr(side, "elts", [side]) for side in (each.targets[0], each.value)
                )
                pairs = zip(targets, values, strict=False)
                self._pointers |= {ast.unparse(t) for t, v in pairs if self._is_pointer(v)}
        self._uses_globals = False

    def meter(self):
        body = self._block(self._node.body)
        if not self._is_viper:
            self._node.body = self._charge({RUNTIME: BYTECODE_ENTRY}) + body
            return
        kinds = [ast.unparse(each.annotation) for each in self._node.args.args if each.annotation]
        entry = VIPER_ENTRY + VIPER_GLOBALS * self._uses_globals
        entry += sum(_CASTS.get(kind, 0) // 2 for kind in kinds)
        pointer = ast.parse("_meter = ptr32(_spent)").body
        self._node.body = pointer + self._charge({RUNTIME: entry}) + body

    def _charge(self, cost):
        meter = "_meter" if self._is_viper else "_spent"
        counts = {OWN: cost.get(OWN, 0), RUNTIME: round(cost.get(RUNTIME, 0) * RUNTIME_FACTOR)}
        lines = (f"{meter}[{word}] += {count}" for word, count in counts.items() if count)
        return ast.parse("\n".join(lines)).body

    def _block(self, statements):
        metered = []
        for statement in statements:
            metered += [*self._charge(self._statement(statement)), statement]
        return metered

    def _statement(self, node):
        """The price of reaching it. Its blocks are metered on the way."""
        cost, turn = Counter(), Counter()
        match node:
            case ast.FunctionDef() | ast.Expr(value=ast.Constant()):
                return cost
            case ast.If(test):
                cost = self._cost(test) + self._either(BRANCH, JUMP)
            case ast.While(test):
                cost = turn = self._cost(test) + self._either(BRANCH, JUMP)
            case ast.For(_, source) if _called(source) == "range":
                turn = self._either(RANGE_TURN, LOOP_TURN)
                cost = sum(map(self._cost, source.args), turn)
            case ast.For(_, source):
                turn = Counter({RUNTIME: LOOP_TURN})
                cost = self._cost(source) + turn
            case ast.Try():
                cost = Counter({RUNTIME: JUMP})
            case ast.AugAssign(target, operator, value):
                read = ast.parse(ast.unparse(target), mode="eval").body
                cost = self._cost(ast.BinOp(read, operator, value)) + self._cost(target)
            case ast.AnnAssign(target, _, value):
                cost = self._cost(target) + self._cost(value)
            case ast.Assign() | ast.Expr() | ast.Return():
                cost = self._cost(node)
        for field in ("body", "orelse", "finalbody"):
            if block := getattr(node, field, None):
                setattr(
                    node, field, self._charge(turn if field == "body" else {}) + self._block(block)
                )
        return cost

    def _either(self, as_viper, as_bytecode):
        return Counter({OWN: as_viper} if self._is_viper else {RUNTIME: as_bytecode})

    def _is_pointer(self, node):
        return (_called(node) or "").startswith("ptr") or ast.unparse(node) in self._pointers

    def _is_constant(self, node):
        match node:
            case ast.BinOp(left, _, right):
                return self._is_constant(left) and self._is_constant(right)
        return isinstance(node, ast.Constant) or getattr(node, "id", None) in self._constants

    def _cost(self, node):
        if node is None or self._is_constant(node):
            return self._either(OPERAND, OPCODE)
        parts = list(ast.iter_child_nodes(node))
        own = Counter()
        match node:
            case ast.Name(name, context):
                if name in self._types:
                    return self._either(
                        STORE if isinstance(context, ast.Store) else OPERAND, OPCODE
                    )
                self._uses_globals = True
                own[RUNTIME] = GLOBAL
            case ast.Attribute(_, _, context):
                own[RUNTIME] = SET_ATTRIBUTE if isinstance(context, ast.Store) else ATTRIBUTE
            case ast.Subscript(base, index) if self._is_viper and self._is_pointer(base):
                own[OWN] = POINTER - self._is_constant(index)
            case ast.Subscript():
                own[RUNTIME] = ITEM
            case ast.BinOp(_, ast.FloorDiv() | ast.Mod()):
                own = self._either(DIVISION, ARITHMETIC)
            case ast.BinOp() | ast.UnaryOp():
                own = self._either(OPERATOR, ARITHMETIC)
            case ast.Compare():
                own = self._either(COMPARISON, ARITHMETIC)
            case ast.BoolOp(_, values):
                own = self._either(BRANCH * (len(values) - 1), JUMP * (len(values) - 1))
            case ast.IfExp():
                own = self._either(BRANCH, JUMP)
            case ast.Yield():  # resuming a generator is priced as a call
                own[RUNTIME] = BYTECODE_ENTRY
            case ast.Call(ast.Name(name), [value]) if self._is_viper and name in _CASTS:
                parts, own[RUNTIME] = [value], _CASTS[name]
            case ast.Call(function, arguments):
                own[RUNTIME] = CALL + ARGUMENT * len(arguments) + self._look_up(function, arguments)
        return sum((self._cost(part) for part in parts if isinstance(part, ast.expr)), own)

    def _look_up(self, function, arguments):
        """What a call costs beyond its operands and a callee that is priced itself."""
        if isinstance(function, ast.Attribute):
            return 0 if ast.unparse(function.value) in self._modules else METHOD - ATTRIBUTE
        name = getattr(function, "id", "")
        return BUILT_INS.get(name, 0) + PACKED_FIELD * len(arguments) * (name == "pack_into")
