"""A calibration in the terminal: the keys in, and meters and words out."""

from contextlib import suppress

from rich.console import Group
from rich.live import Live
from rich.text import Text

from slaptarget.errors import CheckFailed, UserError
from slaptarget.kit.builder import CLOSED, ENTER, SKIP, BuilderView, LiveMeter, Terminal
from slaptarget.kit.calibration.procedure import Calibration
from slaptarget.kit.pad_states import SILENT
from slaptarget.kit.probe import Deaf, Probe
from slaptarget.kit.report import Report
from slaptarget.link.errors import LinkError
from slaptarget.messages import Phrase, Words
from slaptarget.text import meter_name
from slaptarget.virtual.orders import Tap

_ON_KEY: dict[str | None, str] = {SKIP: "skip", "r": "again", "q": "quit"}
_BAR_CELLS = 24
_LIVE_NOTES = 6  # what fits under the meters on 24 lines
_TAP_VIEWS = 12  # between a simulated hand's taps: over the pause that a confirming slap needs


class CalibrationTerminal:
    def __init__(self, probe: Probe, terminal: Terminal, meters_only: bool) -> None:
        self._probe, self._terminal, self._meters_only = probe, terminal, meters_only
        self._calibration = Calibration(probe.hello, probe.meters())
        self._live = Live(auto_refresh=False, transient=True)
        self._last_line = ""
        self._asked: int | None = None
        self._age = 0  # views since that pad was asked for

    def run(self) -> None:
        """Raises `CheckFailed` if a calibration ends without being saved."""
        calibration, failure = self._calibration, None
        try:
            with suppress(KeyboardInterrupt), self._live:
                calibration.run(self._probe, self._ask, self._terminal.hands)
        except (LinkError, Deaf) as error:
            failure = error
        if calibration.phase == "saved":
            view = calibration.view()
            signals = [_level(*each) for each in calibration.lesson.signals.items()]
            lines = [Phrase("calibrate.signals", signals=signals), *view.notes]
            Report(lines, findings=view.findings, ending=view.prompt).show(self._terminal.said)
        elif failure or not self._meters_only:
            cause = "unconfirmed" if calibration.phase == "failed" else "stopped"
            state = Phrase(f"calibrate.{'unsure' if calibration.tried_to_save else 'unchanged'}")
            first = failure or Phrase(f"calibrate.{cause}")
            raise CheckFailed(Phrase("error.two_lines", first=first, second=state))

    def _ask(self, view: BuilderView) -> str | None:
        terminal, phase, key = self._terminal, self._calibration.phase, self._terminal.key()
        self._show(view)
        self._simulate(view)
        if self._meters_only:
            return "quit" if key == "q" else None
        if phase in ("failed", "nothing") and (terminal.yes or key == CLOSED):
            return "quit"
        goes_on = key == ENTER or (terminal.yes and key != "q")
        if goes_on and phase in ("meters", "review", "failed"):
            return view.actions[0]
        if key == CLOSED and not (terminal.yes or self._calibration.tried_to_save):
            raise UserError(Phrase("calibrate.needs_keyboard"))
        return _ON_KEY.get(key)

    def _simulate(self, view: BuilderView) -> None:
        """Simulated hands tap the pad that is asked for, or with only meters, each in turn."""
        self._asked, self._age = view.asked, self._age + 1 if view.asked == self._asked else 0
        tap, wait = divmod(self._age, _TAP_VIEWS)
        pad = tap % len(view.meters) if self._meters_only else view.asked
        if pad is not None and not wait:
            self._terminal.move(Tap((pad,)))

    def _show(self, view: BuilderView) -> None:
        said, live = self._terminal.said, self._live
        if live.console.is_interactive:
            keys = "quit" if self._meters_only else self._calibration.phase
            prompt = Phrase("calibrate.meters_only") if self._meters_only else view.prompt
            live.update(_screen(view, prompt, f"calibrate.keys_{keys}", said), refresh=True)
            return
        parts = [view.prompt, view.hint]  # a pipe, where nothing can be redrawn
        if self._meters_only:
            raised = [_level(m.pad, m.level) for m in view.meters if 2 * m.level > m.threshold]
            parts = [said.format_field(raised, ",") or Phrase("calibrate.no_hands")]
        parts += view.notes if view.step == "pads" else ()
        if (line := " ".join(map(said.of, filter(None, parts)))) != self._last_line:
            live.console.out(line)
            self._last_line = line


def _level(pad: int, counts: int) -> str:
    return Phrase("calibrate.level", pad=meter_name(pad), counts=counts)


def _screen(view: BuilderView, prompt: str, keys: str, said: Words) -> Group:
    meters = [_meter(meter, view, said) for meter in view.meters]
    lines = [*view.notes, *(finding.cause for finding in view.findings)]
    if len(lines) > _LIVE_NOTES:
        shown = _LIVE_NOTES - 1
        lines[shown:] = [Phrase("calibrate.and_more", count=len(lines) - shown)]
    return Group(
        *(Text("   ").join(meters[left : left + 2]) for left in range(0, len(meters), 2)),
        *(Text(said.of(line)) for line in ["", *lines, ""]),
        Text(said.of(prompt), "bold"),
        Text(said.of(view.hint), "bold yellow"),
        Text(said.say(keys) if said.has(keys) else "", "dim"),
    )


def _meter(meter: LiveMeter, view: BuilderView, said: Words) -> Text:
    """In ASCII, which every console has. The bar's mark is the threshold."""
    mark, style = ("+", "green") if meter.pad in view.learnt else (" ", "")
    if meter.pad == view.asked:
        mark, style = ">", "bold reverse"
    line = Text.assemble((f"{mark}{said.of(meter_name(meter.pad))}", style), " ")
    if meter.state in SILENT:
        state = said.say(f"pad.{meter.state}").ljust(_BAR_CELLS + 4)
        return line.append(state, "dim" if meter.state == "unbuilt" else "red")
    filled = min(_BAR_CELLS, round(_BAR_CELLS * meter.level / view.full_scale))
    cells = ["#"] * filled + ["."] * (_BAR_CELLS - filled)
    cells[min(_BAR_CELLS - 1, _BAR_CELLS * meter.threshold // view.full_scale)] = "|"
    line.append("".join(cells[:filled]), "green" if meter.level >= meter.threshold else "yellow")
    return line.append("".join(cells[filled:]), "dim").append(f"{meter.level:4}")
