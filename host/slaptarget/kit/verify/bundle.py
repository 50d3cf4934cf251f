"""Packs what `slaptarget verify` found into a zip that `bench run` reads."""

import io
import zipfile
from collections.abc import Iterable, Iterator

import msgspec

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
    if "idle" not in captures:
        return
    idle, pads = captures["idle"].scans, range(results.versions.pads)
    for name, (scans, knocks) in sorted(captures.items()):
        header = ["t_us", *(f"pad{pad}" for pad in pads)]
        if name != "idle" and scans[0].differences:
            header += [*(f"difference{pad}" for pad in pads), "centre_sign"]
        by_time = {scan.device_us - idle[0].device_us: scan for scan in (*idle, *scans)}
        rows = ((t_us, *s.counts, *s.differences, s.centre_sign) for t_us, s in by_time.items())
        yield f"captures/{name}.csv", _csv(header, sorted(row[: len(header)] for row in rows))
        if knocks:
            truth = ((0, pad, device_us - idle[0].device_us) for pad, device_us in knocks)
            yield f"captures/{name}.truth.csv", _csv(["reading", "pad", "t_us"], truth)


def _csv(header: list[str], rows: Iterable[Iterable[int]]) -> bytes:
    return "".join(",".join(map(str, row)) + "\n" for row in (header, *rows)).encode()
