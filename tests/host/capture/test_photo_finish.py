from xml.etree import ElementTree

import pytest

from slap_protocol import messages, requests
from slap_protocol.messages import CAPTURE_DIFFERENCES
from slap_protocol.reports import Arrival, Heartbeat, Hello, Hit, Scan
from slaptarget.bench.faults.injector import Line
from slaptarget.capture.photo_finish import PhotoFinish
from slaptarget.capture.trace import coupling_curve
from tests.host.bench.desk import Desk

SVG = "{http://www.w3.org/2000/svg}"
ASK = requests.read_capture(messages.CAPTURE_LAST_HIT)


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def photographed(sent=None, at_us=1_000_000, photo=None, capture_id=1):
    photo = photo or PhotoFinish(([] if sent is None else sent).append)
    for pad, lag_us in ((1, 0), (4, 1500), (6, 3000)):
        photo.on_report(Hit(pad, at_us + lag_us, 200))
    rows = [Scan(capture_id, r, 80, at_us - 9000 + 250 * r, (50 + r,) * 8) for r in range(80)]
    assert [photo.on_report(row) for row in rows] == [False] * 79 + [True]
    return photo


@pytest.mark.parametrize("share", [0, 0.1])
def test_a_close_race_on_the_real_firmware_gives_its_picture(share):
    desk = Desk(Line(3, share))
    photo = PhotoFinish(desk.send)
    first_us = desk.slap({5: 0, 2: 2000, 9: 6000}, after_us=800_000)
    assert any(photo.on_report(one) and photo.has(first_us) for one in desk.run(15_000_000))

    shown = texts(photo.svg(first_us, {2: "Ben", 5: "Ana", 7: "Chloé"}))
    assert [text for text in shown if text.isalpha()] == ["Ana", "Ben", "ms"]
    ana, ben, _ = (hit.device_us for _, hit in desk.heard if isinstance(hit, Hit))
    assert [text for text in shown if "+" in text] == [f"+{(ben - ana) / 1000:.2f}"]
    assert photo.has(first_us)
    assert not photo.has(first_us + 1_000_000)


@pytest.mark.parametrize("before_ms", [14, 18, 21, 24, 27, 31])
def test_an_earlier_hand_does_not_cost_the_race_its_picture(before_ms):
    desk = Desk()
    photo = PhotoFinish(desk.send)
    first_us = desk.slap({0: -1000 * before_ms, 5: 0, 2: 4000}, after_us=300_000)
    assert any(photo.on_report(one) and photo.has(first_us) for one in desk.run(3_000_000))


@pytest.mark.parametrize(("gap_us", "asked"), [(10_000, [ASK]), (10_001, [])])
def test_only_hands_within_10_ms_ask_for_a_capture(gap_us, asked):
    sent = []
    photo = PhotoFinish(sent.append)
    for report in (Hit(0, 5000, 100), Heartbeat(9000, 250, 1, ()), Hit(2, 5000 + gap_us, 100)):
        assert not photo.on_report(report)
    assert sent == asked


def test_a_third_hand_does_not_ask_again():
    sent = []
    photographed(sent)
    assert sent == [ASK]


def test_it_gives_up_on_a_board_that_never_answers_and_tries_the_next_race():
    sent = []
    photo = PhotoFinish(sent.append)
    photo.on_report(Hit(0, 0, 100))
    photo.on_report(Hit(2, 1, 100))
    assert not any(photo.on_report(Heartbeat(t, 250, 1, ())) for t in range(0, 60_000_000, 50_000))
    assert sent == [ASK] * 8
    assert photographed(photo=photo, at_us=61_000_000).has(61_000_000)


def test_it_keeps_the_last_few_and_forgets_them_at_a_hello():
    photo = PhotoFinish([].append)
    for number in range(1, 7):
        photographed(photo=photo, at_us=number * 1_000_000, capture_id=number)
    assert [photo.has(n * 1_000_000) for n in range(1, 7)] == [False] * 2 + [True] * 4
    photo.on_report(Hello(2, (0, 1, 0), 0, 0, 8, 0, 250, 0))
    assert photo.svg(6_000_000, {1: "Ana"}) is None


def test_no_labelled_hand_means_no_picture():
    assert photographed().svg(1_000_000, {0: "Ana"}) is None


@pytest.mark.parametrize(
    ("name", "shown"),
    [('<b>&"', '<b>&"'), ("a\x00\uffff\ud800", "a\ufffd\ufffd\ufffd"), ("W" * 500, "WWWWW…")],
)
def test_a_name_stays_text(name, shown):
    assert shown in texts(photographed().svg(1_000_000, {1: name, 4: "Ben"}))


def test_the_picture_needs_no_css_and_no_script():
    root = ElementTree.fromstring(photographed().svg(1_000_000, {1: "A", 4: "B", 6: "C"}))
    assert root.get("viewBox") == "0 0 700 300"
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags == {"svg", "rect", "polygon", "polyline", "text"}
    assert not any("style" in element.attrib for element in root.iter())


def test_a_pile_takes_the_capture_from_resting_hands_and_draws_its_seats_couplings():
    sent = []
    photo = PhotoFinish(sent.append)
    hands = Hit(0, 500_000, 900), Hit(1, 501_000, 900)
    for report in (*hands, Arrival(1, 1_000_000, 400), Arrival(2, 1_003_000, 400)):
        photo.on_report(report)
    assert sent == [ASK, requests.read_capture(messages.CAPTURE_LAST_HIT | CAPTURE_DIFFERENCES)]

    rows = list(pile_rows())
    for row, (t_us, differences, sign) in enumerate(rows):
        photo.on_report(Scan(1, row, len(rows), t_us, (90,) * 4, differences, sign))
    svg = photo.svg(1_000_000, {0: "Ana", 1: "Ana", 2: "Ben", 3: "Ben"})
    assert [text for text in texts(svg) if text.isalpha()] == ["Ana", "Ben", "ms"]
    assert "+3.00" in texts(svg)


def pile_rows():
    """Seat 0 arrives at 1 s, under hum, and with a spark."""
    for row, t_us in enumerate(range(988_000, 1_012_000, 600)):
        sign = 1 - 2 * (row % 2)
        yield t_us, (sign * 40 * (t_us >= 1_000_000) + row + 700 * (row == 30), 0, row, 0), sign


def test_a_coupling_shows_the_step_and_neither_hum_nor_a_spark():
    curve = dict(coupling_curve(((t_us, (), *rest) for t_us, *rest in pile_rows()), seat=0))
    assert {count for t_us, count in curve.items() if t_us < 999_000} <= {-1, 0}
    assert {count for t_us, count in curve.items() if t_us > 1_001_000} <= {39, 40}
