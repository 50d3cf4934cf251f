"""The programs that tests run. A missing one fails the test; nothing is skipped."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SLAPTARGET = [sys.executable, "-m", "slaptarget"]


def program(name):
    folders = [ROOT / ".tools" / "conda" / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    path = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if path is None:
        pytest.fail(f"{name} is missing: `make test` installs it", pytrace=False)
    return path


def micropython_environment():
    folders = [".frozen", ROOT / "firmware", ROOT / "protocol", ROOT / "tests" / "micropython"]
    return {**os.environ, "MICROPYPATH": ":".join(map(str, folders))}


def run_micropython(*arguments, **options):
    """Runs the real interpreter with the device packages on its path, and returns its output."""
    command = [program("micropython"), *map(str, arguments)]
    done = subprocess.run(
        command, env=micropython_environment(), capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def slaptarget(*arguments, **options):
    """Runs the command as a user would."""
    command = [*SLAPTARGET, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)
