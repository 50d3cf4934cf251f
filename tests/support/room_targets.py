"""What the detector must achieve in each simulated room."""

from collections import namedtuple

Target = namedtuple("Target", "extra_share gap_error_us wrong_share called_share lag_us")

TARGETS = {
    "calm": Target(0, 250, 0.002, 0.98, 100),
    "noisy": Target(0.005, 600, 0.01, 0.95, 250),
    "slow": Target(0, 800, 0.01, 0.80, 250),
    "fingers_first": Target(0, None, 0.01, 0.90, 250),
    "soft": Target(0, None, 0.01, 0.50, 500),
}


def shortfalls(figures, target):
    """The names of the figures that miss their target."""
    met = {
        "missed": figures.missed == 0,
        "extra": figures.extra <= target.extra_share * figures.contacts,
        "gap error": figures.gap_error_p95_us <= (target.gap_error_us or figures.gap_error_p95_us),
        "wrong calls": figures.wrong_call_share <= target.wrong_share,
        "called at 2 ms": figures.called_at_2ms_share >= target.called_share,
        "small-hand lag": abs(figures.small_hand_lag_us) <= target.lag_us,
    }
    return [name for name, is_met in met.items() if not is_met]
