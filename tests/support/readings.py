"""Whole games of Déclic!? played straight through the rules, for what is read in them."""

from slaptarget.games.declic import events
from slaptarget.games.declic.policy import DeclicPolicy
from slaptarget.games.events import Hit, Wait
from slaptarget.games.match import Match

SECOND = 1_000_000


def sentences_read(dealer, lobby, random, chance_of_right=0.7):
    """Deals and plays one game, as a session does. Gives each sentence as it is read."""
    setup = dealer.deal(lobby, random.randrange(len(lobby.players)), random.getrandbits(48))
    match = Match(setup)
    policy, t_us = DeclicPolicy(match.state), 0

    def play(event):
        match.apply(event)
        policy.observe(match.state)
        dealer.remember(match.state)

    while not match.state.finished:
        t_us += 10 * SECOND
        sentence, seats = match.state.sentence, len(setup.players)
        yield sentence
        truths = sentence.truths(seats) or (True,) * seats
        play(events.Read(t_us))
        play(events.Open(t_us + SECOND))
        answering = match.state.answering
        for order, seat in enumerate(random.sample(answering, len(answering))):
            says = truths[seat] == (random.random() < chance_of_right)
            hand = "right" if says else "left"
            play(Hit(t_us + 2 * SECOND + order * 10_000, seat=seat, hand=hand, uncertainty_us=300))
        play(Wait(t_us + 6 * SECOND))
        if match.state.reading:
            play(events.Truth(t_us + 7 * SECOND, answers=truths))
        if isinstance(redraw := policy.repair(Wait(0)), events.Redraw):
            play(events.Redraw(t_us + 8 * SECOND, redraw.sentence))


def heard_before_a_repeat(dealer, lobby, random, before_each_game=lambda: None):
    """How many sentences are heard, and in how many games, until one comes back."""
    heard = set()
    for game in range(1, 1000):
        before_each_game()
        for sentence in sentences_read(dealer, lobby, random):
            if sentence.original in heard:
                return heard, game
            heard.add(sentence.original)
    raise AssertionError("nothing ever came back")
