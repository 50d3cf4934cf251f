import math
from itertools import combinations

import pytest

from slaptarget.kit.disc import (
    CENTRE_FOIL_RADIUS_MM,
    CENTRE_RADIUS_MM,
    KITS,
    STRIP_CLEARANCE_MM,
    STRIP_WIDTH_MM,
    Disc,
    Point,
)
from slaptarget.kit.template.tiling import OVERLAP_MM, PAPERS_MM, tiles
from slaptarget.text import meter_name, pad_name

DISCS = [Disc(seats, kit) for kit in KITS for seats in range(2, KITS[kit].board.seats + 1)]


@pytest.fixture(params=DISCS, ids=lambda disc: f"{disc.kit}-{disc.seats}")
def disc(request):
    return request.param


def edges(shape):
    return list(zip(shape, [*shape[1:], shape[0]], strict=True))


def gap(first, second):
    """The widest empty band between two convex shapes; negative if they overlap."""
    widest = -math.inf
    for (x0, y0), (x1, y1) in edges(first) + edges(second):
        along = math.atan2(y1 - y0, x1 - x0)
        for angle in (along, along + math.pi / 2):
            cos, sin = math.cos(angle), math.sin(angle)
            a, b = ([x * cos + y * sin for x, y in shape] for shape in (first, second))
            widest = max(widest, min(a) - max(b), min(b) - max(a))
    return widest


def seat_position(disc, seat):
    left, right = (pad.centre for pad in disc.pads[2 * seat : 2 * seat + 2])
    return (left.x + right.x) / 2, (left.y + right.y) / 2


def is_on_the_left(player, point):
    """For a player who faces the centre, with y down."""
    x, y = player
    return -x * (point[1] - y) + y * (point[0] - x) < 0


def test_every_pad_is_a_palm_wide_and_equally_far(disc):
    assert [pad.number for pad in disc.pads] == list(range(2 * disc.seats))
    for pad in disc.pads:
        assert min(math.dist(*edge) for edge in edges(pad.outline)) >= 80 - 1e-9
        assert math.hypot(*pad.centre) == pytest.approx(math.hypot(*disc.pads[0].centre))
        assert max(math.hypot(*corner) for corner in pad.outline) <= disc.radius_mm - 5


def test_seats_are_evenly_spaced(disc):
    seats = [seat_position(disc, seat) for seat in range(disc.seats)]
    spacings = [math.dist(*pair) for pair in edges(seats)]
    assert spacings == pytest.approx([spacings[0]] * disc.seats)


def test_even_pads_are_on_the_seated_players_left(disc):
    for pad in disc.pads:
        player = seat_position(disc, pad.number // 2)
        assert is_on_the_left(player, pad.centre) == (pad.number % 2 == 0)


@pytest.mark.parametrize("seats", range(3, 9))
def test_the_next_seat_is_on_the_left(seats):
    disc = Disc(seats)
    for seat in range(seats):
        assert is_on_the_left(seat_position(disc, seat), seat_position(disc, (seat + 1) % seats))


def test_a_ground_strip_passes_between_any_two_pads_and_touches_none(disc):
    for pad in disc.pads:
        for strip in disc.strips:
            assert gap(pad.outline, strip) - STRIP_WIDTH_MM / 2 >= STRIP_CLEARANCE_MM - 1e-9
    for first, second in combinations(disc.pads, 2):
        assert any(gap((first.centre, second.centre), strip) < 0 for strip in disc.strips)


def test_the_pads_set_the_size_whatever_the_kit(disc):
    assert disc.radius_mm == Disc(disc.seats).radius_mm
    assert disc.seats > 4 or 2 * disc.radius_mm <= 450
    assert max(math.hypot(*corner) for corner in disc.roof) < disc.radius_mm - 50


def test_only_one_hole_pierces_the_roof_and_it_opens_into_the_recess(disc):
    for hole in [disc.ground_hole, *(pad.centre for pad in disc.pads)]:
        assert gap((hole,), disc.roof) > 5
    assert gap((disc.roof_hole,), disc.recess) < -5
    assert math.hypot(*disc.roof_hole) < CENTRE_FOIL_RADIUS_MM - 5
    assert all(gap((disc.roof_hole,), strip) > STRIP_WIDTH_MM / 2 + 3 for strip in disc.strips)


def test_the_ring_is_unbroken_behind_every_pad_and_touches_none(disc):
    assert max(math.hypot(*corner) for corner in disc.ring_inside) <= disc.ring_radius_mm - 8
    assert disc.ring_radius_mm <= disc.radius_mm - 5  # the cover hides its edge
    for pad in disc.pads:
        for corner in pad.outline:
            assert gap((corner,), disc.ring_inside) <= 1e-9 - STRIP_CLEARANCE_MM
        x, y = pad.centre.turned(-pad.turn_degrees)
        wrist = Point(x, y + 45 + STRIP_CLEARANCE_MM + 20).turned(pad.turn_degrees)
        assert gap((wrist,), disc.ring_inside) > 0
        assert math.hypot(*wrist) < disc.ring_radius_mm


def test_one_wire_grounds_the_ring_and_the_strips(disc):
    assert gap((disc.ground_hole,), disc.ring_inside) > 3
    assert math.hypot(*disc.ground_hole) < disc.ring_radius_mm - 3
    assert min(gap((disc.ground_hole,), strip) for strip in disc.strips) < 1e-6
    assert all(gap((end,), disc.ring_inside) > 8 for strip in disc.strips for end in strip)


def test_the_centre_is_clear_of_the_pads(disc):
    assert all(gap((Point(0, 0),), pad.outline) >= CENTRE_RADIUS_MM + 10 for pad in disc.pads)


def test_wires_reach_the_recess_and_cross_neither_each_other_nor_the_cable(disc):
    routes = disc.routes
    assert len(routes) == len(disc.pads) + 1
    for route in routes:
        assert gap(route, disc.recess) == pytest.approx(0, abs=1e-6)
        assert math.dist(*route) + 200 < disc.wire_mm
        assert gap(route, disc.groove) > 1
    assert all(gap(*pair) > 1 for pair in combinations(routes, 2))


def test_the_groove_runs_from_the_recess_to_the_edge_under_no_pad(disc):
    assert gap(disc.groove, disc.recess) == pytest.approx(0, abs=1e-6)
    assert max(math.hypot(*corner) for corner in disc.groove) >= disc.radius_mm
    assert all(gap(disc.groove, pad.outline) > 0 for pad in disc.pads)


def test_labels_count_seats_as_the_screen_does():
    assert (meter_name(0), pad_name(0)) == ("1L", "seat 1's left pad")
    assert (meter_name(15), pad_name(15)) == ("8R", "seat 8's right pad")


@pytest.mark.parametrize("paper", PAPERS_MM)
def test_sheets_cover_the_disc_and_neighbours_share_three_marks(disc, paper):
    sheets = {sheet.name: sheet for sheet in tiles(disc.radius_mm, paper)}
    first, *_, last = sheets.values()
    assert max(first.left, first.top) <= -disc.radius_mm
    assert min(last.left + last.width, last.top + last.height) >= disc.radius_mm
    assert sheets["A1"].left + first.width - sheets["A2"].left == pytest.approx(OVERLAP_MM)
    for (row, column), sheet in sheets.items():
        for name in sheets.keys() & {f"{row}{int(column) + 1}", f"{chr(ord(row) + 1)}{column}"}:
            shared = [a for a in sheet.marks for b in sheets[name].marks if math.dist(a, b) < 1e-6]
            assert len(shared) == 3
