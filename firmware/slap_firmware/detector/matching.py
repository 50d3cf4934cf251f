"""Matches the times at which a curve passed each share of its plateau against the catalogue.

Every row, slid along in time until it fits best, names a contact. The contact is their mean, by how
well each fits and how common it is. Its uncertainty is their spread, by fit above all: a curve that
only one way of landing explains is sure, and one that several explain, or none, is not.
"""

from array import array

from slap_firmware.detector.landings import CATALOGUE, LEAD_US
from slap_protocol.portable import const, micropython, ptr16, ptr32

_CROSSINGS = const(8)
_SHARE_BITS = const(8)
_WHOLE = const(256)
_NOISE_SHARE_BITS = const(10)

# A row of the catalogue: its crossings, then these.
_RARITY = const(8)
_LEEWAY_US = const(9)
_ROW_WORDS = const(10)

# A crossing is blurred by noise, the more where the curve is shallow, and by what the curve did
# between two scans.
_SHARE_STEPS = const(10)  # from one crossing to the next is a tenth of the plateau
_FIRST_SHARE_STEPS = const(2)
_NOISE_SHARE = const(151)  # of a count's noise, which is left between two counts
_CROSSTALK_NOISE = const(123)  # in 1/1024 of the plateau at a tenth of it, and less higher up
_SCAN_BLUR_SHARE = const(66)  # of the interval
_LEAST_BLUR_US = const(46)

# Only rows of about the curve's speed are tried, going by the time between two crossings.
_LOW = const(2)
_MIDDLE = const(4)  # the crossing at which a row and the curve are first lined up
_HIGH = const(5)
_SPEED_MARGIN_SHARE = const(102)
_SPEED_MARGIN_US = const(450)

_SHARPNESS_BITS = const(14)  # a sharpness is 1 / blur
_ERROR_BITS = const(3)  # an error is in 1/8 of its blur, and a misfit is the sum of their squares
_HALVING_MISFIT = const(89)  # 2 ln 2 blurs squared: a row that fits so much worse is half as likely
_HALVING_ROOT = const(9)
_EXCESS_DIVISOR = const(3)  # of the least misfit, which is added to that: no row may be right
# A curve that no row fits may have landed anywhere along its rise.
_GOOD_MISFIT = const(570)  # three blurs squared, which noise seldom passes
_POOR_MISFIT = const(4100)  # so much more, and half of the rise is in doubt
_FRACTION_BITS = const(4)  # likelihoods are counted in 1/16 of a halving
_UNLIKELY = const(128)  # eight halvings: such a row has no weight
_FIT_WEIGHT = const(6)  # in the spread, where a rare hand must be covered too,
_RARITY_BITS = const(2)  # and rarity counts for a quarter
_STEP_BITS = const(5)  # spreads are summed in steps of 32 µs

# A tight bunch of rows needs nearly two deviations to cover it. A wide spread is two rival
# bunches, which reach about one.
_BUNCH_US = const(220)
_BUNCH_SHARE = const(420)
_RIVALS_SHARE = const(240)
_UNSEEN_US = const(215)  # the scans' blur is partly common to all crossings: up to this is added

# A line from scan to scan cuts the corner, and arrives late by this share of the interval.
_CUT_SHARE = const(20)

# What one step leaves for the next.
_ROW = const(0)  # where the last one tried starts in the catalogue
_TRIED = const(1)
_BEST = const(2)
_SHARPNESS = const(3)  # of all the crossings together
_HALVING = const(4)  # the misfit that makes a row half as likely
_DOUBT_US = const(5)  # that no row accounts for
_CUT_US = const(6)
_WORDS = const(7)


@micropython.viper
def _root(square: int) -> int:
    """At least 1."""
    if square <= 1:
        return 1
    root = 1
    while root * root < square:
        root <<= 1
    while root * root > square:
        root = (root + square // root) >> 1
    return root


class Matching:
    """Call `begin`, `try_rows` until it returns False, `rank_rows` and then `weigh_rows`."""

    def __init__(self, crossings_us: "array[int]") -> None:
        self.contact_us = 0  # on the crossings' clock
        self.uncertainty_us = 0
        self._crossings_us = crossings_us
        self._catalogue = CATALOGUE
        halvings = [score / (1 << _FRACTION_BITS) for score in range(_UNLIKELY)]
        self._weights = array("H", [round(_WHOLE / 2**each) for each in halvings])
        self._words = array("i", [0] * _WORDS)
        self._sharpnesses = array("i", [0] * _CROSSINGS)
        rows = len(CATALOGUE) // _ROW_WORDS
        self._starts = array("H", [0] * rows)  # of each row tried, in the catalogue
        self._scores = array("i", [0] * rows)  # its misfit, and later how unlikely it is
        self._contacts_us = array("i", [0] * rows)

    @micropython.viper
    def begin(self, interval_us: int, noise: int, plateau: int) -> int:
        """Works out how sharp each crossing is."""
        words, crossings_us = ptr32(self._words), ptr32(self._crossings_us)
        sharpnesses = ptr32(self._sharpnesses)
        scan_us = interval_us * _SCAN_BLUR_SHARE >> _SHARE_BITS
        if scan_us < _LEAST_BLUR_US:
            scan_us = _LEAST_BLUR_US
        noise = (noise << _NOISE_SHARE_BITS) // plateau
        words[_DOUBT_US] = scan_us if scan_us < _UNSEEN_US else _UNSEEN_US
        words[_CUT_US] = interval_us * _CUT_SHARE >> _SHARE_BITS
        words[_ROW] = int(len(CATALOGUE))  # noqa: RUF046
        words[_TRIED] = 0

        noise = noise * _NOISE_SHARE >> _SHARE_BITS
        square = 0
        for crossing in range(_CROSSINGS):
            below = crossing - 1 if crossing else 0
            above = crossing + 1 if crossing < _CROSSINGS - 1 else crossing
            slope_us = (crossings_us[above] - crossings_us[below]) * _SHARE_STEPS // (above - below)
            # Blurs add as the sides of a right angle: near enough, the larger and a quarter of
            # the smaller.
            stray = _CROSSTALK_NOISE // (_FIRST_SHARE_STEPS + crossing)
            stray = noise + (stray >> 2) if noise > stray else stray + (noise >> 2)
            stray_us = slope_us * stray >> _NOISE_SHARE_BITS
            blur_us = stray_us + (scan_us >> 2) if stray_us > scan_us else scan_us + (stray_us >> 2)
            sharpness = (1 << _SHARPNESS_BITS) // blur_us or 1
            sharpnesses[crossing] = sharpness
            square += sharpness * sharpness
        words[_SHARPNESS] = int(_root(square))
        return 0

    @micropython.viper
    def try_rows(self, count: int) -> bool:
        """Slides some more rows to their best fit, by least squares. False when none is left."""
        rows, crossings_us = ptr16(self._catalogue), ptr32(self._crossings_us)
        sharpnesses, words = ptr32(self._sharpnesses), ptr32(self._words)
        starts, misfits = ptr16(self._starts), ptr32(self._scores)
        contacts_us, lead_us = ptr32(self._contacts_us), int(LEAD_US)
        span_us = crossings_us[_HIGH] - crossings_us[_LOW]
        margin_us = span_us * _SPEED_MARGIN_SHARE >> _SHARE_BITS
        if margin_us < _SPEED_MARGIN_US:
            margin_us = _SPEED_MARGIN_US
        at, sharpness = words[_ROW], words[_SHARPNESS]
        tried = words[_TRIED]
        while at and tried < words[_TRIED] + count:
            at -= _ROW_WORDS
            slower_us = rows[at + _HIGH] - rows[at + _LOW] - span_us
            if slower_us > margin_us or slower_us < 0 - margin_us:
                continue
            shift_us = crossings_us[_MIDDLE] - rows[at + _MIDDLE]
            misfit = 0
            pull = 0
            crossing = _CROSSINGS
            while crossing:
                crossing -= 1
                weight = sharpnesses[crossing]
                error = (crossings_us[crossing] - rows[at + crossing] - shift_us) * weight
                error >>= _SHARPNESS_BITS - _ERROR_BITS
                misfit += error * error
                pull += error * weight
            pull //= sharpness
            misfit -= pull * pull
            shift_us += (pull << (_SHARPNESS_BITS - _ERROR_BITS)) // sharpness
            starts[tried] = at
            misfits[tried] = misfit if misfit > 0 else 0
            contacts_us[tried] = shift_us + lead_us
            tried += 1
        words[_ROW], words[_TRIED] = at, tried
        return at != 0

    @micropython.viper
    def rank_rows(self) -> bool:
        """Turns each misfit into halvings of likelihood. False if no slap is so slow."""
        scores, words = ptr32(self._scores), ptr32(self._words)
        starts, rows = ptr16(self._starts), ptr16(self._catalogue)
        least, best = scores[0], 0
        for row in range(words[_TRIED]):
            if scores[row] < least:
                least = scores[row]
        words[_HALVING] = _HALVING_MISFIT + least // _EXCESS_DIVISOR
        if least > _GOOD_MISFIT:
            crossings_us = ptr32(self._crossings_us)
            span_us = crossings_us[_CROSSINGS - 1] - crossings_us[0]
            trusted = (_POOR_MISFIT << _SHARE_BITS) // (_POOR_MISFIT + least - _GOOD_MISFIT)
            words[_DOUBT_US] += span_us * (_WHOLE - trusted) >> _SHARE_BITS
        fraction = (words[_HALVING] >> _FRACTION_BITS) + 1
        for row in range(words[_TRIED]):
            scores[row] = (scores[row] - least) // fraction + rows[starts[row] + _RARITY]
            if scores[row] < scores[best]:
                best = row
        words[_BEST] = best
        return words[_TRIED] != 0

    @micropython.viper
    def weigh_rows(self) -> int:
        """Sets the contact and its uncertainty."""
        scores, contacts_us = ptr32(self._scores), ptr32(self._contacts_us)
        starts, rows = ptr16(self._starts), ptr16(self._catalogue)
        words, root = ptr32(self._words), _root
        best, weights = words[_BEST], ptr16(self._weights)
        best_rarity = rows[starts[best] + _RARITY]
        total = moment = likely_total = likely_moment = likely_square = 0
        for row in range(words[_TRIED]):
            score, away_us = scores[row] - scores[best], contacts_us[row] - contacts_us[best]
            if score < _UNLIKELY:
                weight = weights[score]
                total += weight
                moment += weight * away_us
            rarer = rows[starts[row] + _RARITY] - best_rarity
            score = (score - rarer) * _FIT_WEIGHT + (rarer >> _RARITY_BITS)
            if score < _UNLIKELY:
                weight = weights[score if score > 0 else 0]
                steps = away_us >> _STEP_BITS
                leeway = rows[starts[row] + _LEEWAY_US] >> _STEP_BITS
                likely_total += weight
                likely_moment += weight * steps
                likely_square += weight * (steps * steps + leeway * leeway)
        mean_us = moment // total
        self.contact_us = contacts_us[best] + mean_us - words[_CUT_US]

        steps = mean_us >> _STEP_BITS
        variance = (likely_square - 2 * steps * likely_moment) // likely_total + steps * steps
        # Each row's own contact is blurred too, and more so if even the best fits badly.
        blur = int(root(words[_HALVING])) << (_SHARPNESS_BITS - _STEP_BITS)
        blur //= words[_SHARPNESS] * _HALVING_ROOT
        deviation_us = int(root((variance + blur * blur + 1) << 2)) << (_STEP_BITS - 1)
        bunch_us = deviation_us if deviation_us < _BUNCH_US else _BUNCH_US
        reach = bunch_us * _BUNCH_SHARE + (deviation_us - bunch_us) * _RIVALS_SHARE
        self.uncertainty_us = (reach >> _SHARE_BITS) + words[_DOUBT_US]
        return 0
