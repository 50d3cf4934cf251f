"""Packs what `slaptarget verify` found into a zip that `bench run` reads."""

import io
import zipfile
from collections.abc import Iterator

import msgspec

from slaptarget.capture.trace import scan_of, trace_lines
from slaptarget.kit.verify.results import Results
from slaptarget.kit.verify.sitting import Capture

MARK = b"versions.json"
"""The first file's name, by which an earlier bundle is known."""


def pack_bundle(results: Results, captures: dict[str, Capture]) -> bytes:
    """It holds no name, path or date."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in _files(results, captures):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _files(results: Results, captures: dict[str, Capture]) -> Iterator[tuple[str, bytes]]:
    """Each trace is the idle scans, without which no detector can start, a gap, then its own."""
    for name, value in ((MARK.decode(), results.versions), ("results.json", results)):
        yield name, msgspec.json.format(msgspec.json.encode(value, enc_hook=str)) + b"\n"
    for name, (scans, knocks) in sorted(captures.items()) if "idle" in captures else ():
        idle = captures["idle"].scans
        start_us, is_pile = idle[0].device_us, name != "idle" and bool(scans[0].differences)
        by_time = sorted({scan.device_us - start_us: scan for scan in (*idle, *scans)}.items())
        trace = (scan_of(scan, t_us, is_pile) for t_us, scan in by_time)
        yield f"captures/{name}.csv", b"".join(trace_lines(trace))
        if knocks:
            truth = "".join(f"0,{pad},{device_us - start_us}\n" for pad, device_us in knocks)
            yield f"captures/{name}.truth.csv", f"reading,pad,t_us\n{truth}".encode()
