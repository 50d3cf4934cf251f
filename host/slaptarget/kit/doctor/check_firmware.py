"""What a running firmware says of itself: its version, its settings, its self-test, its speed."""

from collections.abc import Iterable, Iterator

from slap_firmware import VERSION
from slap_protocol import codes
from slap_protocol.reports import Hello
from slaptarget.kit.report import Finding, dotted, finding
from slaptarget.table.target_status import TOUCH_SCANNERS

_SLOW_SCAN_US = 3500  # from here the detector cannot see a hand's curve


def check_firmware(
    hello: Hello, scan_period_us: int, settings_fault: Iterable[str] = ()
) -> Iterator[Finding]:
    if hello.firmware != VERSION:
        theirs, ours = dotted(hello.firmware), dotted(VERSION)
        yield finding("other_firmware", "warning", theirs=theirs, ours=ours)
    if hello.notices & codes.NOTICE_SETTINGS_IGNORED:
        yield finding("settings_ignored", evidence=settings_fault)
    is_touch = hello.scanner in TOUCH_SCANNERS
    failed_self_test = hello.notices & codes.NOTICE_SELF_TEST_FAILED
    if hello.notices & codes.NOTICE_WIRED_FOR_CHARGE:
        if is_touch or (hello.scanner == codes.SCANNER_BALANCED and not failed_self_test):
            yield finding("set_for_charge", "warning")
        else:
            yield finding("wired_for_charge")
    elif failed_self_test:
        yield finding("touch_self_test" if is_touch else "no_pad_charges")
    elif scan_period_us > _SLOW_SCAN_US:
        yield finding("slow_scan", "warning", period_ms=round(scan_period_us / 1000))
