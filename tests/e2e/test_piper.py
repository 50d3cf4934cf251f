"""`play --voice` with the real Piper and its English voice, which the first run downloads."""

import os

import pytest
from huggingface_hub.constants import HF_HOME

from slaptarget.announce import piper
from slaptarget.errors import UserError
from tests.support import sound_card
from tests.support.daemon import Running
from tests.support.tools import SLAPTARGET, program, slaptarget

VOICE = "en_US-ljspeech-medium"


async def test_piper_reads_a_sentence_in_place_of_the_browser(tmp_path):
    sound_card.install(tmp_path)
    home = {**os.environ, "HOME": str(tmp_path), "HF_HOME": HF_HOME}
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "aplay").symlink_to(program("aplay"))
    home["PATH"] = str(tmp_path / "bin")  # so that no other voice can stand in
    command = (*SLAPTARGET, "play", "--virtual", "--data", tmp_path / "data", "--voice", VOICE)
    with Running(*command, env=home) as daemon:
        async with daemon.page() as table:
            await table.send("voice", can_speak=True)
            await table.connected()
            await table.start(["Ana", "Ben", "Chloé"], digital=True, host_reads=True)
            await table.decide("read", by_host=True)
            await table.until(lambda: table.game["phase"] == "slapping")
            assert {message["view"]["speaker"] for message in table.received} == {"host"}
    assert (tmp_path / "heard.raw").stat().st_size > 2 * sound_card.RATE  # a second


@pytest.mark.parametrize(
    ("command", "voice", "cause"),
    [
        ("service", "alice", "neither a file nor the name"),
        ("play", "fr_FR-unfetched-medium", "cannot fetch this voice"),
        ("play", "notes.onnx", "with its .onnx.json beside it"),
    ],
)
def test_a_voice_that_cannot_be_had_is_refused_with_the_cause(tmp_path, command, voice, cause):
    (tmp_path / "notes.onnx").write_text("not a model")
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "LC_ALL": "C.UTF-8"}
    done = slaptarget(command, "--data", "data", "--voice", voice, cwd=tmp_path, env=offline)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert cause in done.stderr


def test_without_the_extra_a_voice_is_refused_with_the_cure(monkeypatch):
    monkeypatch.setattr(piper, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"\[voice\]"):
        piper.Piper(VOICE)
