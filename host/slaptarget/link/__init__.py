"""The serial link: finding a target, talking to it, and getting it back when it goes."""
