"""The simulator, and the virtual target: the real firmware on it, in a process of its own.

hand, touches, players, network   hands and bodies in a `living_room`, which give a `scene`
edge, circuits                    a scanner measures a scene
pads                              the same hands under an ideal scanner, for tests
process, orders                   start the virtual target, and tell it what hands do
world, movements, disc            its clock, its hands and its scans
board, port                       what its firmware runs on
"""
