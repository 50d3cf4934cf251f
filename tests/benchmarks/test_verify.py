"""`verify` passes whole virtual targets that are sound, and its simulated figures are current."""

import pytest

from slaptarget.kit.verify.steps import STEPS
from tests.support.kit import Verifier

REFRESH = "take the simulated figures again, as docs/verify.md says"


@pytest.mark.parametrize("seed", range(3))
def test_a_sound_target_passes_near_the_simulated_figures(seed):
    builder = Verifier(seats=(), seed=seed)
    builder.run(*STEPS)
    results = builder.verification.results().results
    assert [result for result in results if result.verdict != "pass"] == []
    for result in results:
        if not result.at_least:  # the centre's figures go with the size of the hands
            assert result.value == pytest.approx(result.simulated, abs=result.limit / 2), REFRESH
