"""Puts a calibration's view into words."""

from slaptarget.kit.calibration.view import CalibrationView
from slaptarget.messages import Phrase
from slaptarget.text import meter_name, pad_name


def hint(view: CalibrationView) -> str:
    if not view.hint:
        return ""
    code, pad, other = view.hint.code, view.hint.pad or 0, view.hint.other or 0
    key = "page.hint_swap" if code == "again" and other != pad else f"page.hint_{code}"
    return Phrase(key, pad=pad_name(pad), meter=meter_name(pad), other=meter_name(other))


def centre(view: CalibrationView) -> list[str]:
    is_shown = view.centre and (view.phase == "meters" or view.centre != "no_hand")
    return [Phrase(f"page.centre_{view.centre}")] if is_shown else []


def notes(view: CalibrationView) -> list[str]:
    """The centre, the swaps and the warnings."""
    lines = centre(view)
    for each in view.learnt:
        if each.wire != each.pad:
            wire = meter_name(each.wire)
            lines.append(Phrase("page.finding_swap", pad=meter_name(each.pad), wire=wire))
    for warning in view.warnings:
        facts = {"pad": meter_name(warning.pad), "other": meter_name(warning.other or 0)}
        if warning.code in ("weak", "crosstalk"):
            lines.append(Phrase(f"page.finding_{warning.code}", **facts, percent=warning.percent))
        else:
            fault = Phrase(f"page.health_{warning.code}")
            lines.append(Phrase("page.finding_fault", **facts, fault=fault))
    return lines


def prompt(view: CalibrationView) -> str:
    phase = "nothing" if view.phase == "review" and not view.learnt else view.phase
    return Phrase(f"page.calibration_{phase}", pad=pad_name(view.asked or 0))
