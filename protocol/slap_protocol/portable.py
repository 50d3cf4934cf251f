"""Lets viper code run unchanged as plain Python.

MicroPython's compiler recognises `const`, `@micropython.viper` and the casts by name, and never
looks at what is defined here. Everywhere else they do nothing, and a pointer is the buffer itself.
It also has the two functions that the interpreters name differently.
"""

import os
import sys

if sys.implementation.name == "micropython":
    replace_file, print_exception = os.rename, sys.print_exception
else:
    import traceback

    replace_file = os.replace  # on Windows, `rename` will not overwrite

    def print_exception(error, file):
        traceback.print_exception(error, file=file)


def _same(value):
    return value


class micropython:  # noqa: N801 - the compiler knows it by this name
    viper = staticmethod(_same)
    native = staticmethod(_same)


const = ptr8 = ptr16 = ptr32 = uint = _same
