"""The routes of the pages' own files."""

import json
from collections.abc import Iterator
from pathlib import Path

from aiohttp import web

from slaptarget.messages import LANGUAGES, words

_STATIC = Path(__file__).with_name("static")
_ROLES = {"/": "display", "/controller": "controller", "/overlay": "overlay"}
# Not the system's table, which on Windows may call a script plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def page_routes() -> Iterator[web.RouteDef]:
    """Read once, so that no request reaches the disk and an upgrade waits for a restart."""
    page = (_STATIC / "page.html").read_text("utf-8")
    for path, role in _ROLES.items():
        yield _route(path, "text/html", page.replace("$role", role).encode())
    for file in _STATIC.rglob("*"):
        if kind := _TYPES.get(file.suffix):
            yield _route(f"/static/{file.relative_to(_STATIC).as_posix()}", kind, file.read_bytes())
    # A module, so that a page has every language before it first draws.
    catalogues = json.dumps({language: words(language).sections for language in LANGUAGES})
    yield _route("/words.js", _TYPES[".js"], f"export default {catalogues}".encode())


def _route(path: str, content_type: str, content: bytes) -> web.RouteDef:
    async def handle(request: web.Request) -> web.Response:
        return web.Response(body=content, content_type=content_type, charset="utf-8")

    return web.get(path, handle)
