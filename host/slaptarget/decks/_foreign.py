"""Names the files that people offer by mistake, and says how to make a deck of each."""

import re
from collections.abc import Collection

from slaptarget.errors import BadInput

_AS_SHEET = "save it as .xlsx or .csv"
_AS_TEXT = "save its text as a plain .txt file"
_SIGNATURES = {
    rb"\xd0\xcf\x11\xe0": "an old Office file (.xls, .doc) or one with a password; "
    f"{_AS_SHEET}, with no password",
    rb"%PDF-": f"a PDF; {_AS_TEXT}",
    rb"\{\\rtf": f"a rich text (RTF) document; {_AS_TEXT}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture; type the deck into a .txt or .csv file",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "a compressed archive; unpack it first",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)": "a web page or an XML file; "
    "export the deck as .xlsx, .csv or GIFT",
}
_ARCHIVE_MEMBERS = {
    "content.xml": f"an OpenDocument file (.ods, .odt); {_AS_SHEET}",
    "Index/Document.iwa": f"a Numbers or Pages file; export it, then {_AS_SHEET}",
    "word/document.xml": f"a Word document; {_AS_TEXT}",
    "xl/workbook.bin": f"a binary workbook (.xlsb); {_AS_SHEET}",
}


def refuse_foreign_file(data: bytes, name: str) -> None:
    for signature, what in _SIGNATURES.items():
        if re.match(signature, data[:1000]):
            raise BadInput(name, f"this is {what}")


def refuse_foreign_archive(members: Collection[str], name: str) -> None:
    for member, what in _ARCHIVE_MEMBERS.items():
        if member in members:
            raise BadInput(name, f"this is {what}")
    if "[Content_Types].xml" not in members:
        raise BadInput(name, "this is a zip archive, not a workbook; unpack it first")
