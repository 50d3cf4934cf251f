import pytest
from rich.console import Console
from rich.table import Table

_TABLE = Table("Measure", "slaptarget", "Baseline", "Target", title="Figures of this run")


@pytest.fixture
def figures():
    """Adds a row to the table printed at the end."""
    return _TABLE.add_row


def pytest_terminal_summary():
    if _TABLE.row_count:
        Console(width=130).print(_TABLE)
