"""The virtual target: the real firmware over simulated pads, in a process of its own."""
