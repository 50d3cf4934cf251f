"""How fair eight simulated phones are, on each kind of Wi-Fi."""

import pytest

from tests.support.games import MS
from tests.support.phones import NETWORKS, race_often

RACES = 500


@pytest.mark.parametrize("network", NETWORKS)
def test_phones_are_never_called_in_the_wrong_order(network, figures):
    mixed, spaced = race_often(network, RACES), race_often(network, RACES, gap_us=100 * MS)
    wrong, pairs = mixed.wrong + spaced.wrong, mixed.pairs + spaced.pairs
    share = spaced.called / spaced.pairs
    is_good_wifi = network == "20 ms"
    figures(f"Phones, {network}: wrong order", f"{wrong} of {pairs:,} pairs", "", "0")
    figures(f"Phones, {network}: 100 ms gaps called", f"{share:.1%}", "", "95%" * is_good_wifi)
    assert wrong + mixed.wrong_cards + spaced.wrong_cards == 0
    assert share >= 0.95 or not is_good_wifi
