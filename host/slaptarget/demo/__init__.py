"""Simulated players, who play a whole game through the firmware, the link and the rules."""
