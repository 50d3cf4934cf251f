"""The catalogues cover what the pages name, and the pages word things as the voice does."""

import json
import re
import subprocess
from typing import get_args

import pytest

from slap_protocol import codes
from slaptarget.cards import COLOURS
from slaptarget.kit.calibration.procedure import Phase
from slaptarget.kit.pad_states import PadState
from slaptarget.messages import LANGUAGES, words
from tests.support.tools import ROOT, program

HOST = ROOT / "host" / "slaptarget"
STATIC = HOST / "web" / "static"
PAGE_KEYS = words("en").sections["page"].keys()


def found_in(files, pattern):
    found = {key for file in files for key in re.findall(pattern, file.read_text(encoding="utf-8"))}
    assert found
    return found


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_screen_and_the_voice_give_the_same_times_lists_and_plurals(language):
    spoken = words(language)
    times_us = [*range(0, 4000, 50), 949, 999, 999_499, 999_500, 1_005_000, 2_500_000, 61_235_000]
    lists = [["Ana", "Ben", "Chloé"][:count] for count in range(4)]
    script = (STATIC / "core" / "language.js").read_text(encoding="utf-8")
    script = f"""
        const CATALOGUES = {json.dumps({language: spoken.sections})};
        const navigator = {{ language: "{language}" }};
        {re.sub("(?m)^import .*", "", script)}
        console.log(JSON.stringify([
            ...{times_us}.map((us) => duration(us).replace("\\u00a0", " ")),
            ...{lists}.map(listOf),
            ...[0, 1, 2].map((count) => t("cards_left", {{ count }})),
            t("voice.pays_point", {{ name: "Ana" }}),
        ]));
    """
    node = [program("node"), "--input-type=module"]
    assert json.loads(subprocess.check_output(node, input=script, encoding="utf-8")) == [
        *map(spoken.duration, times_us),
        *map(spoken.join, lists),
        *(spoken.say("page.cards_left", count=count) for count in range(3)),
        spoken.say("voice.pays_point", name="Ana"),
    ]


def test_every_phrase_that_a_script_names_exists():
    for key in found_in(STATIC.rglob("*.js"), r'\b(?:t|phrase)\("([\w.]+)"'):
        section, _, name = key.rpartition(".")
        assert name in words("en").sections[section or "page"]


def test_every_code_from_the_daemon_has_words():
    errors = found_in(HOST.rglob("*.py"), r'\b(?:Rejected|Message)\(\s*"(\w+)"')
    faults = {*codes.PAD_HEALTH_NAMES, *get_args(PadState)} - {"ok"}
    needed = {
        *(f"error_{code}" for code in errors),
        *(f"health_{fault}" for fault in faults),
        *(f"read_{colour}" for colour in COLOURS),
        *(f"calibration_{phase}" for phase in get_args(Phase)),
    }
    assert needed <= PAGE_KEYS


def test_no_script_turns_text_into_markup():
    for script in STATIC.rglob("*.js"):
        assert not re.search(r"HTML\b|document\.write|eval\(", script.read_text(encoding="utf-8"))
