"""Takes the family's cards from the lobby, and keeps them in the data folder for tomorrow."""

import asyncio
import secrets
import threading
from concurrent.futures import Future
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from slaptarget import decks
from slaptarget.cards import Answer, Sentence
from slaptarget.errors import Rejected, UserError
from slaptarget.messages import Phrase
from slaptarget.table.session import Session
from slaptarget.web.server import NotFound, WebServer

_WRITTEN_FILE = "our_cards.json"
_DAMAGE = (OSError, ValueError, RecursionError, msgspec.DecodeError, UserError)
_MOST_TYPED_BYTES = 1_000_000


class _WrittenFile(msgspec.Struct):
    format: Literal[1]
    sentences: tuple[Sentence, ...]
    words: tuple[decks.Word, ...]


class _DeckFile(msgspec.Struct):
    """An uploaded file, as it came."""

    format: Literal[1]
    name: str
    content: bytes  # in base 64


class _Typed(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    answer: Answer | None = None


class KeptCards:
    """No view holds the cards, since a view goes to the television: a page asks for the list."""

    def __init__(self, session: Session, server: WebServer) -> None:
        """Call on the event loop. The kept files are read while the pages are already served."""
        self.lost: dict[str, Phrase] = {}  # by file name; a damaged file is never overwritten
        self._storage = session.storage
        self._session = session
        self._family = session.dealer.family
        self._read_written()
        paths = sorted(self._storage.folder.glob("deck_*.json"))
        session.dealer.is_loading = bool(paths)
        self._reading = asyncio.create_task(self._read_files(paths))
        server.add_action("GET", "/api/cards", self._list)
        server.add_upload("/api/cards", _MOST_TYPED_BYTES, self._write)
        server.add_upload("/api/deck", decks.MAX_BYTES, self._upload)
        server.add_action("DELETE", "/api/cards/{card_id}", self._delete)

    async def _upload(self, content: bytes, name: str) -> None:
        """It adds to the other files, but for one of the same name, which it replaces."""
        await asyncio.shield(self._reading)
        deck = await self._parse(content, name)
        self._session.require("edit")
        files = self._family[deck.kind].files.items()
        keys = [key for key, held in files if held.name == deck.name and key.endswith(".json")]
        key = keys[0] if keys else f"deck_{deck.kind}_{secrets.token_hex(4)}.json"
        self._session.use_deck(key, deck)
        self._storage.keep(key, msgspec.json.encode(_DeckFile(1, name, content)))
        self._storage.save_lobby(self._session.lobby)

    def forget_files(self) -> None:
        """Those of the game that is chosen."""
        self._session.dealer.require_loaded()
        for key in list(self._chosen().files):
            self._forget_file(key)

    def _forget_file(self, key: str) -> None:
        self._chosen().unload(key)
        self.lost.pop(key, None)
        self._storage.forget(key)
        self._session.changed = True

    def _chosen(self) -> decks.FamilyCards:
        self._session.require("edit")
        if (cards := self._session.dealer.cards_for(self._session.lobby)) is None:
            raise Rejected("stale", Phrase("table.not_now"))
        return cards

    async def _list(self) -> dict[str, object]:
        cards = self._chosen()
        return {
            "kind": cards.kind,
            "written": [{"id": _id_of(it), **msgspec.to_builtins(it)} for it in cards.written],
            "files": [
                {"id": key, "name": deck.name, "items": len(deck.items), "notes": deck.notes}
                for key, deck in cards.files.items()
            ],
            "damaged": list(self.lost),
        }

    async def _write(self, body: bytes, _name: str) -> None:
        try:
            typed = msgspec.json.decode(body, type=_Typed)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            raise UserError(str(error)[:200]) from None
        cards = self._chosen()
        cards.write(typed.text, typed.answer)
        self._storage.recent.forget(cards.written[0].text)  # so that it comes up, even if heard
        self._keep_written()
        self._session.lobby.digital = True
        self._storage.save_lobby(self._session.lobby)

    async def _delete(self, card_id: str) -> None:
        cards = self._chosen()
        if card_id in cards.files or card_id in self.lost:
            self._forget_file(card_id)
        elif card_id in map(_id_of, cards.written):
            cards.written = tuple(item for item in cards.written if _id_of(item) != card_id)
            self._keep_written()
        else:
            raise NotFound(Phrase("deck.no_such_card"))

    def _keep_written(self) -> None:
        written = {kind: cards.written for kind, cards in self._family.items()}
        self._storage.keep(_WRITTEN_FILE, msgspec.json.encode({"format": 1, **written}))
        self._session.changed = True

    def _read_written(self) -> None:
        path = self._storage.folder / _WRITTEN_FILE
        try:
            file = msgspec.json.decode(path.read_bytes(), type=_WrittenFile)
        except FileNotFoundError:
            return
        except _DAMAGE:
            with suppress(OSError):  # out of the way of the next card that is typed
                path = path.rename(path.with_suffix(f".damaged-{secrets.token_hex(2)}.json"))
            self.lost[path.name] = Phrase("deck.kept_is_lost", path=path)
        else:
            self._family["sentences"].written = file.sentences
            self._family["words"].written = file.words

    async def _read_files(self, paths: list[Path]) -> None:
        for path in paths:
            try:
                file = msgspec.json.decode(await asyncio.to_thread(path.read_bytes), type=_DeckFile)
                deck = await self._parse(file.content, file.name)
                self._family[deck.kind].load(path.name, deck)
            except _DAMAGE:
                self.lost[path.name] = Phrase("deck.kept_is_lost", path=path)
        self._session.dealer.is_loading, self._session.changed = False, True

    async def _parse(self, content: bytes, name: str) -> decks.Deck:
        """Not in the loop's own pool of threads, for which a shutdown would wait half a minute."""
        parsed: Future[decks.Deck] = Future()
        parsed.set_running_or_notify_cancel()

        def parse() -> None:
            try:
                parsed.set_result(decks.parse_deck(content, name, self._session.lobby.language))
            except Exception as error:
                parsed.set_exception(error)

        threading.Thread(target=parse, daemon=True).start()
        return await asyncio.wrap_future(parsed)


def _id_of(item: decks.Item) -> str:
    return sha256(item.text.encode()).hexdigest()[:16]
