"""What the lights show of Déclic!?: one colour a seat, so that no light tells left from right."""

from slaptarget.games.declic.view import DeclicView
from slaptarget.games.interface import AMBER, BLUE, DARK, DIM, GREEN, RED, WHITE, Light


def declic_lights(view: DeclicView, seats: int, hands_up: tuple[int, ...]) -> list[Light]:
    places = {player.target_seat: seat for seat, player in enumerate(view.players)}
    return [
        _light(view, places[place], any(pad // 2 == place for pad in hands_up))
        if place in places
        else DARK
        for place in range(seats)
    ]


def _light(view: DeclicView, seat: int, has_a_hand_up: bool) -> Light:
    shown = view.reading
    if view.winners:
        return GREEN if seat in view.winners else DARK
    if view.question and seat == view.question.seat:
        return AMBER
    if shown and view.phase == "pick" and not view.question and seat in shown.tied:
        return AMBER
    if shown and view.phase == "waiting" and seat in (shown.winner, shown.payer):
        return GREEN if seat == shown.winner else RED
    if seat == view.reader:
        return BLUE
    if view.players[seat].hand_down:
        return WHITE
    return DARK if has_a_hand_up or not view.players[seat].answering else DIM
