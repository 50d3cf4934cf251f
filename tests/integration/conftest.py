"""`make integration` runs these in a network namespace, so no browser can reach anything else."""

import os
import socket
import subprocess

import pytest

from tests.support import sound_card
from tests.support.tools import program


@pytest.fixture(scope="session", autouse=True)
def own_network():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("these tests need a network of their own: run `make integration`", 2)
    subprocess.run([program("ip"), "link", "set", "lo", "up"], check=True)


@pytest.fixture(scope="session")
def x_display():
    reading, writing = os.pipe()
    command = [program("Xvfb"), "-displayfd", str(writing), "-screen", "0", "1920x1080x24"]
    # Its socket is an abstract one, which belongs to this namespace alone.
    with subprocess.Popen([*command, "-nolisten", "unix"], pass_fds=[writing]) as server:
        os.close(writing)
        with open(reading) as numbers:
            yield f":{numbers.readline().strip()}"
        server.terminate()


@pytest.fixture
def home(tmp_path):
    """The environment of a new user, whose sound card is the file `heard.raw`."""
    sound_card.install(tmp_path)
    (tmp_path / "run").mkdir(0o700)
    folders = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path / "run")}
    return {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **folders}
