"""`slaptarget verify`: measures on a real target what the project has only simulated."""
