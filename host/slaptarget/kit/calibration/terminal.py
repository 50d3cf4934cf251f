"""A calibration in the terminal: the keys in, and meters and words out."""

from collections.abc import Callable
from itertools import groupby

from rich.console import Group
from rich.live import Live
from rich.text import Text

from slaptarget.errors import CheckFailed, UserError
from slaptarget.kit.builder import CLOSED, ENTER, SKIP, Terminal
from slaptarget.kit.calibration.procedure import CENTRE_TRIAL, Action, Calibration
from slaptarget.kit.calibration.view import CalibrationView, LiveMeter
from slaptarget.kit.calibration.wording import centre, hint, notes, prompt
from slaptarget.kit.probe import Probe
from slaptarget.kit.report import Report
from slaptarget.link.errors import LinkError
from slaptarget.messages import Phrase, Words
from slaptarget.text import meter_name
from slaptarget.virtual.orders import Tap

_ON_ENTER: dict[str, Action] = {"meters": "begin", "review": "save", "failed": "save"}
_ON_KEY: dict[str | None, Action] = {SKIP: "skip", "r": "begin"}
_BAR_CELLS = 24
_LIVE_NOTES = 6  # what fits under the meters on 24 lines
_MOVE_VIEWS = 12  # between a simulated hand's moves: over the pause that a confirming slap needs


def calibrate(probe: Probe, terminal: Terminal, meters_only: bool) -> None:
    """Raises `CheckFailed` if a calibration ends without being saved."""
    calibration, said = Calibration(probe.hello, probe.send), terminal.said
    live, last_line = Live(auto_refresh=False, transient=True), ""
    cause: object = Phrase("calibrate.stopped")

    def show(view: CalibrationView) -> None:
        nonlocal last_line
        if live.console.is_interactive:
            live.update(_screen(view, meters_only, said), refresh=True)
        elif view.meters and (line := _news(view, meters_only, said)) != last_line:
            live.console.out(last_line := line)  # a pipe, where nothing can be redrawn

    try:
        with live:
            _follow(calibration, probe, terminal, meters_only, show)
    except KeyboardInterrupt:
        pass
    except LinkError as error:
        cause, meters_only = error, False
    view = calibration.view()
    if view.phase == "saved":
        signals = [_level(learnt.pad, learnt.signal) for learnt in view.learnt]
        lines = [Phrase("calibrate.signals", signals=signals), *notes(view)]
        Report(lines, ending=prompt(view)).show(said)
    elif not meters_only:
        cause = Phrase("calibrate.unconfirmed") if view.phase == "failed" else cause
        state = Phrase("calibrate.unsure" if calibration.tried_to_save else "calibrate.unchanged")
        raise CheckFailed(Phrase("error.two_lines", first=cause, second=state))


def _follow(
    calibration: Calibration,
    probe: Probe,
    terminal: Terminal,
    meters_only: bool,
    show: Callable[[CalibrationView], None],
) -> None:
    has_keyboard = True
    for _, alike in groupby(calibration.run(probe), lambda view: (view.phase, view.asked)):
        for age, view in enumerate(alike):
            key = terminal.key()
            has_keyboard &= key != CLOSED
            is_stuck = view.phase == "failed" or (view.phase == "review" and not view.learnt)
            if key == "q" or (is_stuck and (terminal.yes or not has_keyboard)):
                return
            show(view)
            if (terminal.hands and _simulate(view, age, terminal, meters_only)) or meters_only:
                continue
            if view.phase in _ON_ENTER and (key == ENTER or terminal.yes):
                calibration.act(_ON_ENTER[view.phase])
            elif key in _ON_KEY:
                calibration.act(_ON_KEY[key])
            elif not (has_keyboard or terminal.yes or calibration.tried_to_save):
                raise UserError(Phrase("calibrate.needs_keyboard"))


def _simulate(view: CalibrationView, age: int, terminal: Terminal, meters_only: bool) -> bool:
    """Moves the hands as a prompt of that `age` asks. True while they are trying the centre."""
    move, wait = divmod(age, _MOVE_VIEWS)
    if view.phase == "meters" and view.centre and move < 2:
        if not wait:
            terminal.move(*CENTRE_TRIAL[move])
        return True
    if not wait and (meters_only or view.asked is not None):
        terminal.move(Tap((move % len(view.meters) if view.asked is None else view.asked,)))
    return False


def _level(pad: int, counts: int) -> str:
    return Phrase("calibrate.level", pad=meter_name(pad), counts=counts)


def _news(view: CalibrationView, meters_only: bool, said: Words) -> str:
    parts = [prompt(view), hint(view)]
    if meters_only:
        raised = [_level(m.pad, m.level) for m in view.meters if 2 * m.level > m.threshold]
        parts = [said.format_field(raised, ",") or Phrase("calibrate.no_hands")]
    parts += centre(view) if view.phase == "meters" else []
    return " ".join(map(said.of, filter(None, parts)))


def _screen(view: CalibrationView, meters_only: bool, said: Words) -> Group:
    meters, lines = [_meter(meter, view, said) for meter in view.meters], notes(view)
    if len(lines) > _LIVE_NOTES:
        more = Phrase("calibrate.and_more", count=len(lines) - _LIVE_NOTES + 1)
        lines[_LIVE_NOTES - 1 :] = [more]
    keys = "calibrate.keys_quit" if meters_only else f"calibrate.keys_{view.phase}"
    return Group(
        *(Text("   ").join(meters[left : left + 2]) for left in range(0, len(meters), 2)),
        *(Text(said.of(line)) for line in ["", *lines, ""]),
        Text(said.of(Phrase("calibrate.meters_only") if meters_only else prompt(view)), "bold"),
        Text(said.of(hint(view)), "bold yellow"),
        Text(said.say(keys) if said.has(keys) else "", "dim"),
    )


def _meter(meter: LiveMeter, view: CalibrationView, said: Words) -> Text:
    """In ASCII, which every console has. The bar's mark is the threshold."""
    is_learnt = any(learnt.pad == meter.pad for learnt in view.learnt)
    mark, style = ("+", "green") if is_learnt else (" ", "")
    if meter.pad == view.asked:
        mark, style = ">", "bold reverse"
    line = Text.assemble((f"{mark}{said.of(meter_name(meter.pad))}", style), " ")
    if meter.state in ("shorted", "open", "unbuilt"):
        state = said.say(f"pad.{meter.state}").ljust(_BAR_CELLS + 4)
        return line.append(state, "dim" if meter.state == "unbuilt" else "red")
    filled = min(_BAR_CELLS, round(_BAR_CELLS * meter.level / view.full_scale))
    cells = ["#"] * filled + ["."] * (_BAR_CELLS - filled)
    cells[min(_BAR_CELLS - 1, _BAR_CELLS * meter.threshold // view.full_scale)] = "|"
    line.append("".join(cells[:filled]), "green" if meter.level >= meter.threshold else "yellow")
    return line.append("".join(cells[filled:]), "dim").append(f"{meter.level:4}")
