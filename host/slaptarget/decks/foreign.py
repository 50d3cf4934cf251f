"""Names the files that people offer by mistake, and says how to make a deck of each."""

import re
from collections.abc import Collection

from slaptarget.errors import BadInput
from slaptarget.messages import Phrase

_SIGNATURES = {
    rb"\xd0\xcf\x11\xe0": "deck.is_old_office",
    rb"%PDF-": "deck.is_pdf",
    rb"\{\\rtf": "deck.is_rich_text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "deck.is_picture",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "deck.is_compressed",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)": "deck.is_markup",
}
_ARCHIVE_MEMBERS = {
    "content.xml": "deck.is_open_document",
    "Index/Document.iwa": "deck.is_apple",
    "word/document.xml": "deck.is_word",
    "xl/workbook.bin": "deck.is_binary_workbook",
}


def refuse_foreign_file(data: bytes, name: str) -> None:
    for signature, what in _SIGNATURES.items():
        if re.match(signature, data[:1000]):
            raise BadInput(name, Phrase(what))


def refuse_foreign_archive(members: Collection[str], name: str) -> None:
    for member, what in _ARCHIVE_MEMBERS.items():
        if member in members:
            raise BadInput(name, Phrase(what))
    if "[Content_Types].xml" not in members:
        raise BadInput(name, Phrase("deck.is_zip"))
