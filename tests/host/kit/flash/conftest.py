import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from slaptarget.kit.flash import stock_image


class _Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        reply = self.server.files.get(self.path.removeprefix("/"))
        with suppress(ConnectionError):  # the client may have seen enough
            if reply is None:
                self.send_error(404)
            elif callable(reply):
                reply(self)
            else:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(reply)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def site(tmp_path_factory, monkeypatch):
    """A local server in place of micropython.org, and an empty cache, for every test here."""
    cache = tmp_path_factory.mktemp("cache")
    with HTTPServer(("127.0.0.1", 0), _Files) as server:
        server.files, server.requests = {}, []
        monkeypatch.setenv(stock_image.MIRROR_VARIABLE, f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
        monkeypatch.setattr(stock_image, "user_cache_path", lambda *_, **__: cache / "slaptarget")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
