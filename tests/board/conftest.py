import os
from pathlib import Path

import pytest

from tests.support.tools import program


@pytest.fixture
def ngspice(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(program("ngspice")).parent), prepend=os.pathsep)
