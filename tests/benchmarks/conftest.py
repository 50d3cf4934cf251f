import pytest
from rich.console import Console
from rich.table import Table

from tests.support.priced.chip import Chip

_TABLE = Table("Measure", "slaptarget", "Baseline", "Target", title="Figures of this run")


@pytest.fixture
def figures():
    """Adds a row to the table printed at the end."""
    return _TABLE.add_row


@pytest.fixture(scope="session")
def chip(tmp_path_factory):
    """The whole firmware at the speed estimated for a real chip, late scans included."""
    return Chip(tmp_path_factory.mktemp("chip"))


def pytest_terminal_summary():
    if _TABLE.row_count:
        Console(width=130).print(_TABLE)
