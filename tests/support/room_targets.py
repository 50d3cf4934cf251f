"""What the detector must achieve in each simulated room."""

from collections import namedtuple

Target = namedtuple(
    "Target",
    "extra_share gap_error_us wrong_share called_share lag_us missed_share covered_share queued_us",
    defaults=(None, 0, 0, None),
)

# On the ideal scanner's traces.
TARGETS = {
    "calm": Target(0, 250, 0.002, 0.98, 100, queued_us=60_000),
    "noisy": Target(0.005, 600, 0.01, 0.95, 250),
    "slow": Target(0, 800, 0.01, 0.80, 250),
    "fingers_first": Target(0, None, 0.01, 0.90, 250),
    "soft": Target(0, None, 0.01, 0.50, 500),
}

# On scenes, through the `balanced` scanner's circuit.
_PLUGGED_IN = Target(0.005, 1300, 0.003, 0.90, covered_share=0.95, queued_us=60_000)
LIVING_ROOM_TARGETS = {
    "earthed": _PLUGGED_IN,
    "charger": _PLUGGED_IN,
    "winter": _PLUGGED_IN,
    "battery": Target(
        0.01, 2200, 0.005, 0.85, missed_share=0.01, covered_share=0.93, queued_us=60_000
    ),
}
SMALL_KIT_TARGET = Target(0.01, 2500, 0.005, 0.65, None, 0.01, 0.70, 60_000)
# A hand that passes for one laid down can be stamped so late that it is scored as a miss.
OTHER_LANDINGS_TARGET = Target(0.005, None, 0.003, 0.5, missed_share=0.001, covered_share=0.90)


def shortfalls(figures, target):
    """The names of the figures that miss their target."""
    met = {
        "missed": figures.missed <= target.missed_share * figures.contacts,
        "extra": figures.extra <= target.extra_share * figures.contacts,
        "gap error": not target.gap_error_us or figures.gap_error_p95_us <= target.gap_error_us,
        "wrong calls": figures.wrong_call_share <= target.wrong_share,
        "called at 2 ms": figures.called_at_2ms_share >= target.called_share,
        "small-hand lag": not target.lag_us or abs(figures.small_hand_lag_us) <= target.lag_us,
        "covered": figures.within_uncertainty_share >= target.covered_share,
        "queued": not target.queued_us or figures.latency_p99_us <= target.queued_us,
    }
    return [name for name, is_met in met.items() if not is_met]
