"""One folder a game. Rules are pure: a state and an event in, a state and announcements out.

Time and randomness arrive in events, so folding a recording gives the game that was played.
"""
