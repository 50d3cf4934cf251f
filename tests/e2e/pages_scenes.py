"""Every screen as a message for a page, made by the real rules and views so that none can drift."""

from typing import NamedTuple

import msgspec

from slap_protocol.codes import PAD_SHORTED
from slaptarget import decks
from slaptarget.announce.voice import Caption
from slaptarget.cards import Sentence, SentenceCard
from slaptarget.games.declic.scoring import begin_tiebreak
from slaptarget.games.match import Match
from slaptarget.kit.calibration.lesson import hint
from slaptarget.kit.calibration.procedure import Calibration
from slaptarget.messages import words
from slaptarget.table.lobby import Lobby
from slaptarget.views import lobby as lobby_views
from slaptarget.views.public import PublicView, RemovalView, match_view
from slaptarget.views.secret import Secret, SecretOffer
from tests.support import events
from tests.support.announcements import Narration, Phrasebook
from tests.support.meters import hello, meter

SHORT_NAMES = ("Ana", "Ben", "Chloé", "Dev", "Émile", "Fatou")
LONG_NAMES = (
    "Marie-Charlotte Beaumont", "Maximilian Featherstones", "Wolfeschlegelsteinhausen",
    "Anne-Sophie de Montmorin", "Grand-maman Marie-Jeanne", "Bartholomew Worthingtons",
    "Jean-Baptiste Emmanuelli", "Gwendolyn Abercrombie II", "Mohammed Abdelrahman Ali",
    "Alexandrina Wojciechowsk", "Oncle Barthélemy-Auguste", "Pénélope Kouassi-Lemoine",
)  # fmt: skip
JOIN_URL = "http://192.168.100.200:8421/controller#token=" + "x" * 22
TARGET = lobby_views.TargetView("connected", virtual=True, seats=8)
TROUBLED = lobby_views.TargetView(
    "connected", seats=8, faulty_pads=tuple(lobby_views.FaultyPad(n, "open") for n in (0, 3, 7))
)
LIGHTS = ((255, 255, 255), (0, 255, 0), (255, 0, 0), *[(0, 0, 0)] * 5)
_WARNING = lobby_views.Message("not_saved", "the game goes on, but is not being saved (disk full)")


class Scene(NamedTuple):
    name: str
    message: dict
    opens: tuple[str, ...] = ()  # selectors of the buttons that lead to a sheet


def message(view, secret=None, **you):
    you = {"trusted": True, "is_voice": False, "join_url": JOIN_URL, "secret": secret, **you}
    whole = {"view": view, "you": {"error": None, "error_id": 0, "ages": {}, **you}}
    return msgspec.json.decode(msgspec.json.encode(whole))


def left_at(left_us):
    """The timing of a hand that was not felt to land."""
    return {"untimed": True, "left_us": left_us, "uncertainty_us": 100_000}


class ShownGame:
    """A game that is played by its events, and shown at any moment."""

    def __init__(self, setup, language="en"):
        self.match = Match(setup)
        self._language = language
        self._steps = 0
        self._said = []
        self._caption(self.match.opening)

    def play(self, kind, after_us=1_000_000, **fields):
        said, refusal = self.match.apply(kind(self.match.t_us + after_us, **fields))
        assert refusal is None
        self._steps += 1
        self._caption(said)
        return self

    def _caption(self, said):
        book = Phrasebook(self._language, self.match.setup.players)
        captions = [
            Caption(10 * self._steps + n, text, isinstance(one, Narration), one.kind, {}, text)
            for n, (one, text) in enumerate(zip(said, map(book.phrase, said), strict=True), 1)
        ]
        self._said = captions or self._said

    def show(self, ready=False, you=None, **changes):
        state, step = self.match.state, f"game.{self._steps}"
        view = match_view(self.match, self.match.t_us, step, self._language, TARGET)
        view.captions, view.controllers, view.lan = tuple(self._said), 1, True
        secret = None
        if view.game.digital and state.turn is not None:
            view.secret = SecretOffer(f"key.{state.turn}", state.setup.players[state.turn], ready)
            sentence = getattr(state, "sentence", None)
            secret = Secret(sentence.text, sentence.answer) if sentence else Secret(word=state.word)
        view = msgspec.structs.replace(view, **changes)
        return message(view, secret if ready else None, **(you or {}))

    def slap(self, gaps_us, wrong=(), untimed=False):
        for seat, gap_us in zip(self.match.state.answering, gaps_us, strict=False):
            hand = "left" if seat in wrong else "right"
            timing = left_at(self.match.t_us + gap_us) if untimed else {"uncertainty_us": 300}
            self.play(events.Hit, gap_us, seat=seat, hand=hand, **timing)
        return self

    def race(self, gaps_us, wrong=(), untimed=False):
        self.play(events.Read).play(events.Open).slap(gaps_us, wrong, untimed)
        return self.play(events.Wait, 4_000_000)


def declic(names, language="en", answer=None, text=None, **setup):
    """With an `answer`, every card is `text`, or else the built-in deck's longest sentence."""
    if answer is not None:
        items = decks.builtin_items("sentences", language, None)
        text = text or max((item.text for item in items), key=len)
        setup["cards"] = (SentenceCard("green", (Sentence(text, answer),) * 4),)
    return ShownGame(events.DeclicStart("start", 1, tuple(names), 0, **setup), language)


def times_up(names, language="en", digital=True, teams=2):
    items = decks.builtin_items("words", language, None)
    words = tuple(sorted((item.text for item in items), key=len)[-50:]) if digital else ()
    seats = tuple(tuple(range(team, len(names), teams)) for team in range(teams))
    setup = events.TimesUpStart(
        "start", 1, tuple(names), 0, deck_size=50, teams=seats, neighbours=not teams, words=words
    )
    return ShownGame(setup, language)


def lobby(names, language="en", target=TARGET, game="declic", you=None, **fields):
    options = Lobby(game=game, language=language, digital=len(names) > 6)
    for name in names:
        options.add(name)
        options.players[-1].simulated = name.startswith("Robot")
    for seat, player in enumerate(options.players[:-1][:8]):
        player.seat, player.head_start_ms, player.read_for = seat, 1500 * (seat == 1), seat == 1
    slaps = [lobby_views.PracticeSlap(n, n != 1, 41_000 * n, False, n) for n in range(3)]
    shown = {"practice": slaps if names else [], "own_deck": None, "saved_game": None, **fields}
    problem = None if names else lobby_views.Message("too_few_players", "")
    claiming = options.claiming.name if options.claiming else None
    view = lobby_views.LobbyView(options.flat(), 2, 8, claiming, problem=problem, **shown)
    you = {"ages": dict.fromkeys(names[:2], 41), **(you or {})}
    public = PublicView("lobby", "lobby", language, target, view, missing_phones=tuple(names))
    public.lan = bool(names)
    return message(public, **you)


def removal(names, language="en", words=()):
    view = PublicView("removal", "removal", language, TARGET, secret=SecretOffer("key", names[2]))
    view.removal, view.controllers = RemovalView(names, 2, 4), 1
    return message(view, Secret(words=words) if words else None)


def scenes(names, language):
    yield from _lobby_scenes(names, language)
    yield from _setup_scenes(language)
    yield from _printed_declic_scenes(names[:8], language)
    yield from _digital_declic_scenes(names[:8], language)
    yield from _tiebreak_scenes(names[:8], language)
    yield from _pile_scenes(names[:8], language)
    yield from _times_up_scenes(names, language)
    yield from _phones_scenes(names[:8], language)


def _lobby_scenes(names, language):
    missing = lobby_views.TargetView("searching", problem="/dev/ttyACM0 is in use by a program")
    saved = lobby_views.SavedGameView("times_up", names, (12,) * len(names), finished=False)
    deck = lobby_views.OwnDeck("our very own holiday deck 2026.xlsx", 412, ("3 rows left out",))
    crowded = lobby(names, language, game="times_up", own_deck=deck)
    yield Scene("lobby-empty", lobby((), language, missing, you={"join_url": None}))
    yield Scene("lobby-declic", lobby(names[:8], language))
    yield Scene("lobby-player", lobby(names[:8], language), (".player-edit",))
    noisy = msgspec.structs.replace(TARGET, noisy_under_hands=True, held_pads=(2, 5))
    yield Scene("lobby-noisy", lobby(names[:8], language, noisy))
    yield Scene("lobby-declic-resume", lobby(names[:8], language, saved_game=saved))
    yield Scene("lobby-alone", lobby(names[:1], language, offers_opponents=True, style="pile"))
    yield Scene("lobby-neighbours", lobby((names * 2)[:5], language, game="times_up"))
    yield Scene("lobby-times-up", crowded)
    yield Scene("lobby-variants", crowded, (".options > .button:last-child",))
    if len(names) > 6:
        yield Scene("lobby-deck", crowded, (".options .one-line",))
    yield Scene("lobby-resume", lobby(names, language, TROUBLED, "times_up", saved_game=saved))
    yield Scene("untrusted", lobby(names[:8], language, you={"trusted": False, "join_url": None}))


def _setup_scenes(language):
    odd = {3: {"baseline": 20}, 14: {"health": PAD_SHORTED}, 15: {"health": PAD_SHORTED}}
    meters = [meter(pad, pad % 5 * 9, **odd.get(pad, {})) for pad in range(16)]
    calibration = Calibration(hello(has_centre=True), meters)
    calibration.lesson.hint = hint("hint_swap", 2, 5)  # the longest
    for phase in ("meters", "asking", "review", "failed"):
        calibration.phase = phase
        shown = msgspec.to_builtins(calibration.view(), enc_hook=words(language).of)
        view = lobby((), language)
        screen = "setup" if phase == "asking" else "calibration"
        view["view"] |= {"screen": screen, screen: shown}
        yield Scene(f"calibration-{phase}", view)


def _printed_declic_scenes(names, language):
    table = declic(names, language, head_starts_ms=(0, 0, 0, 150, *[0] * (len(names) - 4)))
    yield Scene("declic-first", table.show())
    yield Scene("declic-reading", table.play(events.Read).show())
    table.slap([100_000], wrong=[1]).play(events.Open)
    yield Scene("declic-slapping", table.show())
    table.slap([0, 410_000, 154_000, 90_000, 61_000, 230_000, 100], wrong=[4])
    yield Scene("declic-truth", table.play(events.Wait, 4_000_000).show())
    yield Scene("declic-verdict", table.play(events.Truth, answer=True).show())
    yield Scene("declic-photo", table.show(photo_finish="/api/photo.svg", warnings=(_WARNING,)))
    yield Scene("declic-more", table.show(), (".tools > :last-child",))
    yield Scene("declic-correct", table.show(), (".tools > :last-child", ".sheet-body > .button"))
    yield Scene("declic-join", table.show(), (".tools > :last-child", ".sheet .icon-phone"))
    yield Scene("declic-end", table.show(), (".tools > :last-child", ".sheet .icon-crown"))
    yield Scene("declic-replay", table.show(replay=True))
    table.race([300_000, 0, 500_000, 0, 0, 0, 0]).play(events.Truth, answer=True)
    yield Scene("declic-tie", table.show())
    yield Scene("declic-paused", table.play(events.Pause).show())
    lost = lobby_views.TargetView("lost")
    yield Scene("declic-unplugged", table.show(paused="target_lost", target=lost))
    table.play(events.Resume).play(events.Pick, seat=0)
    yield Scene("declic-shared-podium", table.play(events.End).show(rematch_armed=True))
    table.play(events.Undo)
    table.race([250_000, 0, 0, 0, 0, 0, 0], wrong=[3]).play(events.Truth, answer=True)
    yield Scene("declic-all-tied", table.show())
    table.play(events.Pick, seat=2, by_lot=True)
    yield Scene("declic-podium", table.play(events.End).show())


def _digital_declic_scenes(names, language):
    table = declic(names, language, answer="each")
    yield Scene("digital-hand-over", table.show())
    yield Scene("digital-secret", table.show(ready=True))
    yield Scene("digital-each", table.race([300_000, *[45_000] * 6], wrong=[2]).show(ready=True))
    table.play(events.Truth, answer=True)
    yield Scene("digital-verdict", table.show(controllers=0))
    table.play(events.Read, by_host=True)
    yield Scene("digital-narration", table.show())
    table.play(events.Open).play(events.Truth, answer=False)
    yield Scene("digital-nobody", table.show())
    essay = declic(names, language, answer="table", text="A very long sentence indeed. " * 17)
    yield Scene("digital-essay", essay.show(ready=True))
    yield Scene("digital-essay-truth", essay.race([300_000]).show(ready=True))
    yield Scene("digital-marked", declic(names, language, answer=True).play(events.Open).show(True))


def _tiebreak_scenes(names, language):
    table = declic(names, language)
    table.race([300_000, 20_000], wrong=[2]).play(events.Truth, answer=True)
    table.match.state = begin_tiebreak(table.match.state, (0, 1, 3))
    yield Scene("tiebreak", table.show())
    table.race([300_000, 20_000, 30_000]).play(events.Truth, answer=False)
    refusal = {"error": lobby_views.Message("no_target", ""), "error_id": 1}
    yield Scene("tiebreak-again", table.show(you=refusal))


def _pile_scenes(names, language):
    table = declic(names, language, style="pile")
    first = {"first_game": True, "hands_up": (2, 3, 5, 6, 8), "lights": LIGHTS}
    yield Scene("pile-first", table.show(**first))
    real = msgspec.structs.replace(TARGET, virtual=False)
    yield Scene("pile-hands-up", table.show(**first, target=real))
    table.race([300_000, 40_000, 3000, 90_000, 20_000, 20_000, 20_000], wrong=[1])
    yield Scene("pile-verdict", table.play(events.Truth, answer=True).show(lights=LIGHTS))
    table.race([300_000, *[5000] * 6], wrong=[3, 4], untimed=True).play(events.Truth, answer=True)
    yield Scene("pile-close-call", table.show())
    yield Scene("pile-penalty", table.play(events.Pick, seat=1).show())
    yield Scene("pile-void", table.play(events.Void).show())
    table.play(events.Read).play(events.Open).play(events.Wait, 4_000_000)
    yield Scene("pile-nobody", table.show())
    yield Scene("pile-which-hand", both_hands_leave(table).show())
    head_starts_ms = tuple(300 * (seat in (2, 3)) for seat in range(len(names)))
    table = declic(names, language, style="pile", head_starts_ms=head_starts_ms)
    table.play(events.Read).play(events.Open)
    for seat in table.match.state.answering:
        hand, timing = "left" if seat == 3 else "right", left_at(table.match.t_us + 150_000)
        table.play(events.Hit, 150_000, seat=seat, hand=hand, in_pile="likely", **timing)
    yield Scene("pile-likeliest", table.play(events.Truth, answer=True).show())
    yield Scene("pile-hand-by-hand", table.play(events.Reply, seat=2, yes=False).show())


def both_hands_leave(table):
    """One goes to the pile, and the other slips off its pad a little later."""
    seat, start_us = table.match.state.answering[0], table.match.t_us
    for hand, left_us in ("left", start_us), ("right", start_us + 400_000):
        table.play(events.Hit, seat=seat, hand=hand, **left_at(left_us))
    return table.play(events.Truth, answer=True)


def _times_up_scenes(names, language):
    table = times_up(names, language)
    yield Scene("removal-hand-over", removal(names, language))
    yield Scene("removal-words", removal(names, language, table.match.setup.words[-17:]))
    yield Scene("times-up-first", table.show())
    table.play(events.Go).play(events.Found).play(events.Found, 11_000_000)
    yield Scene("times-up-turn", table.show(ready=True))
    yield Scene("times-up-paused", table.play(events.Pause, 21_000_000).show(ready=True))
    lost = lobby_views.TargetView("lost")
    yield Scene("times-up-unplugged", table.show(paused="target_lost", target=lost))
    table.play(events.Resume).play(events.Wait, 30_000_000)
    yield Scene("times-up-between", table.show(ready=True))
    table.play(events.Go)
    for _ in range(48):
        table.play(events.Found, 1000)
    yield Scene("times-up-read-out", table.show())
    yield Scene("times-up-podium", table.play(events.End).show())
    pairs = times_up(names, language, digital=False, teams=len(names) // 2)
    yield Scene("times-up-pairs", pairs.show(target=lobby_views.TargetView("searching")))
    neighbours = times_up(names[: 7 if len(names) > 6 else 5], language, digital=False, teams=0)
    yield Scene("times-up-neighbours", neighbours.play(events.Go).play(events.Found).show())
    yield Scene("times-up-neighbours-podium", neighbours.play(events.End).show())


def _phones_scenes(names, language):
    phones = lobby_views.TargetView("connected", seats=8, phones=True)
    for name, player in (("phones-whose", None), ("phones-lobby", names[0])):
        shown = lobby(names, language, phones, you={"player": player})
        shown["view"]["lobby"]["options"]["phones"] = True
        shown["view"] |= {"on_phones": True, "missing_phones": names[bool(player) :]}
        yield Scene(name, shown)
    table = declic(names, language, "table")

    def on_phone(seat, **changes):
        changes = {"target": phones, "on_phones": True, **changes}
        return table.show(seat == 0, {"player": names[seat]}, **changes)

    yield Scene("phones-reader", on_phone(0))
    yield Scene("phones-answerer", on_phone(1))
    lost = {"target": msgspec.structs.replace(phones, state="lost"), "paused": "target_lost"}
    yield Scene("phones-silent", on_phone(1, missing_phones=names[2:], **lost))
    table.race([300_000, 0, 9000])
    yield Scene("phones-no-reader", on_phone(1, missing_phones=names[:1]))
