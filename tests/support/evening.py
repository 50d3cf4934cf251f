"""A whole session, fed by made-up reports and commands."""

import json

import pytest

from slaptarget.errors import Rejected
from slaptarget.table import commands
from slaptarget.table.data_folder import Storage
from slaptarget.table.lobby import Lobby
from slaptarget.table.session import Session
from slaptarget.views.public import session_view
from tests.support.games import SECOND
from tests.support.table import HELLO, Hands


class Evening(Hands):
    def __init__(self, folder, names=("Ana", "Ben", "Chloé"), target=True, **options):
        self.storage = Storage(folder)
        self.session = Session(self.storage, Lobby.from_flat(options), lambda *_: None)
        super().__init__(self.session.on_link)
        if target:
            self.send(HELLO)
            self.wait(SECOND)
        for name in names:
            self.ask("add_player", name=name)

    @property
    def view(self):
        return session_view(self.session)

    @property
    def journal(self):
        return self.session.state.journal

    def ask(self, kind, **fields):
        self.session.edit_lobby(commands.parse(json.dumps({"type": kind, **fields})))

    def step(self, kind, **fields):
        message = json.dumps({"type": kind, "step": self.session.step, **fields})
        self.session.obey(commands.parse(message), self.host_ns)

    def decide(self, kind, **fields):
        self.step("event", event={"type": kind, **fields})
        self.wait(SECOND)

    def quit(self):
        self.session.close()
        self.storage.close()


def refusal(action, *arguments, **fields):
    with pytest.raises(Rejected) as caught:
        action(*arguments, **fields)
    return caught.value.code
