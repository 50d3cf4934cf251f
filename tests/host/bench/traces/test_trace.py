import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slaptarget.bench.traces import number_csv
from slaptarget.bench.traces.truth import Contact, read_truth, write_truth
from slaptarget.capture.trace import Scan, write_trace
from slaptarget.errors import BadInput
from tests.support.trace_files import read_trace

CLEAN = "t_us,pad0,pad1\n0,50,60\n1250,51,1061\n"
SCANS = [Scan(0, [50, 60]), Scan(1250, [51, 1061])]

SAVED = {
    "clean": CLEAN.encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-be"),
    "gzipped UTF-16 with tabs": gzip.compress(CLEAN.replace(",", "\t").encode("utf-16")),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "no last line end": CLEAN.strip().encode(),
    "blank lines": ("\n" + CLEAN.replace("\n", "\n \n,,\n")).encode(),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "aligned": b"t_us  pad0  pad1\n   0    50    60\n1250    51  1061\n",
    "quoted": b'"t_us","pad0","pad1"\n"0","50","60"\n"1250","51","1061"\n',
    "trailing separators": CLEAN.replace("\n", ",\n").encode(),
    "numpy": b"# t_us,pad0,pad1\n0.0e+00,5.0e+01,6.0e+01\n1.25e+03,5.1e+01,1.061e+03\n",
    "comment": CLEAN.replace("\n0", "\n# no hands yet\n0").encode(),
    "French spreadsheet": (
        "Essai n°1\nsep=;\nT (µs);Pad 1;Pad 0;Note\n0;60,0;50;été\n1\xa0250;1 061;51,00;\n"
    ).encode(),
    "Windows code page": ("Essai n°1\n" + CLEAN).encode("cp1252"),
}

REFUSED = {
    "the file is empty": b"\n",
    "line 1: no header": b"0,50,60\n250,50,60\n",
    "a header and no scans": b"t_us,pad0\n",
    "line 1: the header has 0 pads": b"t_us,left\n0,50\n",
    "line 1: the header has 17 pads": ",".join(["t_us", *(f"pad{n}" for n in range(17))]).encode(),
    "line 1: the header needs exactly one column named pad0": b"t_us,pad1,pad2\n0,50,60\n",
    "line 2: the header has 2 columns, and this row 1": b"t_us,pad0\n0\n",
    "line 2: the header has 2 columns, and this row 3": b"t_us,pad0\n0,50,60\n",
    "line 3: pad0 is 'NaN', not a number": b"t_us,pad0\n\n0,NaN\n",
    "line 2: t_us is '#REF!', not a number": b"t_us,pad0\n#REF!,50\n",
    "line 2: t_us is '1.250', which could be thousands": b"t_us;pad0\n1.250;50\n",
    "line 2: pad0 is outside 0 to 65535": b"t_us,pad0\n0,-1\n",
    "line 2: pad1 is outside 0 to 65535": b"t_us,pad0,pad1\n0,1,65536\n",
    "line 3: t_us must rise, but 5 follows 5": b"t_us,pad0\n5,50\n5,50\n",
    "line 2: t_us is too large": b"t_us,pad0\n" + b"9" * 30 + b",50\n",
    "line 2: the line is longer than 4096": gzip.compress(b"t_us,pad0\n" + b"0" * 10**6),
    "lines in a row hold nothing": gzip.compress(b"t_us,pad0" + b"\n" * 10**6),
    "damaged or cut short": gzip.compress(CLEAN.encode())[:-6],
    "save it as CSV": b"PK\x03\x04",
}


def saved(folder, content):
    path = folder / "trace.csv"
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_trace_as_people_save_it_reads_like_a_clean_one(content, tmp_path):
    assert list(read_trace(saved(tmp_path, content))) == SCANS


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_a_bad_trace_is_refused_with_its_line_and_cause(cause, content, tmp_path):
    with pytest.raises(BadInput, match=f"trace.csv.*{cause}"):
        list(read_trace(saved(tmp_path, content)))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_holds_packed_or_not(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(number_csv, "MAX_BYTES", 1000)
    content = CLEAN.encode() + b"# padding\n" * 200
    with pytest.raises(BadInput, match="GiB"):
        list(read_trace(saved(tmp_path, pack(content))))


@given(st.binary(max_size=60) | st.text('019,;\t"\r\n\0 .e-#', max_size=60).map(str.encode))
def test_anything_is_read_or_refused(tmp_path_factory, noise):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    for start in (b"", b"t_us,pad0\n", b"\x1f\x8b", b"\xff\xfe"):
        path.write_bytes(start + noise)
        try:
            scans = list(read_trace(path))
        except BadInput:
            continue
        assert scans
        assert all(len(scan.counts) == 1 for scan in scans)


@pytest.mark.parametrize("name", ["trace.csv", "trace.csv.gz"])
def test_a_written_trace_reads_back(name, tmp_path):
    write_trace(tmp_path / name, SCANS)
    assert list(read_trace(tmp_path / name)) == SCANS
    content = (tmp_path / name).read_bytes()
    assert (gzip.decompress(content) if name.endswith(".gz") else content) == CLEAN.encode()


def test_a_written_truth_file_reads_back(tmp_path):
    contacts = [Contact(0, 3, 600_000, 40), Contact(1, 2, 900_000, 95)]
    write_truth(tmp_path / "truth.csv", contacts)
    assert read_truth(tmp_path / "truth.csv") == contacts


def test_a_truth_file_needs_only_pads_and_times(tmp_path):
    path = saved(tmp_path, b"t_us;pad\r\n900000;1\r\n600000;3\r\n602000;4\r\n")
    assert read_truth(path) == [
        Contact(0, 3, 600_000),
        Contact(0, 4, 602_000),
        Contact(1, 1, 900_000),
    ]


def test_a_contacts_area_may_be_left_blank(tmp_path):
    path = saved(tmp_path, b"pad,t_us,area_cm2\n1,600000,\n2,601000,40\n3,602000\n")
    assert [contact.area_cm2 for contact in read_truth(path)] == [None, 40, None]


def test_a_line_may_be_exactly_as_long_as_the_limit(tmp_path):
    row = "0,50".ljust(number_csv.MAX_LINE_CHARS)
    assert list(read_trace(saved(tmp_path, f"t_us,pad0\r\n{row}\r\n".encode()))) == [Scan(0, [50])]
    with pytest.raises(BadInput, match="longer than"):
        list(read_trace(saved(tmp_path, f"t_us,pad0\n{row} \n".encode())))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"pad,t_us\n16,0\n", "pad is outside"), (b"pad,t_us\n" + b"1,0\n" * 65, "over 64 contacts")],
    ids=["pad", "crowd"],
)
def test_a_bad_truth_file_is_refused(content, cause, tmp_path):
    with pytest.raises(BadInput, match=cause):
        read_truth(saved(tmp_path, content))
